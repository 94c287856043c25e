#include "complexity/rules/rules.h"

static uint8_t cell_ahead(const Rules *rules, uint8_t at, int way) {
    return at == DESTROYED ? NOWHERE : rules->next[way][at % CELLS];
}

void rules_init(Rules *rules, Options options, const uint8_t *start, unsigned walls) {
    static const int FILE_STEP[WAYS] = {0, 0, -1, 1}, RANK_STEP[WAYS] = {1, -1, 0, 0};
    *rules = (Rules){.options = options};
    for (int cell = 0; cell < CELLS; cell++)
        for (int way = 0; way < WAYS; way++) {
            int file = cell % 4 + FILE_STEP[way], rank = cell / 4 + RANK_STEP[way];
            if (file < 0 || file > 3 || rank < 0 || rank > 3 || walls >> (4 * rank + file) & 1)
                continue;
            rules->next[way][cell] = ON_BOARD + 4 * rank + file;
            rules->exits[cell] |= 1 << way;
        }
    for (int cell = 0; cell < CELLS; cell++)
        for (int way = 0; way < WAYS; way++)
            if (rules->next[way][cell] != NOWHERE)
                rules->second[way][cell] = cell_ahead(rules, rules->next[way][cell], way);
    for (int tank = 0; tank < TANKS; tank++) {
        rules->start.at[tank] = ON_BOARD + start[tank] / WAYS;
        rules->start.aim[tank] = cell_ahead(rules, rules->start.at[tank], start[tank] % WAYS);
    }
}

/* Destroys the tanks that are hit, and returns those shots as in `StepEvents`. */
static inline unsigned fire(const Rules *rules, Tanks *tanks) {
    unsigned hit = 0, shots = 0;
    for (int white = 0; white < 2; white++)
        for (int black = 2; black < TANKS; black++) {
            bool white_hit = tanks->aim[black] == tanks->at[white];
            bool black_hit = tanks->aim[white] == tanks->at[black];
            if (rules->options.head_on_harms || white_hit != black_hit) {
                hit |= (unsigned)white_hit << white | (unsigned)black_hit << black;
                shots |= (unsigned)white_hit << (TANKS * black + white) |
                         (unsigned)black_hit << (TANKS * white + black);
            }
        }
    for (; hit; hit &= hit - 1) {
        tanks->at[__builtin_ctz(hit)] = DESTROYED;
        tanks->aim[__builtin_ctz(hit)] = NOWHERE;
    }
    return shots;
}

/* Moves the two ordered tanks. Returns a bit for each side whose tank turned. */
static inline unsigned move_tanks(const Rules *rules, Tanks *tanks, Order white, Order black,
                                  unsigned idle) {
    const int tank[2] = {white / WAYS, 2 + black / WAYS}, way[2] = {white % WAYS, black % WAYS};
    uint8_t target[2];
    bool barred[2], chases[2];
    for (int side = WHITE; side <= BLACK; side++)
        target[side] =
            idle >> side & 1 ? NOWHERE : cell_ahead(rules, tanks->at[tank[side]], way[side]);
    for (int side = WHITE; side <= BLACK; side++) {
        barred[side] = (target[side] == NOWHERE) | (target[side] == target[!side]) |
                       (target[side] == tanks->at[tank[WHITE] ^ 1]) |
                       (target[side] == tanks->at[tank[BLACK] ^ 1]);
        chases[side] = target[side] == tanks->at[tank[!side]];
    }
    bool jammed =
        rules->options.follow ? chases[WHITE] & chases[BLACK] : chases[WHITE] | chases[BLACK];
    unsigned turned = 0;
    for (int side = WHITE; side <= BLACK; side++) {
        bool blocked = jammed | barred[side] | (chases[side] & barred[!side]);
        if (!blocked)
            tanks->at[tank[side]] = target[side];
        if (!blocked || (rules->options.pivot && !(idle >> side & 1))) {
            tanks->aim[tank[side]] = cell_ahead(rules, tanks->at[tank[side]], way[side]);
            turned |= 1u << side;
        }
    }
    return turned;
}

unsigned play_step(const Rules *rules, Tanks *tanks, Order white, Order black) {
    unsigned turned = move_tanks(rules, tanks, white, black, 0);
    fire(rules, tanks);
    return turned;
}

StepEvents trace_step(const Rules *rules, Tanks *tanks, Order white, Order black, unsigned idle) {
    StepEvents events = {.turned = move_tanks(rules, tanks, white, black, idle)};
    events.moved = *tanks;
    events.shots = fire(rules, tanks);
    return events;
}

void close_steps(const Rules *rules, Lists *lists) {
    for (; lists->length >= rules->options.window; lists->length--, lists->closed++) {
        play_step(rules, &lists->start, lists->orders[WHITE][0], lists->orders[BLACK][0]);
        for (int side = WHITE; side <= BLACK; side++)
            for (int index = 0; index < lists->length; index++)
                lists->orders[side][index] = lists->orders[side][index + 1];
    }
}

Outcome outcome_of(const Tanks *tanks) {
    const uint8_t *at = tanks->at;
    return 3 * ((at[0] != DESTROYED) + (at[1] != DESTROYED)) + (at[2] != DESTROYED) +
           (at[3] != DESTROYED);
}

/* Nobody can be hit once a side is out, so playing on to the end changes nothing. */
Outcome replay(const Rules *rules, const Lists *lists) {
    Tanks tanks = lists->start;
    for (int step = 0; step < lists->length; step++)
        play_step(rules, &tanks, lists->orders[WHITE][step], lists->orders[BLACK][step]);
    return outcome_of(&tanks);
}
