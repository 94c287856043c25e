#include "catchup/alphabeta/alphabeta.h"

#include "catchup/alphabeta/estimate.h"
#include "core/pages.h"

/* Only nodes above the horizon are stored, and they are few. */
enum { MAX_ENTRIES = 1 << 17 };

bool alphabeta_init(AlphaBeta *search, const Board *board, const Rings *rings, size_t bytes) {
    size_t entries = bytes / sizeof(AlphaBetaEntry) + 1;
    *search = (AlphaBeta){.board = board, .rings = rings, .table_is_blank = true};
    search->entries = entries < MAX_ENTRIES ? entries : MAX_ENTRIES;
    return (search->table = pages_reserve(search->entries * sizeof(AlphaBetaEntry)));
}

void alphabeta_free(AlphaBeta *search) {
    pages_release(search->table, search->entries * sizeof(AlphaBetaEntry));
}

void alphabeta_clear(AlphaBeta *search) {
    if (!search->table_is_blank)
        memset(search->table, 0, search->entries * sizeof(AlphaBetaEntry));
    search->table_is_blank = true;
    memset(search->history, 0, sizeof search->history);
}

static AlphaBetaEntry *entry_for(const AlphaBeta *search, const State *state) {
    return &search->table[(__uint128_t)hash_state(state) * search->entries >> 64];
}

static bool entry_matches(const AlphaBetaEntry *entry, const State *state) {
    return entry->mine == state->mine && entry->theirs == state->theirs &&
           entry->stones == state->left;
}

/* One node's move order, window and best turn so far. */
typedef struct {
    uint8_t order[SLOTS];
    int cells, depth, alpha, beta, best;
    Bits best_turn;
} NodeSearch;

static void order_cells(const AlphaBeta *search, const State *state, Bits first,
                        NodeSearch *choice) {
    CellBytes mine = rings_of(search->rings, state->mine);
    CellBytes theirs = rings_of(search->rings, state->theirs);
    uint32_t keys[SLOTS];
    for (Bits empty = empty_cells(search->board, state); empty; choice->cells++) {
        int cell = take_lowest(&empty), place = choice->cells;
        uint32_t key = search->history[choice->depth & 1][cell] +
                       (uint32_t)urgency_at(search->rings, &mine, &theirs, cell);
        key = first & bit(cell) ? UINT32_MAX : key;
        for (; place && keys[place - 1] < key; place--) {
            keys[place] = keys[place - 1];
            choice->order[place] = choice->order[place - 1];
        }
        keys[place] = key;
        choice->order[place] = (uint8_t)cell;
    }
}

static void update_history(AlphaBeta *search, Bits turn, int depth) {
    uint32_t *history = search->history[depth & 1];
    for (int cell = 0; cell < SLOTS; cell++)
        history[cell] -= history[cell] / 64;
    while (turn)
        history[take_lowest(&turn)] += 16;
}

static int negamax(AlphaBeta *search, const State *state, int depth, int alpha, int beta);

/* Searches the turn that leads to `next`. Returns true at a cutoff, or if the budget is spent. */
static bool try_turn(AlphaBeta *search, NodeSearch *choice, const State *next, Bits turn) {
    int floor = choice->best > choice->alpha ? choice->best : choice->alpha;
    int value = -negamax(search, next, choice->depth - 1, -choice->beta, -floor);
    if (value > choice->best) {
        choice->best = value;
        choice->best_turn = turn;
    }
    return choice->best >= choice->beta || choice->best == WON || search->counter.spent;
}

/* Tries each turn that adds cells from `order[from]` on to `turn`, longer ones first. */
static bool try_turns(AlphaBeta *search, NodeSearch *choice, State state, Bits turn, int from) {
    for (int place = from; place < choice->cells; place++) {
        int cell = choice->order[place];
        State next = play(search->board, state, cell);
        if (next.placed) {
            if (try_turns(search, choice, next, turn | bit(cell), place + 1))
                return true;
            next = end_turn(search->board, next);
        }
        if (try_turn(search, choice, &next, turn | bit(cell)))
            return true;
    }
    return false;
}

/* The mover's value at the start of a turn. At most `alpha`, it is an upper bound; at least `beta`,
 * a lower one. It means nothing once the counter is spent, and is then not stored. */
static int negamax(AlphaBeta *search, const State *state, int depth, int alpha, int beta) {
    const Board *board = search->board;
    if (node_counter_should_poll(&search->counter) && !node_counter_poll(&search->counter))
        return 0;
    search->counter.nodes++;
    int empties = count(empty_cells(board, state));
    Proof decided = 2 * empties < board->cells ? already_decided(board, state) : PROOF_UNKNOWN;
    if (decided)
        return decided * WON;
    if (!depth)
        return estimate(board, state);

    AlphaBetaEntry *entry = entry_for(search, state);
    bool known = entry_matches(entry, state);
    if (known && entry->depth >= depth) {
        if (entry->lower >= beta || entry->lower == entry->upper)
            return entry->lower;
        if (entry->upper <= alpha)
            return entry->upper;
    }
    NodeSearch choice = {.depth = depth, .alpha = alpha, .beta = beta, .best = BELOW_ANY_VALUE};
    order_cells(search, state, known ? entry->best_turn : 0, &choice);
    try_turns(search, &choice, *state, 0, 0);
    if (search->counter.spent)
        return 0;
    if (choice.best > alpha)
        update_history(search, choice.best_turn, depth);
    search->table_is_blank = false;
    *entry = (AlphaBetaEntry){.mine = state->mine,
                              .theirs = state->theirs,
                              .best_turn = choice.best_turn,
                              .lower = (int16_t)(choice.best > alpha ? choice.best : -WON),
                              .upper = (int16_t)(choice.best < beta ? choice.best : WON),
                              .stones = state->left,
                              .depth = (uint8_t)depth};
    return choice.best;
}

static ValuedTurn search_root_turn(AlphaBeta *search, State root, Bits stones, int depth,
                                   int floor) {
    uint64_t before = search->counter.nodes;
    State next = play_turn(search->board, root, stones);
    int value = -negamax(search, &next, depth - 1, BELOW_ANY_VALUE, -floor);
    return (ValuedTurn){stones, value, search->counter.nodes - before};
}

/* Reports the last nodes to the budget. Returns false if the search was cut short. */
static bool finish_search(AlphaBeta *search) {
    bool complete = !search->counter.spent;
    node_counter_poll(&search->counter);
    return complete;
}

bool alphabeta_value(AlphaBeta *search, State root, int depth, Budget *budget, ValuedTurn *turn) {
    node_counter_start(&search->counter, budget, UINT64_MAX, 1);
    *turn = search_root_turn(search, root, turn->stones, depth, BELOW_ANY_VALUE);
    return finish_search(search);
}

static ValuedTurn *worst_of(const Shortlist *list) {
    ValuedTurn *worst = list->turns;
    for (ValuedTurn *turn = list->turns; turn < list->turns + list->count; turn++)
        worst = turn->value < worst->value ? turn : worst;
    return worst;
}

static void add_to_shortlist(Shortlist *list, ValuedTurn turn) {
    *(list->count < list->capacity ? &list->turns[list->count++] : worst_of(list)) = turn;
    if (list->count == list->capacity)
        list->floor = worst_of(list)->value;
}

typedef struct {
    State root;
    NodeSearch choice;
    Shortlist *list;
    int turns_to_skip, parts;
} RootSearch;

static void search_root_turns(AlphaBeta *search, RootSearch *listing, Bits turn, int from) {
    const NodeSearch *choice = &listing->choice;
    for (int place = from; place < choice->cells && !search->counter.spent; place++) {
        Bits longer = turn | bit(choice->order[place]);
        if (count(longer) < listing->root.left)
            search_root_turns(search, listing, longer, place + 1);
        if (listing->turns_to_skip--)
            continue;
        listing->turns_to_skip = listing->parts - 1;
        int floor = listing->list->floor;
        if (floor == WON)
            return;
        ValuedTurn valued = search_root_turn(search, listing->root, longer, choice->depth, floor);
        if (valued.value > floor && !search->counter.spent)
            add_to_shortlist(listing->list, valued);
    }
}

bool alphabeta_list(AlphaBeta *search, State root, int depth, Budget *budget, int part, int parts,
                    Shortlist *list) {
    node_counter_start(&search->counter, budget, UINT64_MAX, 1);
    RootSearch listing = {root, {.depth = depth}, list, part, parts};
    /* Every part must see the same order, so it cannot come from one thread's history. */
    memset(search->history, 0, sizeof search->history);
    order_cells(search, &root, 0, &listing.choice);
    search_root_turns(search, &listing, 0, 0);
    return finish_search(search);
}

Bits alphabeta_reply(const AlphaBeta *search, State state) {
    const AlphaBetaEntry *entry = entry_for(search, &state);
    return entry_matches(entry, &state) ? entry->best_turn : 0;
}
