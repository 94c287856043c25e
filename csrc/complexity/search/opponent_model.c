/* A short run of regret matching+ on the whole matrix, from a uniform start. Unlike a solver's,
 * its answer spreads over all the moves that look equally good one turn ahead. */
#include "complexity/search/opponent_model.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 200, FEWEST_ROUNDS = 2, ENTRIES_TO_READ = 3000000 };

typedef struct {
    int moves;
    uint8_t *payoffs[2]; /* White's; for each side, a row per move of its opponent */
    float regret[2][SLOT_ROOM], strategy[2][SLOT_ROOM];
} Learners;

static void update_regrets(Learners *learners, int side) {
    int moves = learners->moves;
    float *regret = learners->regret[side], *strategy = learners->strategy[side];
    float utility[SLOT_ROOM] = {0}, earned = 0, total = 0;
    for (int other = 0; other < moves; other++) {
        const uint8_t *row = learners->payoffs[side] + other * moves;
        float weight = learners->strategy[!side][other] * (side == WHITE ? 1 : -1);
        if (weight)
            for (int move = 0; move < moves; move++)
                utility[move] += weight * row[move];
    }
    for (int move = 0; move < moves; move++)
        earned += strategy[move] * utility[move];
    for (int move = 0; move < moves; move++) {
        regret[move] += utility[move] - earned;
        total += regret[move] = regret[move] > 0 ? regret[move] : 0;
    }
    for (int move = 0; total > 0.01f && move < moves; move++)
        strategy[move] = regret[move] / total;
}

bool one_turn_strategy(const Rules *rules, const Lists *lists, const OutcomeLabels *payoffs,
                       int side, double *probabilities) {
    Slot moves[2][SLOT_ROOM];
    int count = distinct_moves(lists, WHITE, moves[WHITE]), slots = slot_count(lists);
    distinct_moves(lists, BLACK, moves[BLACK]);
    Outcome *matrix = malloc(3 * (size_t)(slots * slots));
    if (!matrix)
        return false;
    replay_matrix(rules, lists, matrix);
    Learners learners = {.moves = count,
                         .payoffs = {matrix + slots * slots, matrix + 2 * slots * slots}};
    for (int white = 0; white < count; white++) {
        learners.strategy[WHITE][white] = learners.strategy[BLACK][white] = 1.0f / (float)count;
        for (int black = 0; black < count; black++)
            learners.payoffs[WHITE][black * count + white] =
                learners.payoffs[BLACK][white * count + black] =
                    payoffs->of[matrix[moves[WHITE][white] * slots + moves[BLACK][black]]];
    }

    int rounds = FEWEST_ROUNDS + ENTRIES_TO_READ / (count * count);
    rounds = rounds < MAX_ROUNDS ? rounds : MAX_ROUNDS;
    memset(probabilities, 0, (size_t)slots * sizeof *probabilities);
    for (int round = 1; round <= rounds; round++) {
        update_regrets(&learners, WHITE);
        update_regrets(&learners, BLACK);
        double share = 2.0 * round / (rounds * (rounds + 1));
        for (int move = 0; move < count; move++)
            probabilities[moves[side][move]] += share * learners.strategy[side][move];
    }
    free(matrix);
    return true;
}
