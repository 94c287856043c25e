/* The evaluator that plays the game out, placing every stone that it may. */
#ifndef CATCHUP_MCTS_PLAYOUT_H
#define CATCHUP_MCTS_PLAYOUT_H

#include "catchup/mcts/evaluator.h"
#include "catchup/rules/rings.h"

typedef struct {
    Evaluator evaluator;
    const Board *board;
    const Rings *rings;
} Playouts;

/* With `rings`, stones favour urgent cells. With NULL, every cell is as likely as any other. */
Playouts playouts_create(const Board *board, const Rings *rings);

/* How many of `games` playouts the mover wins. */
uint64_t playouts_won(const Playouts *playouts, State state, uint64_t games, uint64_t seed);

#endif
