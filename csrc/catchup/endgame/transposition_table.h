/* The table of proven positions that the threads of an exact search share. An entry holds the
 * whole position, so no proof rests on a hash. */
#ifndef CATCHUP_ENDGAME_TRANSPOSITION_TABLE_H
#define CATCHUP_ENDGAME_TRANSPOSITION_TABLE_H

#include <stdatomic.h>
#include <stddef.h>

#include "catchup/rules/state.h"

/* The result for the mover at the start of a turn. Outside `zone`, the loser may be given any empty
 * cells, or lose any stones, and it still holds. */
typedef struct {
    Bits zone;
    int8_t proof;
    uint8_t stones; /* a win needs no more than this many now; a loss holds for up to this many */
} Verdict;

enum { ENTRIES_PER_BUCKET = 2 };

typedef struct {
    _Alignas(64) Bits mine[ENTRIES_PER_BUCKET];
    Bits theirs[ENTRIES_PER_BUCKET], zone[ENTRIES_PER_BUCKET];
    int8_t proof[ENTRIES_PER_BUCKET];
    uint8_t stones[ENTRIES_PER_BUCKET];
    uint8_t cost[ENTRIES_PER_BUCKET]; /* the logarithm of the nodes that the proof took */
    atomic_bool locked;
} ProofBucket;

/* It starts small and grows by linear hashing, so a short proof stays in the CPU's cache and
 * touches little memory. */
typedef struct {
    ProofBucket *buckets;
    size_t capacity;
    _Atomic size_t used;
} TranspositionTable;

/* False if there is no memory. */
bool tt_init(TranspositionTable *table, size_t bytes);
void tt_free(TranspositionTable *table);
void tt_clear(TranspositionTable *table);

/* Makes room for this many more proofs, as far as the memory goes. One thread at a time may call
 * it. A search that runs meanwhile may use a bucket that has just been split, which only loses
 * proofs. */
void tt_grow(TranspositionTable *table, size_t proofs);

static inline size_t tt_index(uint64_t hash, size_t used) {
    size_t mask = UINT64_MAX >> __builtin_clzll(used - 1), index = hash & mask;
    return index < used ? index : index & mask >> 1;
}

static inline uint64_t tt_hash(Bits mine, Bits theirs) {
    return hash_state(&(State){.mine = mine, .theirs = theirs});
}

static inline ProofBucket *tt_bucket(const TranspositionTable *table, Bits mine, Bits theirs) {
    size_t used = atomic_load_explicit(&table->used, memory_order_acquire);
    return &table->buckets[tt_index(tt_hash(mine, theirs), used)];
}

/* Probes the bucket. The proof is unknown unless an entry holds for `stones` stones to place. */
Verdict tt_find(ProofBucket *bucket, Bits mine, Bits theirs, int stones);

void tt_store(ProofBucket *bucket, Bits mine, Bits theirs, Verdict verdict, uint64_t nodes);

#endif
