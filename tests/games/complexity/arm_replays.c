/* Checks the vector replays against the plain ones, and prints a digest of them and of the learned
 * value, which every build must agree on. */
#include <assert.h>
#include <stdio.h>

#include "complexity/value/network.h"

static uint64_t check_turn(const Rules *rules, const Lists *lists) {
    static Outcome matrix[SLOT_ROOM * SLOT_ROOM];
    int slots = slot_count(lists);
    uint64_t digest = 0;
    replay_matrix(rules, lists, matrix);
    for (Slot own = 0; own < slots; own++)
        for (int side = WHITE; side <= BLACK; side++) {
            Outcome line[SLOT_ROOM];
            replay_matrix_line(rules, lists, side, own, &PLAIN_OUTCOMES, line);
            for (Slot other = 0; other < slots; other++) {
                Lists after;
                play_turn(rules, &after, lists, side, own, other);
                assert(line[other] == replay(rules, &after));
                assert(line[other] == matrix[side ? other * slots + own : own * slots + other]);
                digest = 31 * digest + line[other];
            }
        }
    return digest;
}

int main(void) {
    static const uint8_t START[TANKS] = {0, 12, 61, 49};
    static Network network;
    static Evaluator evaluator = {.network = &network, .knows_board = true};
    Random random = random_seeded(1, 0);
    for (int index = 0; index < NETWORK_PARAMETERS; index++)
        ((float *)&network)[index] = (float)(random_fraction(&random) - 0.5) / 8;
    for (int round = 0; round < 16; round++) {
        Rules rules;
        Options options = {round & 1, !(round & 2), !(round & 4), true, 50, round % 3 ? 101 : 3};
        rules_init(&rules, options, START, round & 8 ? 0x0420 : 0);
        Lists lists = {.start = rules.start}, longer;
        while (lists.closed + lists.length < round * 3 / 4) {
            Slot white = (Slot)random_below(&random, (uint32_t)slot_count(&lists));
            Slot black = (Slot)random_below(&random, (uint32_t)slot_count(&lists));
            play_turn(&rules, &longer, &lists, WHITE, white, black);
            lists = ends_game(&rules, replay(&rules, &longer)) ? lists : longer;
        }
        evaluator.rules = &rules;
        printf("%llx %a\n", (unsigned long long)check_turn(&rules, &lists),
               (double)evaluate(&evaluator, &lists));
    }
}
