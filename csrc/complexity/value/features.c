#include "complexity/value/features.h"

#include <math.h>

/* The equilibrium is only an input, so its last digits are not worth their pivots. */
static const Score SLACK = ONE / 64;

/* What turns a tank's cells and ways into those of White 1, by reflecting the board. */
static const uint8_t CELL_FLIP[TANKS] = {0, 3, 15, 12};
static const uint8_t WAY_SEEN[TANKS][WAYS] = {
    {0, 1, 2, 3}, {0, 1, 3, 2}, {1, 0, 3, 2}, {1, 0, 2, 3}};

static float sqrt_of_share(int count, int of) { return sqrtf((float)count / (float)of); }

/* Writes the features of the side's insertions against a pause. Returns the most promising one. */
static Slot write_insertion_features(const Rules *rules, const Lists *lists, int side,
                                     SideFeatures *own) {
    /* The side's lost tanks times 4, plus the enemy's. */
    static const OutcomeLabels LOSSES[2] = {{{10, 9, 8, 6, 5, 4, 2, 1, 0}},
                                            {{10, 6, 2, 9, 5, 1, 8, 4, 0}}};
    enum { PAUSES = 2, SLOT_BITS = 10, LAST = (1 << SLOT_BITS) - 1, LEVEL = 32 };
    uint8_t lines[PAUSES][SLOT_ROOM];
    int slots = slot_count(lists), width = padded_slots(lists), replays = PAUSES * slots;
    for (int pause = 0; pause < PAUSES; pause++) {
        replay_pause(rules, lists, !side, pause * lists->length, &LOSSES[side], lines[pause]);
        for (int padding = slots; padding < width; padding += ORDERS)
            memset(lines[pause] + padding, 0, ORDERS);
    }
    int16_t wins = 0, losses = 0, draws = 0, lost = 0, hit = 0, merits[SLOT_ROOM];
    for (Slot slot = 0; slot < width; slot++) {
        int16_t merit = LEVEL;
        for (int pause = 0; pause < PAUSES; pause++) {
            int16_t mine = lines[pause][slot] >> 2, theirs = lines[pause][slot] & 3;
            int16_t out = mine >> 1, enemy_out = theirs >> 1;
            wins += enemy_out & ~out;
            losses += out & ~enemy_out;
            draws += out & enemy_out;
            lost += mine;
            hit += theirs;
            merit += 8 * (enemy_out - out) + theirs - mine;
        }
        merits[slot] = merit;
    }
    int32_t best = 0;
    for (Slot slot = 0; slot < slots; slot++)
        best = greater(best, merits[slot] << SLOT_BITS | (LAST - slot));
    own->killing = sqrt_of_share(wins, replays);
    own->fatal = sqrt_of_share(losses, replays);
    own->drawing = sqrt_of_share(draws, replays);
    own->tanks_lost = (float)lost / (float)replays;
    own->tanks_hit = (float)hit / (float)replays;
    own->best_result = (float)((best >> SLOT_BITS) - LEVEL) / 20;
    return LAST - (best & LAST);
}

static Bounds write_equilibrium_features(LastTurn *turn, const Rules *rules, const Lists *lists,
                                         Hint hint, SideFeatures sides[2]) {
    bool is_last = turns_left(rules, lists) == 1;
    OutcomeLabels payoffs[2] = {{{0}}};
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        Outcome counted = is_last && !ends_game(rules, outcome) ? BOTH_OUT : outcome;
        payoffs[WHITE].of[outcome] = ROUGH_PAYOFFS.of[counted];
        payoffs[BLACK].of[outcome] = WIN - ROUGH_PAYOFFS.of[counted];
    }
    turn->slack = is_last ? 0 : SLACK;
    Bounds bounds = solve_last_turn(turn, rules, payoffs, lists, EXACT_VALUE, &hint);

    double odds[2][MAX_MOVES];
    for (int side = WHITE; side <= BLACK; side++)
        tableau_strategy(&turn->tableau, side, odds[side]);
    int slots = slot_count(lists);
    for (int side = WHITE; side <= BLACK; side++) {
        double wins = 0, mean = 0, fatal = 0, concentration = 0;
        for (int reply = 0; reply < turn->count[!side]; reply++) {
            double weight = odds[!side][reply];
            if (!weight)
                continue;
            const uint8_t *line = turn->lines[!side] + reply * padded_slots(lists);
            int losses = 0, total = 0;
            for (Slot slot = 0; slot < slots; slot++) {
                losses += !line[slot];
                total += line[slot];
            }
            for (int move = 0; move < turn->count[side]; move++)
                wins += weight * odds[side][move] * (line[turn->slots[side][move]] == WIN);
            mean += weight * total;
            fatal += weight * losses;
            concentration += weight * weight;
        }
        sides[side].lead = (float)midpoint(bounds, side) / ONE - 0.5f;
        sides[side].wins = (float)wins;
        sides[side].mean_lead = (float)(mean / (slots * WIN) - 0.5);
        sides[!side].threat = (float)(fatal / slots);
        sides[!side].mixing = (float)(1 - concentration);
    }
    return bounds;
}

static bool has_narrow_window(const Rules *rules) { return rules->options.window <= NARROW_WINDOW; }

/* Writes the cell and the cannon of each tank that is left into one phase of its features. */
static void write_tank_features(const Rules *rules, const Tanks *tanks, int phase,
                                Features *features) {
    for (int tank = 0; tank < TANKS; tank++) {
        if (tanks->at[tank] == DESTROYED)
            continue;
        int cell = tanks->at[tank] % CELLS;
        features->tanks[tank].cells[phase][cell ^ CELL_FLIP[tank]] = 1;
        for (int way = 0; tanks->aim[tank] != NOWHERE && way < WAYS; way++)
            features->tanks[tank].ways[phase][WAY_SEEN[tank][way]] =
                rules->next[way][cell] == tanks->aim[tank];
    }
}

static void write_replay_features(const Rules *rules, const Lists *lists, Features *features) {
    Tanks tanks = lists->start;
    int lived[TANKS] = {0};
    for (int step = 0; step < lists->length; step++) {
        play_step(rules, &tanks, lists->orders[WHITE][step], lists->orders[BLACK][step]);
        for (int tank = 0; tank < TANKS; tank++)
            lived[tank] += tanks.at[tank] != DESTROYED;
    }
    for (int tank = 0; tank < TANKS; tank++)
        if (tanks.at[tank] == DESTROYED) {
            features->tanks[tank].lost = 1;
            features->tanks[tank].lost_early = 3.0f / (float)(lived[tank] + 3);
        }
    if (has_narrow_window(rules) && !features->shared.other_board) {
        write_tank_features(rules, &lists->start, PHASES - 2, features);
        write_tank_features(rules, &tanks, PHASES - 1, features);
        for (int tank = 0; tank < TANKS; tank++)
            features->tanks[tank].lost_early = lists->start.at[tank] == DESTROYED;
    }
}

/* A bit for each cell that a side's tanks hold, and aim at, after each step. The steps are padded
 * at both ends, so that two runs can be compared out of time. */
enum { MAX_SHIFT = SHIFTS / 2 };
typedef struct {
    uint16_t held[LIST_ROOM + 2 * MAX_SHIFT], aimed[LIST_ROOM];
} SoloReplay;

static unsigned cell_bit(uint8_t cell) {
    return (unsigned)(cell / CELLS == ON_BOARD / CELLS) << cell % CELLS;
}

static void replay_without_enemies(const Rules *rules, const Lists *lists, int side,
                                   SoloReplay *run, Features *features) {
    static const int PHASE_ENDS[2][PHASES] = {{1, 2, 4, 7, 12, LONGEST_LIST},
                                              {1, 2, 4, LONGEST_LIST}};
    const int *phase_end = PHASE_ENDS[has_narrow_window(rules)];
    TankFeatures *tanks = features->tanks + 2 * side;
    uint8_t at[2], aim[2];
    memcpy(at, lists->start.at + 2 * side, 2);
    memcpy(aim, lists->start.aim + 2 * side, 2);
    int step = 0, length = lists->length, moved = 0;
    for (int pad = 0; pad < MAX_SHIFT; pad++)
        run->held[pad] = (uint16_t)(cell_bit(at[0]) | cell_bit(at[1]));
    float known = 1 - features->shared.other_board;
    for (int phase = 0; phase < PHASES; phase++) {
        int end = lesser(phase_end[phase], length);
        float share = known / (float)greater(end - step, 1);
        for (; step < end; step++) {
            int tank = lists->orders[side][step] / WAYS, way = lists->orders[side][step] % WAYS;
            uint8_t target = rules->next[way][at[tank] % CELLS];
            bool lives = at[tank] != DESTROYED;
            bool moves = lives & (target != NOWHERE) & (target != at[!tank]);
            at[tank] = moves ? target : at[tank];
            aim[tank] = (moves | (lives & rules->options.pivot))
                            ? rules->next[way][at[tank] % CELLS]
                            : aim[tank];
            moved += moves;
            run->held[MAX_SHIFT + step] = (uint16_t)(cell_bit(at[0]) | cell_bit(at[1]));
            run->aimed[step] = (uint16_t)(cell_bit(aim[0]) | cell_bit(aim[1]));
            tanks[tank].ways[phase][WAY_SEEN[2 * side + tank][way]] += share;
            for (int each = 0; each < 2; each++)
                tanks[each].cells[phase][at[each] % CELLS ^ CELL_FLIP[2 * side + each]] +=
                    at[each] == DESTROYED ? 0 : share;
        }
    }
    for (int pad = 0; pad < MAX_SHIFT; pad++)
        run->held[MAX_SHIFT + length + pad] = run->held[MAX_SHIFT + length - 1];
    features->sides[side].moving = (float)moved / (float)(length + 1);
}

static void write_aim_features(const SoloReplay *run, const SoloReplay *enemy, int length,
                               SideFeatures *own) {
    enum { EARLY_STEPS = 6 };
    int hits[SHIFTS] = {0};
    unsigned covered = 0;
    for (int step = 0; step < length; step++) {
        covered |= run->aimed[step];
        for (int shift = 0; shift < SHIFTS; shift++)
            hits[shift] += (run->aimed[step] & enemy->held[step + shift]) != 0;
        for (int shift = 0; step + 1 == lesser(length, EARLY_STEPS) && shift < SHIFTS; shift++)
            own->early_hits[shift] = sqrt_of_share(hits[shift], EARLY_STEPS);
    }
    for (int shift = 0; shift < SHIFTS; shift++)
        own->hits[shift] = sqrt_of_share(hits[shift], length + 1);
    own->coverage = (float)__builtin_popcount(covered) / CELLS;
}

Bounds find_features(LastTurn *turn, const Rules *rules, bool knows_board, const Lists *lists,
                     Features *features) {
    const Options *options = &rules->options;
    int reach = has_narrow_window(rules) ? options->window : lists->length;
    memset(features, 0, sizeof *features);
    features->shared = (SharedFeatures){3.0f / (float)(lists->length + 3),
                                        (float)lesser(reach, 40) / 20,
                                        1.0f / (float)turns_left(rules, lists),
                                        options->pivot,
                                        !options->follow,
                                        !options->head_on_harms,
                                        !options->mutual_draws,
                                        !knows_board};
    Hint hint;
    SoloReplay runs[2];
    for (int side = WHITE; side <= BLACK; side++) {
        hint.slot[side] =
            (int16_t)write_insertion_features(rules, lists, side, &features->sides[side]);
        replay_without_enemies(rules, lists, side, &runs[side], features);
    }
    for (int side = WHITE; side <= BLACK; side++)
        write_aim_features(&runs[side], &runs[!side], lists->length, &features->sides[side]);
    write_replay_features(rules, lists, features);
    return write_equilibrium_features(turn, rules, lists, hint, features->sides);
}
