/* The double oracle search behind horizon.h: what its files share. */
#ifndef COMPLEXITY_SEARCH_DOUBLE_ORACLE_H
#define COMPLEXITY_SEARCH_DOUBLE_ORACLE_H

#include "complexity/search/last_turn.h"
#include "complexity/search/parallel_for.h"
#include "complexity/search/transposition_table.h"
#include "core/control.h"

/* The subgame after a joint move. */
typedef struct {
    Bounds bounds;
    Score guess; /* White's; it only steers the search */
    Outcome outcome;
} Entry;

/* A row (White's) or column (Black's) of the matrix: one move's entries against every reply. */
typedef struct {
    Slot slot;
    Entry *entries;
    _Atomic Hint hint; /* what worked in the last of these subgames */
} MatrixLine;

/* One turn's matrix game, of which only a few rows and columns exist. */
typedef struct {
    Lists lists;
    int depth;
    int count[2];
    MatrixLine lines[2][MAX_MOVES];
    Weight weights[2][MAX_MOVES];
    Tableau tableau;
    ThreadTeam *team; /* only the root has one */
    int slot_room;
    Entry entries[];
} RestrictedGame;

/* What all workers of a search share. */
typedef struct {
    Rules rules;
    OutcomeLabels payoffs[2];
    Table table;
    bool only_wins_pay_in_full;
    Budget *budget;
} Search;

typedef struct {
    const Search *search;
    bool stopped;
    uint64_t nodes, nodes_allowed;           /* since the budget was last told */
    RestrictedGame *games[LONGEST_LIST + 1]; /* by depth */
    LastTurn last_turn;
} Worker;

/* subgame.c */

/* Tells the budget of the work done, and finds out whether to stop. */
void report_work(Worker *worker);

/* Bounds on the game cut after `depth` turns. They meet `cutoff` unless the worker stopped,
 * and are true either way. The search starts from `hint` and leaves a better one. */
Bounds solve_subgame(Worker *worker, const Lists *lists, int depth, Cutoff cutoff, Hint *hint);

/* Searches the subgame where `side`'s `slot` meets the opponent's `line`, to narrow its bounds. */
void search_entry(Worker *worker, const RestrictedGame *game, int side, Slot slot, MatrixLine *line,
                  Cutoff cutoff);

/* double_oracle.c */

/* The worker's restricted game for this depth, with no moves yet. */
RestrictedGame *start_restricted_game(Worker *worker, const Lists *lists, int depth);

void add_row_or_column(Worker *worker, RestrictedGame *game, int side, Slot slot);

/* Adds each side's move of `hint`. */
void add_hinted_moves(Worker *worker, RestrictedGame *game, Hint hint);

/* Solves the game, given a move of each side. Leaves the proving strategies in `weights`. */
Bounds double_oracle(Worker *worker, RestrictedGame *game, Cutoff cutoff);

Hint likeliest_moves(const RestrictedGame *game);

/* best_response.c */

/* What is known of the score of `side`'s `slot` against the opponent's weights. */
Bounds move_bounds(const RestrictedGame *game, int side, Slot slot);

/* Whether the move may score above `target`. It searches only until that is known. */
bool may_beat(Worker *worker, RestrictedGame *game, int side, Slot slot, Score target);

/* Returns a move that scores above `target`, or NO_SLOT if none does. It skips the moves of the
 * restricted game, and those in `passed` if that is given. */
Slot find_better_move(Worker *worker, RestrictedGame *game, int side, Score target,
                      const bool *passed);

/* The most that any move of `side` can get against the opponent's weights. */
Score best_response_upper_bound(const RestrictedGame *game, int side);

/* move_scores.c */

/* Settles the score of each `listed` move of `side`, and of its best `top`. */
void score_moves(Worker *worker, RestrictedGame *game, int side, int top, const bool *listed);

/* The chance that the game is open at the horizon, if both follow the solution. */
double chance_open_at_horizon(Worker *worker, RestrictedGame *game);

#endif
