/* One turn's matrix game with the learned value as its payoffs. An entry starts as a guess, and
 * is evaluated, or later searched, only if it may change the equilibrium. */
#ifndef COMPLEXITY_VALUE_VALUE_GAME_H
#define COMPLEXITY_VALUE_VALUE_GAME_H

#include "complexity/matrix/regularised.h"
#include "complexity/value/network.h"
#include "core/control.h"

/* An entry's depth: the turns that its value looks ahead from this game, the network's aside. */
enum { GUESSED = 0, EVALUATED = 1, MAX_DEPTH = 4, FINAL = 255 };

typedef struct {
    float value; /* White's; while GUESSED, the rough payoff of the outcome */
    uint8_t depth;
} MatrixEntry;

typedef struct {
    float spread;   /* of the regularised equilibrium, in a level position */
    float optimism; /* the standard errors that a guess may be too low by */
    float draw;     /* White's payoff */
    float lean[2];  /* the weight that a side gives to its rough score against a random move */
    bool is_rough;  /* whether only the value is wanted, and not the strategies */
} Style;

/* How far evaluations have been from their guesses. */
typedef struct {
    float sum, count;
} Errors;

typedef struct {
    Slot slots[SLOT_ROOM];    /* by move */
    float bonus[SLOT_ROOM];   /* by move */
    Errors errors[SLOT_ROOM]; /* by move */
    bool is_member[SLOT_ROOM];
    int first;                 /* the move that does best against a random one */
    int members[MAX_MOVES];    /* the moves of the restricted game */
    float forced[MAX_MOVES];   /* by member: the probability that is fixed in advance */
    float free_share;          /* the probability that is left for the side to choose */
    float strategy[MAX_MOVES]; /* by member: the solution, `forced` included */
} SideMoves;

typedef struct {
    Lists lists;
    Style style;
    int count; /* of each side's moves */
    SideMoves moves[2];
    MatrixSide restricted[2];
    Errors errors;
    Errors corrections; /* how far searches have moved entries from their evaluations */
    float shift;        /* what that suggests for the entries that have not been searched */
    float squared_errors, value;
    int room;           /* slots that the two arrays have room for */
    Outcome *outcomes;  /* by slots */
    MatrixEntry *cells; /* by moves */
} ValueGame;

enum { VALUE_CACHE_BITS = 14 };

/* Two insertions in either order give the same lists. A hit still counts as a node, so the cache
 * changes no result. */
typedef struct {
    uint64_t key;
    float value;
} CachedValue;

/* One thread's share of the search. */
typedef struct {
    Evaluator evaluator;
    Budget *budget;
    bool stopped;
    uint64_t nodes, nodes_allowed;  /* since the budget was last told */
    ValueGame games[MAX_DEPTH - 1]; /* by the depth that each is searched to, less one */
    CachedValue cache[1 << VALUE_CACHE_BITS];
} ValueWorker;

static inline MatrixEntry *entry_of(const ValueGame *game, int side, int own, int other) {
    return game->cells + (side == WHITE ? own * game->count + other : other * game->count + own);
}

/* Tells the budget of the work done, and finds out whether to stop. */
void report_nodes(ValueWorker *worker);

/* Replays the turn. Neither side has a member yet. */
void game_init(ValueGame *game, const Rules *rules, const Lists *lists, Style style);

/* Makes a move a member of the restricted game, played with at least `forced` probability. */
void game_add_member(ValueGame *game, int side, int move, float forced);

/* Sets `strategy` and `value` by double oracle. Once the worker stops, it goes by the guesses. */
void game_solve(ValueWorker *worker, ValueGame *game);

/* Replaces an entry by the value of a search to `depth`. */
void game_correct(ValueGame *game, int white, int black, float value, int depth);

/* Evaluates a move's entries against the opponent's strategy. */
void evaluate_move(ValueWorker *worker, ValueGame *game, int side, int move);

/* White's score with a move, against the opponent's strategy. */
float move_value(const ValueGame *game, int side, int move);

void lists_after_moves(const ValueGame *game, const Rules *rules, int white, int black,
                       Lists *after);

#endif
