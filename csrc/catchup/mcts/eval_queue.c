#include "catchup/mcts/eval_queue.h"

#include "core/spin.h"

void eval_queue_post(EvalQueue *queue, State state, float sharpness) {
    uint64_t number = atomic_load_explicit(&queue->posted, memory_order_relaxed);
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    request->state = state;
    request->sharpness = sharpness;
    atomic_store_explicit(&request->done, false, memory_order_relaxed);
    atomic_store_explicit(&queue->posted, number + 1, memory_order_release);
}

bool eval_queue_run_one(EvalQueue *queue, const Net *net) {
    uint64_t number = atomic_load_explicit(&queue->taken, memory_order_relaxed);
    do {
        if (number >= atomic_load_explicit(&queue->posted, memory_order_acquire))
            return false;
    } while (!atomic_compare_exchange_weak(&queue->taken, &number, number + 1));
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    net_evaluate(net, &request->state, request->sharpness, &request->evaluation);
    atomic_store_explicit(&request->done, true, memory_order_release);
    return true;
}

static void run_until(EvalQueue *queue, const Net *net, atomic_bool *flag) {
    for (unsigned idle = 0; !atomic_load_explicit(flag, memory_order_acquire);) {
        idle = eval_queue_run_one(queue, net) ? 0 : idle + 1;
        if (idle)
            spin_pause(idle);
    }
}

EvalRequest *eval_queue_collect(EvalQueue *queue, uint64_t number, const Net *net) {
    EvalRequest *request = &queue->ring[number % MAX_REQUESTS];
    run_until(queue, net, &request->done);
    return request;
}

void eval_queue_serve(EvalQueue *queue, const Net *net, atomic_bool *ended) {
    run_until(queue, net, ended);
}
