#include "catchup/mcts/playout.h"

enum {
    CELLS_COMPARED = 10, /* for each stone of an informed playout */
    DRAW_BITS = 12,
    DRAWS_PER_WORD = 64 / DRAW_BITS,
    LEAST_URGENCY = 40, /* keeps every cell's prior above nothing */
};

#define KERNEL static inline __attribute__((always_inline))

typedef struct {
    Labels *labels;
    Bits stones;
    int score;
} Player;

KERNEL void place_for_player(const Board *board, Player *player, int cell) {
    int group_size = label_stone(board, player->labels, player->stones, cell);
    player->stones |= bit(cell);
    player->score = group_size > player->score ? group_size : player->score;
}

KERNEL Outcome final_outcome(const Board *board, const Player *me, const Player *them, int mover) {
    bool won = me->score != them->score ? me->score > them->score
                                        : outranks(board, me->stones, them->stones);
    Outcome outcome = {.value = (float)(won != mover)};
    outcome.stones[mover] = me->stones;
    outcome.stones[!mover] = them->stones;
    return outcome;
}

/* The empty cells, shuffled. */
typedef struct {
    const uint8_t *next, *end;
} Deck;

KERNEL Deck shuffle(uint8_t cells[SLOTS], Bits empty, uint64_t entropy) {
    uint64_t size = 0;
    for (cells[0] = 0; empty; size++) {
        entropy = entropy * 0xd1342543de82ef95 + 1;
        uint64_t other = (entropy >> 32) * (size + 1) >> 32;
        cells[size] = cells[other];
        cells[other] = (uint8_t)take_lowest(&empty);
    }
    return (Deck){cells, cells + size};
}

/* Places up to `stones` of the deck's next cells. Returns whether the opponent gets the bonus. */
KERNEL bool play_deck_turn(const Board *board, Deck *deck, Player *player, int their_score,
                           int stones, bool grew) {
    int before = player->score;
    for (; stones && deck->next < deck->end; stones--)
        place_for_player(board, player, *deck->next++);
    return opponent_gets_bonus(board->rules, grew | (player->score > before), player->score,
                               their_score);
}

/* Like `play_deck_turn` for a whole turn, when the deck has at least three cells. The first two
 * stones do not wait for the bonus, so they overlap with the work of the opponent's turn. */
KERNEL bool play_deck_turn_unchecked(const Board *board, Deck *deck, Player *player,
                                     int their_score, bool bonus) {
    int before = player->score;
    place_for_player(board, player, *deck->next++);
    place_for_player(board, player, *deck->next++);
    if (bonus)
        place_for_player(board, player, *deck->next++);
    return opponent_gets_bonus(board->rules, player->score > before, player->score, their_score);
}

static Outcome uniform_playout(const Evaluator *self, LabelledState *position, Random *random) {
    const Board *board = ((const Playouts *)self)->board;
    const State *state = &position->state;
    Player me = {&position->labels[position->mover], state->mine, state->my_score};
    Player them = {&position->labels[!position->mover], state->theirs, state->their_score};
    uint8_t cells[SLOTS];
    Deck deck = shuffle(cells, empty_cells(board, state), random_next(random));

    bool bonus = play_deck_turn(board, &deck, &me, them.score, state->left, state->grew);
    while (deck.end - deck.next >= 6) {
        bonus = play_deck_turn_unchecked(board, &deck, &them, me.score, bonus);
        bonus = play_deck_turn_unchecked(board, &deck, &me, them.score, bonus);
    }
    while (deck.next < deck.end) {
        bonus = play_deck_turn(board, &deck, &them, me.score, 2 + bonus, false);
        bonus = play_deck_turn(board, &deck, &me, them.score, 2 + bonus, false);
    }
    return final_outcome(board, &me, &them, position->mover);
}

/* The empty cells in no order, and what lies around each. */
typedef struct {
    CellBytes rings[2];
    uint8_t cell[SLOTS];
} Bag;

/* Takes the most urgent of a few random cells. */
KERNEL int draw_urgent(const Rings *rings, Bag *bag, unsigned size, int side, Random *random) {
    uint64_t entropy = 0;
    unsigned best = 0;
    for (unsigned draw = 0; draw < CELLS_COMPARED; draw++) {
        entropy = draw % DRAWS_PER_WORD ? entropy >> DRAW_BITS : random_next(random);
        unsigned index = (entropy & ((1 << DRAW_BITS) - 1)) * size >> DRAW_BITS;
        unsigned urgency = urgency_at(rings, &bag->rings[0], &bag->rings[1], bag->cell[index]);
        unsigned ranked = urgency << 16 | draw << 8 | index;
        best = ranked > best ? ranked : best;
    }
    int cell = bag->cell[best & 255];
    bag->cell[best & 255] = bag->cell[size - 1];
    add_to_rings(rings, &bag->rings[side], cell);
    return cell;
}

/* Places up to `stones` by `draw_urgent`. Returns whether the opponent gets the bonus. */
KERNEL bool play_urgent_turn(const Playouts *playouts, Bag *bag, unsigned *size, int side,
                             Player *player, int their_score, int stones, bool grew,
                             Random *random) {
    const Board *board = playouts->board;
    int before = player->score;
    if (*size >= 2 && stones >= 2) {
        place_for_player(board, player, draw_urgent(playouts->rings, bag, (*size)--, side, random));
        place_for_player(board, player, draw_urgent(playouts->rings, bag, (*size)--, side, random));
        stones -= 2;
    }
    if (stones && *size)
        place_for_player(board, player, draw_urgent(playouts->rings, bag, (*size)--, side, random));
    return opponent_gets_bonus(board->rules, grew | (player->score > before), player->score,
                               their_score);
}

static Outcome informed_playout(const Evaluator *self, LabelledState *position,
                                Random *shared_random) {
    const Playouts *playouts = (const Playouts *)self;
    const State *state = &position->state;
    Player me = {&position->labels[position->mover], state->mine, state->my_score};
    Player them = {&position->labels[!position->mover], state->theirs, state->their_score};
    Bag bag;
    bag.rings[0] = rings_of(playouts->rings, state->mine);
    bag.rings[1] = rings_of(playouts->rings, state->theirs);
    unsigned size = 0;
    for (Bits empty = empty_cells(playouts->board, state); empty;)
        bag.cell[size++] = (uint8_t)take_lowest(&empty);

    Random random = {random_next(shared_random)};
    int stones = state->left;
    for (bool grew = state->grew; size; grew = false) {
        stones =
            2 + play_urgent_turn(playouts, &bag, &size, 0, &me, them.score, stones, grew, &random);
        stones =
            2 + play_urgent_turn(playouts, &bag, &size, 1, &them, me.score, stones, false, &random);
    }
    return final_outcome(playouts->board, &me, &them, position->mover);
}

static void uniform_priors(const Evaluator *self, const State *state, float priors[SLOTS]) {
    const Playouts *playouts = (const Playouts *)self;
    float each = 1.0f / (float)count(empty_cells(playouts->board, state));
    for (int move = 0; move < SLOTS; move++)
        priors[move] = each;
}

static void informed_priors(const Evaluator *self, const State *state, float priors[SLOTS]) {
    const Playouts *playouts = (const Playouts *)self;
    CellBytes mine = rings_of(playouts->rings, state->mine);
    CellBytes theirs = rings_of(playouts->rings, state->theirs);
    Bits empty = empty_cells(playouts->board, state);
    memset(priors, 0, SLOTS * sizeof *priors);
    int total = 0;
    for (Bits cells = empty; cells;) {
        int cell = take_lowest(&cells);
        int weight = LEAST_URGENCY + urgency_at(playouts->rings, &mine, &theirs, cell);
        total += weight * weight;
        priors[cell] = (float)(weight * weight);
    }
    float scale = 1.0f / (float)total;
    for (int move = 0; move < SLOTS; move++)
        priors[move] *= scale;
    priors[END_TURN] = 1.0f / (float)count(empty);
}

Playouts playouts_create(const Board *board, const Rings *rings) {
    Evaluator informed = {informed_priors, informed_playout};
    Evaluator uniform = {uniform_priors, uniform_playout};
    return (Playouts){rings ? informed : uniform, board, rings};
}

uint64_t playouts_won(const Playouts *playouts, State state, uint64_t games, uint64_t seed) {
    Random random = random_seeded(seed, 0);
    LabelledState start = labelled_state_of(playouts->board, state);
    uint64_t won = 0;
    while (games--) {
        LabelledState position = start;
        won += playouts->evaluator.play_out(&playouts->evaluator, &position, &random).value > 0;
    }
    return won;
}
