/* Many replays at once, one in each byte of a vector: `play_step` without branches. */
#ifndef COMPLEXITY_REPLAY_REPLAY_SIMD_H
#define COMPLEXITY_REPLAY_REPLAY_SIMD_H

#include <string.h>

#include "complexity/rules/rules.h"

#ifdef __AVX2__
#include <immintrin.h>
#define LANES 32
#else
#define LANES 16
#endif

#ifdef __aarch64__
#include <arm_neon.h>
#endif

/* A comparison gives -1 in the lanes where it holds, and 0 elsewhere. */
typedef signed char Lanes __attribute__((vector_size(LANES)));

static inline Lanes broadcast(int value) { return (Lanes){0} + (signed char)value; }

static inline Lanes load_lanes(const void *bytes) {
    Lanes lanes;
    memcpy(&lanes, bytes, LANES);
    return lanes;
}

static inline void store_lanes(void *bytes, Lanes lanes) { memcpy(bytes, &lanes, LANES); }

static inline Lanes blend(Lanes mask, Lanes yes, Lanes no) {
#ifdef __AVX2__
    return (Lanes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
#elif defined(__aarch64__)
    return (Lanes)vbslq_u8((uint8x16_t)mask, (uint8x16_t)yes, (uint8x16_t)no);
#else
    return (mask & yes) | (~mask & no);
#endif
}

/* `table[index % 16]`, or 0 for a negative index. */
static inline Lanes look_up(const uint8_t table[16], Lanes index) {
#if defined(__AVX2__)
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return (Lanes)_mm256_shuffle_epi8(twice, (__m256i)index);
#elif defined(__aarch64__)
    /* NEON gives 0 for any index past the table, so the sign bit is kept. */
    return (Lanes)vqtbl1q_u8(vld1q_u8(table), vandq_u8((uint8x16_t)index, vdupq_n_u8(0x8F)));
#else
    uint8_t places[LANES], found[LANES];
    store_lanes(places, index & 15);
    for (int lane = 0; lane < LANES; lane++)
        found[lane] = table[places[lane]];
    return load_lanes(found) & (index >= 0);
#endif
}

typedef struct {
    Lanes at, aim;
} TankLanes;

typedef struct {
    TankLanes tanks[TANKS];
} Batch;

/* Field by field: gcc copies a whole struct in half vectors, which stalls the next load. */
static inline void copy_tank(TankLanes *to, const TankLanes *from) {
    to->at = from->at;
    to->aim = from->aim;
}

static inline void batch_fill(Batch *batch, const Tanks *tanks) {
    for (int tank = 0; tank < TANKS; tank++) {
        batch->tanks[tank].at = broadcast(tanks->at[tank]);
        batch->tanks[tank].aim = broadcast(tanks->aim[tank]);
    }
}

static inline Tanks batch_lane(const Batch *batch, int lane) {
    Tanks tanks;
    for (int tank = 0; tank < TANKS; tank++) {
        tanks.at[tank] = (uint8_t)batch->tanks[tank].at[lane];
        tanks.aim[tank] = (uint8_t)batch->tanks[tank].aim[lane];
    }
    return tanks;
}

/* Each lane's `Outcome`. */
static inline Lanes batch_outcomes(const Batch *batch) {
    const TankLanes *tanks = batch->tanks;
    Lanes white = ((tanks[0].at >= 0) & 3) + ((tanks[1].at >= 0) & 3);
    return white - (tanks[2].at >= 0) - (tanks[3].at >= 0);
}

/* One side in a step. */
typedef struct {
    TankLanes ordered, idle;
    Lanes target, beyond; /* one and two cells along the ordered way */
    bool waits;           /* has no order in this step */
} SideLanes;

/* The lanes where the ordered tank meets an edge, a wall, an idle tank or the enemy's target. */
static inline Lanes is_barred(const SideLanes *own, const SideLanes *enemy) {
    return (own->target == NOWHERE) | (own->target == enemy->target) |
           (own->target == own->idle.at) | (own->target == enemy->idle.at);
}

static inline void move_unless_blocked(const Rules *rules, SideLanes *own, Lanes blocked) {
    /* A destroyed tank has no target, so it stays destroyed and aims nowhere. */
    Lanes blocked_aim = rules->options.pivot && !own->waits ? own->target : own->ordered.aim;
    own->ordered.at = blend(blocked, own->ordered.at, own->target);
    own->ordered.aim = blend(blocked, blocked_aim, own->beyond);
}

/* Adds the lanes in which each of two enemies is hit by the other. */
static inline void add_hits_between(const Rules *rules, const TankLanes *one,
                                    const TankLanes *other, Lanes *one_hit, Lanes *other_hit) {
    Lanes first = one->at == other->aim, second = other->at == one->aim;
    *one_hit |= rules->options.head_on_harms ? first : first & ~second;
    *other_hit |= rules->options.head_on_harms ? second : second & ~first;
}

static inline void destroy(TankLanes *tank, Lanes hit) {
    tank->at |= hit;
    tank->aim &= ~hit;
}

static inline __attribute__((always_inline)) void move_and_fire(const Rules *rules, SideLanes *a,
                                                                SideLanes *b) {
    Lanes a_barred = is_barred(a, b), b_barred = is_barred(b, a);
    Lanes a_chases = a->target == b->ordered.at, b_chases = b->target == a->ordered.at;
    if (rules->options.follow) {
        move_unless_blocked(rules, a, a_barred | (a_chases & (b_barred | b_chases)));
        move_unless_blocked(rules, b, b_barred | (b_chases & (a_barred | a_chases)));
    } else {
        move_unless_blocked(rules, a, a_barred | a_chases | b_chases);
        move_unless_blocked(rules, b, b_barred | a_chases | b_chases);
    }
    /* The two idle tanks stand as they did, so neither can hit the other now. */
    Lanes hit[TANKS] = {{0}};
    add_hits_between(rules, &a->ordered, &b->ordered, &hit[0], &hit[2]);
    add_hits_between(rules, &a->ordered, &b->idle, &hit[0], &hit[3]);
    add_hits_between(rules, &a->idle, &b->ordered, &hit[1], &hit[2]);
    destroy(&a->ordered, hit[0]);
    destroy(&a->idle, hit[1]);
    destroy(&b->ordered, hit[2]);
    destroy(&b->idle, hit[3]);
}

static inline void load_side(SideLanes *own, const Batch *batch, int ordered_tank) {
    copy_tank(&own->ordered, &batch->tanks[ordered_tank]);
    copy_tank(&own->idle, &batch->tanks[ordered_tank ^ 1]);
}

static inline void store_side(const SideLanes *own, Batch *batch, int ordered_tank) {
    copy_tank(&batch->tanks[ordered_tank], &own->ordered);
    copy_tank(&batch->tanks[ordered_tank ^ 1], &own->idle);
}

static inline int tank_of(int side, Order order) { return 2 * side + order / WAYS; }

static inline void load_side_with_order(const Rules *rules, SideLanes *own, const Batch *batch,
                                        int side, Order order, bool waits) {
    load_side(own, batch, tank_of(side, order));
    own->target = look_up(rules->next[order % WAYS], own->ordered.at);
    own->beyond = look_up(rules->second[order % WAYS], own->ordered.at);
    own->waits = waits;
    if (waits)
        own->target = broadcast(NOWHERE);
}

/* A step with the same orders in every lane: `own` for `side`, unless it `waits`, and `other` for
 * its opponent. */
static inline __attribute__((always_inline)) void
batch_step(const Rules *rules, Batch *batch, int side, Order own, bool waits, Order other) {
    SideLanes a, b;
    load_side_with_order(rules, &a, batch, side, own, waits);
    load_side_with_order(rules, &b, batch, !side, other, false);
    move_and_fire(rules, &a, &b);
    store_side(&a, batch, tank_of(side, own));
    store_side(&b, batch, tank_of(!side, other));
}

static inline void swap_where(Lanes mask, TankLanes *one, TankLanes *other) {
    Lanes at = (one->at ^ other->at) & mask, aim = (one->aim ^ other->aim) & mask;
    one->at ^= at;
    other->at ^= at;
    one->aim ^= aim;
    other->aim ^= aim;
}

/* A step in which the opponent of `side` has its own order in each lane. */
static inline __attribute__((always_inline)) void
batch_step_varied(const Rules *rules, Batch *batch, int side, Order own, bool waits, Lanes others) {
    static const uint8_t STRIDE[16] = {4, 252, 255, 1, 4, 252, 255, 1};
    static const uint8_t WAY_BIT[16] = {1, 2, 4, 8, 1, 2, 4, 8};
    Lanes second_tank = others >= WAYS;
    Lanes stride = look_up(STRIDE, others), way = look_up(WAY_BIT, others);

    SideLanes a, b;
    load_side_with_order(rules, &a, batch, side, own, waits);
    b.waits = false;
    load_side(&b, batch, tank_of(!side, 0));
    swap_where(second_tank, &b.ordered, &b.idle);
    Lanes one_on = b.ordered.at + stride, two_on = one_on + stride;
    b.target = one_on & ((look_up(rules->exits, b.ordered.at) & way) == way);
    b.beyond = two_on & ((look_up(rules->exits, one_on) & way) == way);
    move_and_fire(rules, &a, &b);
    swap_where(second_tank, &b.ordered, &b.idle);
    store_side(&a, batch, tank_of(side, own));
    store_side(&b, batch, tank_of(!side, 0));
}

#endif
