/* The equilibrium of the game cut at a horizon, with bounds that include every subgame's error. */
#ifndef COMPLEXITY_SEARCH_HORIZON_H
#define COMPLEXITY_SEARCH_HORIZON_H

#include <stddef.h>

#include "complexity/matrix/score.h"
#include "complexity/matrix/simplex.h"
#include "complexity/replay/replays.h"
#include "core/control.h"

typedef struct Solver Solver;

typedef struct {
    Lists lists;
    int horizon;               /* at least 1, and not past the turn limit */
    OutcomeLabels payoffs;     /* White's, for a game that ends or is cut with each outcome */
    Hint first;                /* the moves to try first, which win ties */
    uint64_t table_records;    /* at least 1; a small table stays in the cache */
    bool explained;            /* whether to score moves and find `open_at_horizon` */
    int top;                   /* how many of each side's best moves to score */
    bool listed[2][SLOT_ROOM]; /* moves to score as well */
    /* Empty, or a strategy of each side in at most MAX_MOVES slots, to measure and not solve. */
    Weight given[2][SLOT_ROOM];
} Request;

typedef struct {
    Weight weights[2][SLOT_ROOM];
    Bounds bounds;               /* against those strategies */
    Bounds scores[2][SLOT_ROOM]; /* of each move against the opponent's; settled if asked for */
    double open_at_horizon;      /* the chance that the game has not ended by then */
} Answer;

/* NULL if memory ran out. */
Solver *solver_new(const Rules *rules, size_t bytes, int threads);

void solver_free(Solver *solver);

/* Makes room for a search. Returns how many threads the memory allows it, or 0 for none. */
int solver_prepare(Solver *solver, const Request *request, Budget *budget);

/* Runs the search, on thread 0. False if the budget ran out first; horizon 1 always finishes. */
bool solver_lead(Solver *solver, const Request *request, Answer *answer);

/* Helps with the search, on any other thread. Returns when `solver_lead` does. */
void solver_help(Solver *solver, int thread);

#endif
