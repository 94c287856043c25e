/* The inside of the horizon search: what its files share. */
#ifndef COMPLEXITY_SEARCH_STAGE_H
#define COMPLEXITY_SEARCH_STAGE_H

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
    Crew *crew;            /* only the root has one */
    const Score *bonus[2]; /* added to a side's score for using a slot; only at the root */
    int slot_room;
    Entry entries[];
} Stage;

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
    uint64_t nodes, nodes_allowed;   /* since the budget was last told */
    Stage *stages[LONGEST_LIST + 1]; /* by depth */
    LastTurn last_turn;
} Worker;

/* subgame.c */

/* Tells the budget of the work done, and finds out whether to stop. */
void report_work(Worker *worker);

/* Bounds on the game cut after `depth` turns. They answer `question` unless the worker stopped,
 * and are true either way. The search starts from `hint` and leaves a better one. */
Bounds solve_subgame(Worker *worker, const Lists *lists, int depth, Question question, Hint *hint);

/* Narrows the entry of `side`'s `slot` in one of the opponent's lines. */
void search_entry(Worker *worker, const Stage *stage, int side, Slot slot, Line *line,
                  Question question);

/* stage.c */

/* The worker's stage for this depth, with no moves yet. */
Stage *open_stage(Worker *worker, const Lists *lists, int depth);

void add_line(Worker *worker, Stage *stage, int side, Slot slot);

/* Adds each side's move of `hint`. */
void add_first_lines(Worker *worker, Stage *stage, Hint hint);

/* Needs a line of each side. Leaves in `weights` the strategies that prove the bounds. */
Bounds solve_stage(Worker *worker, Stage *stage, Question question);

Hint likeliest_moves(const Stage *stage);

/* oracle.c */

/* What is known of the score of `side`'s `slot` against the opponent's weights. */
Bounds move_bounds(const Stage *stage, int side, Slot slot);

/* Searches until the move is known to get at most `target` (false), or more. */
bool may_beat(Worker *worker, Stage *stage, int side, Slot slot, Score target);

/* A move that gets more than `target`, bonus included, or NO_SLOT if none does. The slots that
 * have lines are passed over, as are those in `passed` if it is given. */
Slot better_move(Worker *worker, Stage *stage, int side, Score target, const bool *passed);

/* The most that any move of `side` can get against the opponent's weights, bonus included. */
Score most_of_any_move(const Stage *stage, int side);

/* explain.c */

/* Settles the score of each `listed` move of `side`, and of its best `top`. */
void score_moves(Worker *worker, Stage *stage, int side, int top, const bool *listed);

/* The chance that the game is open at the horizon, if both follow the solution. */
double chance_open(Worker *worker, Stage *stage);

static inline Score bonus_of(const Stage *stage, int side, Slot slot) {
    return stage->bonus[side] ? stage->bonus[side][slot] : 0;
}

#endif
