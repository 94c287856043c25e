#include "catchup/mcts/readout.h"

#include <math.h>
#include <stdlib.h>

#include "catchup/mcts/puct.h"
#include "catchup/mcts/rave.h"

enum { VISITS_TO_TRUST_A_MOVE = 4 };

/* Adds up tallies by their stones. A turn is reached once for each stone that can come last. */
typedef struct {
    TurnTally *slots;
    size_t capacity, count; /* the capacity is a power of two */
} TurnTable;

static TurnTally *slot_for(const TurnTable *table, Bits stones) {
    size_t index = hash_bits(stones) >> (1 + __builtin_clzll(table->capacity));
    while (table->slots[index].stones && table->slots[index].stones != stones)
        index = (index + 1) & (table->capacity - 1);
    return &table->slots[index];
}

static bool grow_if_needed(TurnTable *table) {
    if (2 * (table->count + SLOTS) <= table->capacity)
        return true;
    TurnTable larger = {NULL, table->capacity ? 4 * table->capacity : 8 * SLOTS, table->count};
    if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].stones)
            *slot_for(&larger, table->slots[i].stones) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

void tally_moves(const Tree *tree, const Node *node, Tally tallies[SLOTS]) {
    memset(tallies, 0, SLOTS * sizeof *tallies);
    if (tree->net)
        puct_tally_moves(&tree->table, node, tallies);
    else
        rave_tally_moves(tree->board, node, tallies);
}

static void add_tally(Tally *total, Tally tally) {
    total->visits += tally.visits;
    total->wins += tally.wins;
    total->margins += tally.margins;
    total->proof = tally.proof ? tally.proof : total->proof;
}

static void add_turn(TurnTable *table, Bits stones, Tally tally) {
    if (tally.visits <= 0 && !tally.proof)
        return;
    TurnTally *turn = slot_for(table, stones);
    table->count += !turn->stones;
    turn->stones = stones;
    add_tally(&turn->tally, tally);
}

double merit(const Tree *tree, Tally tally, double most_visits) {
    if (!tree->net)
        return tally.wins / (tally.visits + 0.1 * most_visits + 1);
    double visits = tally.visits + 1e-9;
    return (tally.wins + tree->params.margin_weight * tally.margins) / visits -
           tree->params.confidence * (1 / sqrt(visits) + 0.1 * sqrt(sqrt(most_visits / visits)));
}

/* Visits each state within the turn once, by adding only `later` cells to the stones placed. */
static bool collect_turns(TurnTable *table, const Tree *tree, State state, Bits stones,
                          Bits later) {
    Bits empty = empty_cells(tree->board, &state);
    bool stone_ends_turn = state.left == 1 || count(empty) == 1;
    const Node *node = node_table_find(&tree->table, &state, 0);
    if (node) {
        if (!grow_if_needed(table))
            return false;
        Tally tallies[SLOTS];
        tally_moves(tree, node, tallies);
        if (state.placed)
            add_turn(table, stones, tallies[END_TURN]);
        for (Bits cells = stone_ends_turn ? empty : 0; cells;) {
            int cell = take_lowest(&cells);
            add_turn(table, stones | bit(cell), tallies[cell]);
        }
    }
    while (later && !stone_ends_turn) {
        int cell = take_lowest(&later);
        if (!collect_turns(table, tree, play(tree->board, state, cell), stones | bit(cell), later))
            return false;
    }
    return true;
}

static int compare_best_first(const void *left, const void *right) {
    const TurnTally *a = left, *b = right;
    if (a->tally.proof != b->tally.proof)
        return b->tally.proof - a->tally.proof;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->stones < b->stones ? -1 : 1;
}

bool read_turns(const Tree trees[], int count, State root, TurnList *list) {
    TurnTable table = {0};
    for (int i = 0; i < count; i++)
        if (!collect_turns(&table, &trees[i], root, 0, empty_cells(trees[i].board, &root))) {
            free(table.slots);
            return false;
        }
    *list = (TurnList){.turns = table.slots};
    double total = 0;
    for (size_t i = 0; i < table.capacity; i++) {
        TurnTally turn = table.slots[i];
        if (!turn.stones)
            continue;
        list->turns[list->count++] = turn;
        total += turn.tally.visits;
        if (turn.tally.visits > list->most_visits)
            list->most_visits = turn.tally.visits;
        while (turn.stones)
            list->heat[take_lowest(&turn.stones)] += turn.tally.visits;
    }
    for (int cell = 0; cell < SLOTS && total > 0; cell++)
        list->heat[cell] /= total;
    for (TurnTally *turn = list->turns; turn < list->turns + list->count; turn++)
        turn->merit = merit(trees, turn->tally, list->most_visits);
    if (list->count)
        qsort(list->turns, list->count, sizeof *list->turns, compare_best_first);
    return true;
}

Tally read_tally(const Tree trees[], int count, State state) {
    Tally total = {0};
    for (int i = 0; i < count; i++) {
        const Node *node = node_table_find(&trees[i].table, &state, 0);
        if (node)
            add_tally(&total, trees->net ? puct_tally(node) : rave_tally(node));
    }
    return total;
}

static int likely_move(const Tree trees[], int count, const State *state) {
    double visits[SLOTS] = {0};
    Bits open = ~(Bits)0;
    for (int i = 0; i < count; i++) {
        const Node *node = node_table_find(&trees[i].table, state, 0);
        if (!node)
            continue;
        if (node->winning_move != NO_MOVE)
            return node->winning_move;
        open &= node->open;
        Tally tallies[SLOTS];
        tally_moves(&trees[i], node, tallies);
        for (int move = 0; move < SLOTS; move++)
            visits[move] += tallies[move].visits;
    }
    int best = NO_MOVE;
    for (int move = 0; move < SLOTS; move++)
        if ((!open || open & bit(move)) && visits[move] >= VISITS_TO_TRUST_A_MOVE &&
            (best == NO_MOVE || visits[move] > visits[best]))
            best = move;
    return best;
}

Bits read_likely_turn(const Tree trees[], int count, State state) {
    Bits stones = 0;
    do {
        int move = likely_move(trees, count, &state);
        if (move == NO_MOVE)
            return 0;
        stones |= move == END_TURN ? 0 : bit(move);
        state = play(trees->board, state, move);
    } while (state.placed);
    return stones;
}
