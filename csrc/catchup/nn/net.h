/* The learned evaluator: networks over the position's graph, as layout.h describes them. */
#ifndef CATCHUP_NN_NET_H
#define CATCHUP_NN_NET_H

#include "catchup/nn/dense8.h"
#include "catchup/nn/format1.h"

enum { MAX_PHASES = 6 };
/* Games are decided while the board fills from 1/7 to 5/7, so the phases share that stretch. */
enum { BOARD_PARTS = 7, FIRST_PHASED_PART = 1, PHASED_PARTS = 4 };

typedef struct {
    Layout layout;
    /* Each is where the layout has it. */
    _Alignas(64) Weight weights[MAX_PARAMETERS];
    int16_t numbers[MAX_PARAMETERS]; /* the parameters that follow the matrices */
} Network;

/* Each phase of the game has a network of its own. So a model knows more, and is no slower. */
typedef struct {
    Atlas atlas;
    int phases;
    bool is_format1;
    union {
        Network networks[MAX_PHASES];
        Format1 format1;
    };
} Net;

/* The network's outputs for one state, from the mover's side. */
typedef struct {
    float value;
    float margin; /* the final largest group, less the opponent's */
    float error;  /* how far `value` is likely to be from what a search would find */
    int moves;
    int32_t ranked[SLOTS]; /* the legal moves with their priors, the likeliest first */
} Evaluation;

/* `parameters` are those of each phase's network in turn. */
void net_init(Net *net, const Board *board, const Rings *rings, NetShape shape, int phases,
              const int16_t *parameters);
void net_init_format1(Net *net, const Board *board, const Rings *rings, int rounds,
                      const int16_t *parameters);

/* The game must not be over. The priors are raised to the power of `sharpness`, 0 to 4. */
void net_evaluate(const Net *net, const State *state, float sharpness, Evaluation *evaluation);

/* For each cell, the chance that it ends in the mover's largest group, less the opponent's. A model
 * of format 1 gives 0. */
void net_ownership(const Net *net, const State *state, float ownership[SLOTS]);

#endif
