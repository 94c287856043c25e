#include "catchup/mcts/eval_queue.h"

#include "core/spin.h"

void eval_queue_post(EvalQueue *queue, State state) {
    uint64_t number = atomic_load_explicit(&queue->posted, memory_order_relaxed);
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    request->state = state;
    atomic_store_explicit(&request->done, false, memory_order_relaxed);
    atomic_store_explicit(&queue->posted, number + 1, memory_order_release);
}

bool eval_queue_run_one(EvalQueue *queue, const Evaluator *evaluator) {
    uint64_t number = atomic_load_explicit(&queue->taken, memory_order_relaxed);
    do {
        if (number >= atomic_load_explicit(&queue->posted, memory_order_acquire))
            return false;
    } while (!atomic_compare_exchange_weak(&queue->taken, &number, number + 1));
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    request->value = evaluator->evaluate(evaluator, &request->state, request->priors);
    atomic_store_explicit(&request->done, true, memory_order_release);
    return true;
}

static void run_until(EvalQueue *queue, const Evaluator *evaluator, atomic_bool *flag) {
    for (unsigned idle = 0; !atomic_load_explicit(flag, memory_order_acquire);) {
        idle = eval_queue_run_one(queue, evaluator) ? 0 : idle + 1;
        if (idle)
            spin_pause(idle);
    }
}

const EvalRequest *eval_queue_collect(EvalQueue *queue, uint64_t number,
                                      const Evaluator *evaluator) {
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    run_until(queue, evaluator, &request->done);
    return request;
}

void eval_queue_serve(EvalQueue *queue, const Evaluator *evaluator, atomic_bool *ended) {
    run_until(queue, evaluator, ended);
}
