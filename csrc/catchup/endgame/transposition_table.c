#include "catchup/endgame/transposition_table.h"

#include <string.h>

#include "core/pages.h"
#include "core/spin.h"

enum { FIRST_BUCKETS = 1 << 12 };

bool tt_init(TranspositionTable *table, size_t bytes) {
    size_t capacity = bytes / sizeof(ProofBucket);
    table->capacity = capacity < FIRST_BUCKETS ? FIRST_BUCKETS : capacity;
    table->buckets = pages_reserve(table->capacity * sizeof(ProofBucket));
    table->used = FIRST_BUCKETS;
    return table->buckets;
}

void tt_free(TranspositionTable *table) {
    pages_release(table->buckets, table->capacity * sizeof(ProofBucket));
}

void tt_clear(TranspositionTable *table) {
    table->used = FIRST_BUCKETS;
    memset(table->buckets, 0, FIRST_BUCKETS * sizeof(ProofBucket));
}

static void copy_entry(ProofBucket *to, int to_slot, const ProofBucket *from, int from_slot) {
    to->mine[to_slot] = from->mine[from_slot];
    to->theirs[to_slot] = from->theirs[from_slot];
    to->zone[to_slot] = from->zone[from_slot];
    to->proof[to_slot] = from->proof[from_slot];
    to->stones[to_slot] = from->stones[from_slot];
    to->cost[to_slot] = from->cost[from_slot];
}

/* Adds one bucket, and moves to it the entries that now belong there. */
static void split_bucket(TranspositionTable *table) {
    size_t used = table->used;
    ProofBucket *old = &table->buckets[used ^ (size_t)1 << (63 - __builtin_clzll(used))];
    ProofBucket *added = memset(&table->buckets[used], 0, sizeof *added);
    spin_lock(&old->locked);
    for (int slot = 0; slot < ENTRIES_PER_BUCKET; slot++)
        if (old->proof[slot] &&
            tt_index(tt_hash(old->mine[slot], old->theirs[slot]), used + 1) == used) {
            copy_entry(added, slot, old, slot);
            old->proof[slot] = PROOF_UNKNOWN;
            old->cost[slot] = 0;
        }
    spin_unlock(&old->locked);
    atomic_store_explicit(&table->used, used + 1, memory_order_release);
}

void tt_grow(TranspositionTable *table, size_t proofs) {
    while (proofs-- && table->used < table->capacity)
        split_bucket(table);
}

Verdict tt_find(ProofBucket *bucket, Bits mine, Bits theirs, int stones) {
    Verdict verdict = {0};
    spin_lock(&bucket->locked);
    for (int slot = 0; slot < ENTRIES_PER_BUCKET; slot++) {
        int proof = bucket->proof[slot];
        if (bucket->mine[slot] == mine && bucket->theirs[slot] == theirs && proof &&
            proof * (stones - bucket->stones[slot]) >= 0)
            verdict = (Verdict){bucket->zone[slot], (int8_t)proof, bucket->stones[slot]};
    }
    spin_unlock(&bucket->locked);
    return verdict;
}

void tt_store(ProofBucket *bucket, Bits mine, Bits theirs, Verdict verdict, uint64_t nodes) {
    spin_lock(&bucket->locked);
    /* The newest proof is always kept, and beside it the costlier of the two that were there. */
    int slot = bucket->cost[1] < bucket->cost[0];
    bucket->mine[slot] = mine;
    bucket->theirs[slot] = theirs;
    bucket->zone[slot] = verdict.zone;
    bucket->proof[slot] = verdict.proof;
    bucket->stones[slot] = verdict.stones;
    bucket->cost[slot] = (uint8_t)(64 - __builtin_clzll(nodes | 1));
    spin_unlock(&bucket->locked);
}
