/* The search with the learned value. It solves the root's game, and then goes on in steps, each of
 * which replaces the entries that matter most by the values of their own games. */
#ifndef COMPLEXITY_VALUE_VALUE_SEARCH_H
#define COMPLEXITY_VALUE_VALUE_SEARCH_H

#include "complexity/value/value_game.h"

typedef struct ValueSearch ValueSearch;

/* NULL if memory ran out. Each thread gets an evaluator with the given one's settings. */
ValueSearch *value_search_new(const Evaluator *evaluator, size_t bytes, int threads);

void value_search_free(ValueSearch *search);

typedef struct {
    Lists lists;
    Style style;
    /* Probabilities that are fixed in advance, for at most MAX_MOVES - 1 canonical slots. They add
     * up to at most 1, and the side chooses the rest freely. */
    float forced[2][SLOT_ROOM];
    bool listed[2][SLOT_ROOM]; /* moves to search as deeply as those that are played */
} ValueRequest;

/* Solves the root with what the budget allows. False if memory ran out. */
bool value_search_start(ValueSearch *search, const ValueRequest *request, Budget *budget);

/* Evaluates every entry that can change the root's solution, however unlikely. */
void value_search_widen(ValueSearch *search, Budget *budget);

/* Chooses the entries of the next step, to be searched to at most `depth`. Returns how many
 * threads are to call `value_search_work` at once, or 0 if nothing is left to do. */
int value_search_plan(ValueSearch *search, int depth, Budget *budget);

/* Searches the planned entries. Each of the planned threads calls it once. */
void value_search_work(ValueSearch *search, int thread);

/* Solves the root again with the searched entries. Call it once the threads are done. */
void value_search_update(ValueSearch *search);

/* The depth of the last step that was planned. */
int value_search_depth(const ValueSearch *search);

/* White's estimated result. */
double value_search_value(const ValueSearch *search);

/* Writes the probability of each slot of `side`. */
void value_search_strategy(const ValueSearch *search, int side, double *probabilities);

/* White's estimated result with each canonical slot of `side`, against the opponent's strategy.
 * It changes nothing, so entries that have not been evaluated count as their guesses. */
void value_search_scores(const ValueSearch *search, int side, double *scores);

#endif
