/* States that wait to be evaluated. The thread that grows a tree posts them, and collects them in
 * the same order, so the search does not depend on which thread took which. */
#ifndef CATCHUP_MCTS_EVAL_QUEUE_H
#define CATCHUP_MCTS_EVAL_QUEUE_H

#include <stdatomic.h>

#include "catchup/nn/net.h"

enum { MAX_REQUESTS = 32 };

typedef struct {
    _Alignas(64) State state;
    atomic_bool done;
    float sharpness;
    Evaluation evaluation;
} EvalRequest;

/* It starts as all zeros. Request n is at `ring[n % MAX_REQUESTS]`. */
typedef struct {
    _Alignas(64) _Atomic uint64_t posted;
    _Alignas(64) _Atomic uint64_t taken;
    EvalRequest ring[MAX_REQUESTS];
} EvalQueue;

/* Fewer than MAX_REQUESTS may be uncollected. */
void eval_queue_post(EvalQueue *queue, State state, float sharpness);

/* Evaluates the oldest state that nobody has taken. False if there is none. Any thread may call it.
 */
bool eval_queue_run_one(EvalQueue *queue, const Net *net);

/* Runs requests until this one is done. */
EvalRequest *eval_queue_collect(EvalQueue *queue, uint64_t number, const Net *net);

/* Runs requests as they come, until `ended`. */
void eval_queue_serve(EvalQueue *queue, const Net *net, atomic_bool *ended);

#endif
