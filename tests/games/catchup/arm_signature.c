/* Prints what searches with a model find, to the last bit, for test_arm.py to compare between
 * builds. With a third argument, it only evaluates positions that many times. */
#include <math.h>

#include "catchup/mcts/readout.h"
#include "fixtures.h"

enum { HEADER_WORDS = 14, LARGEST_FILE_WORDS = 1 << 21 };

static const Net *read_net(const char *path) {
    static int16_t words[LARGEST_FILE_WORDS];
    static Net net;
    FILE *file = fopen(path, "rb");
    assert(file && fread(words, sizeof *words, LARGEST_FILE_WORDS, file) > HEADER_WORDS);
    fclose(file);
    NetShape shape = {words[6], words[8], words[10]};
    net_init(&net, &board, &rings, shape, words[7] + 1, words + HEADER_WORDS);
    return &net;
}

static void print_search(const Net *net, State state) {
    static Tree tree;
    assert(tree_init(&tree, &board, NULL, net, PARAMS, 1, 1 << 20));
    start_budget(200);
    tree_search(&(Walker){&tree, NULL, &budget}, state);
    Tally tally = read_tally(&tree, 1, state);
    printf("%a %a %a\n", tally.visits, tally.wins, tally.margins);
    tree_free(&tree);
}

int main(int count, char **arguments) {
    board_init(&board, atoi(arguments[2]), RULES_STANDARD);
    rings_init(&rings, &board);
    const Net *net = read_net(arguments[1]);
    for (int empties = board.cells - 5; empties > 15; empties -= 10) {
        State state = random_state(empties);
        for (int left = count > 3 ? atoi(arguments[3]) : 0; left; left--)
            net_evaluate(net, &state, 1, &(Evaluation){0});
        if (count == 3) {
            print_search(net, state);
            print_search(wild_net(), state);
        }
    }
}
