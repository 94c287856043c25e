/* The replays of a turn's matrix game: one line (a row or a column) at a time, or all at once. */
#ifndef COMPLEXITY_REPLAY_REPLAYS_H
#define COMPLEXITY_REPLAY_REPLAYS_H

#include "complexity/rules/moves.h"

/* The byte that a replay writes for each `Outcome`, such as its payoff. */
typedef struct {
    uint8_t of[16];
} OutcomeLabels;

static const OutcomeLabels PLAIN_OUTCOMES = {{0, 1, 2, 3, 4, 5, 6, 7, 8}};

/* Slots rounded up to whole vectors of any build. */
static inline int padded_slots(const Lists *lists) { return (slot_count(lists) + 31) / 32 * 32; }

/* Replays `side`'s `slot` against every slot of the opponent, and writes each outcome's label.
 * `line` has `padded_slots`; the padding repeats the last place. */
void replay_matrix_line(const Rules *rules, const Lists *lists, int side, Slot slot,
                        const OutcomeLabels *labels, uint8_t *line);

/* Like `replay_matrix_line`, as if `side` could insert an order to do nothing at `place`. */
void replay_pause(const Rules *rules, const Lists *lists, int side, int place,
                  const OutcomeLabels *labels, uint8_t *line);

/* Every `Outcome` of the turn, at `slot_count` * White's slot + Black's. */
void replay_matrix(const Rules *rules, const Lists *lists, Outcome *matrix);

/* How many of `side`'s moves change which tanks outlive the present steps, against the opponent's
 * present list. */
int count_upsetting_moves(const Rules *rules, const Lists *lists, int side);

/* Each move's label, summed over the opponent's moves. False if memory ran out. */
bool replay_totals(const Rules *rules, const Lists *lists, const OutcomeLabels *labels,
                   int32_t totals[2][SLOT_ROOM]);

#endif
