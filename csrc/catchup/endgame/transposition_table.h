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
    size_t capacity, used;
    size_t mask; /* the least power of two that is at least `used`, less one */
} TranspositionTable;

/* False if there is no memory. */
bool tt_init(TranspositionTable *table, size_t bytes);
void tt_free(TranspositionTable *table);
void tt_clear(TranspositionTable *table);

/* Makes room for this many more proofs, as far as the memory goes. No search may be running. */
void tt_grow(TranspositionTable *table, size_t proofs);

static inline ProofBucket *tt_bucket(const TranspositionTable *table, Bits mine, Bits theirs) {
    size_t index = hash_state(&(State){.mine = mine, .theirs = theirs}) & table->mask;
    return &table->buckets[index < table->used ? index : index & table->mask >> 1];
}

/* Probes the bucket. The proof is unknown unless an entry holds for `stones` stones to place. */
Verdict tt_find(ProofBucket *bucket, Bits mine, Bits theirs, int stones);

void tt_store(ProofBucket *bucket, Bits mine, Bits theirs, Verdict verdict, uint64_t nodes);

#endif
