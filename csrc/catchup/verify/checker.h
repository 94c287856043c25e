/* A plain exact solver, to check the prover with. It shares no code with that: it has its own
 * rules, no zones and no model. It tries every stone, and stops early only where one side would win
 * the count even if the other got every empty cell. */
#ifndef CATCHUP_VERIFY_CHECKER_H
#define CATCHUP_VERIFY_CHECKER_H

#include <stdbool.h>
#include <stdint.h>

/* A set of cells, numbered in reading order. */
typedef __uint128_t Cells;

enum { CHECKER_CELLS = 127, CHECKER_RESULT_BITS = 21, CHECKER_SIDE_BITS = 16 };

typedef enum { CHECKER_STANDARD, CHECKER_CLASSIC, CHECKER_LEAD } CheckerRules;

/* A position, perhaps in the middle of a turn. */
typedef struct {
    Cells mine, theirs;
    uint8_t stones_left;
    uint8_t score_before; /* the mover's when the turn began, or 0 if no stone has been placed */
} CheckerPosition;

/* What one side's stones alone say. */
typedef struct {
    Cells stones;
    uint8_t score;       /* its largest group, but at least 1; so 0 marks an unused entry */
    uint8_t rival_bound; /* the opponent's largest group, if every other cell were the opponent's */
    bool has_won;        /* even then */
} CheckerSide;

/* It starts as all zeros but for the first three fields. Both tables hold whole positions. */
typedef struct {
    CheckerRules rules;
    Cells board, neighbours[CHECKER_CELLS];
    int64_t nodes_left;
    CheckerSide sides[1 << CHECKER_SIDE_BITS];
    struct {
        CheckerPosition position;
        int result;
    } results[1 << CHECKER_RESULT_BITS];
} Checker;

/* 1 if the mover wins, -1 if the mover loses, and 0 if `nodes_left` ran out. */
int checker_solve(Checker *checker, CheckerPosition position);

#endif
