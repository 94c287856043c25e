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

/* A move that is being considered, with its entry against every slot of the opponent. */
typedef struct {
    Slot slot;
    Entry *entries;
    _Atomic Hint hint; /* what worked in the last of these subgames */
} Line;

/* One turn's matrix game, of which only the lines of a few moves exist. */
typedef struct {
    Lists lists;
    int depth;
    int count[2];
    Line lines[2][MAX_MOVES];
    Weight weights[2][MAX_MOVES];
    Tableau tableau;
    ThreadTeam *team; /* only the root has one */
    int slot_room;
    Entry entries[];
} RestrictedGame;

/* What all workers of a search share. */
typedef struct {
    Rules rules;
    Labels payoffs[2];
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

/* Narrows the entry of `side`'s `slot` in one of the opponent's lines. */
void search_entry(Worker *worker, const RestrictedGame *game, int side, Slot slot, Line *line,
                  Cutoff cutoff);

/* double_oracle.c */

/* The worker's restricted game for this depth, with no moves yet. */
RestrictedGame *start_game(Worker *worker, const Lists *lists, int depth);

void add_line(Worker *worker, RestrictedGame *game, int side, Slot slot);

/* Adds each side's move of `hint`. */
void add_first_lines(Worker *worker, RestrictedGame *game, Hint hint);

/* Needs a line of each side. Leaves in `weights` the strategies that prove the bounds. */
Bounds double_oracle(Worker *worker, RestrictedGame *game, Cutoff cutoff);

Hint likeliest_moves(const RestrictedGame *game);

/* best_response.c */

/* What is known of the score of `side`'s `slot` against the opponent's weights. */
Bounds move_bounds(const RestrictedGame *game, int side, Slot slot);

/* Searches until the move is known to get at most `target` (false), or more. */
bool may_beat(Worker *worker, RestrictedGame *game, int side, Slot slot, Score target);

/* A move that gets more than `target`, or NO_SLOT if none does. The slots that
 * have lines are passed over, as are those in `passed` if it is given. */
Slot better_move(Worker *worker, RestrictedGame *game, int side, Score target, const bool *passed);

/* The most that any move of `side` can get against the opponent's weights. */
Score most_of_any_move(const RestrictedGame *game, int side);

/* move_scores.c */

/* Settles the score of each `listed` move of `side`, and of its best `top`. */
void score_moves(Worker *worker, RestrictedGame *game, int side, int top, const bool *listed);

/* The chance that the game is open at the horizon, if both follow the solution. */
double chance_open(Worker *worker, RestrictedGame *game);

#endif
