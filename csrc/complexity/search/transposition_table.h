/* The transposition table. Threads share it without locks: a torn record fails its check. */
#ifndef COMPLEXITY_SEARCH_TRANSPOSITION_TABLE_H
#define COMPLEXITY_SEARCH_TRANSPOSITION_TABLE_H

#include <stdatomic.h>

#include "complexity/matrix/score.h"

typedef struct {
    _Atomic uint64_t check, data; /* `check` is the key, xor the generation, xor the data */
} Record;

/* A new record always replaces the old one, so a new `generation` in effect clears the table. */
typedef struct {
    Record *records;
    uint64_t count, generation;
} Table;

static inline Record *record_for(Table table, uint64_t key) {
    return &table.records[(uint64_t)((__uint128_t)key * table.count >> 64)];
}

/* From the lowest bit: two scores of 21 bits, two slots of 10, and `settled`. */
static inline void table_put(Table table, uint64_t key, Bounds bounds, Hint hint) {
    uint64_t data = (uint64_t)bounds.upper[WHITE] | (uint64_t)bounds.upper[BLACK] << 21 |
                    (uint64_t)hint.slot[WHITE] << 42 | (uint64_t)hint.slot[BLACK] << 52 |
                    (uint64_t)bounds.settled << 62;
    Record *record = record_for(table, key);
    atomic_store_explicit(&record->check, key ^ table.generation ^ data, memory_order_relaxed);
    atomic_store_explicit(&record->data, data, memory_order_relaxed);
}

static inline bool table_get(Table table, uint64_t key, Bounds *bounds, Hint *hint) {
    Record *record = record_for(table, key);
    uint64_t data = atomic_load_explicit(&record->data, memory_order_relaxed);
    if ((atomic_load_explicit(&record->check, memory_order_relaxed) ^ data) !=
        (key ^ table.generation))
        return false;
    *bounds = (Bounds){{data & 0x1FFFFF, data >> 21 & 0x1FFFFF}, data >> 62};
    *hint = (Hint){{data >> 42 & 0x3FF, data >> 52 & 0x3FF}};
    return true;
}

#endif
