/* A cache of recent proofs, indexed by the winner's stones alone.
 *
 * A proof depends only on the cells of its zone. The winner often meets different turns with the
 * same replies, and then a proof serves every position whose loser has the same stones there. */
#ifndef CATCHUP_ENDGAME_PATTERNS_H
#define CATCHUP_ENDGAME_PATTERNS_H

#include "catchup/endgame/transposition_table.h"

enum { PATTERN_INDEX_BITS = 11, PATTERNS_PER_LIST = 128 / WORDS };

/* The last bit is no cell. Here it stands for the mover's third stone. */
static const Bits THIRD_STONE = (Bits)1 << NO_CELL;

/* It is empty if `heads` is all zeros. */
typedef struct {
    struct {
        Bits winner; /* with THIRD_STONE if the winner is to move */
        uint32_t added;
    } heads[1 << PATTERN_INDEX_BITS];
    _Alignas(64) struct Pattern {
        Bits zone, stones; /* the loser's stones within the zone */
    } lists[1 << PATTERN_INDEX_BITS][PATTERNS_PER_LIST];
} Patterns;

static inline size_t pattern_list_index(Bits key) {
    return hash_bits(key) >> (64 - PATTERN_INDEX_BITS);
}

/* Looks for a verdict of this `proof` for the mover, who has two or three `stones` to place. */
static inline Verdict find_pattern(const Patterns *patterns, Proof proof, Bits mine, Bits theirs,
                                   int stones) {
    Bits key = proof == PROOF_WIN ? mine | THIRD_STONE : theirs;
    Bits loser = (proof == PROOF_WIN ? theirs : mine) | (stones == 3 ? THIRD_STONE : 0);
    size_t index = pattern_list_index(key);
    uint32_t added = patterns->heads[index].winner == key ? patterns->heads[index].added : 0;
    const struct Pattern *list = patterns->lists[index];
    for (int i = added < PATTERNS_PER_LIST ? (int)added : PATTERNS_PER_LIST; i--;)
        if ((loser & list[i].zone) == list[i].stones) {
            bool depends = list[i].zone & THIRD_STONE;
            return (Verdict){list[i].zone & ~THIRD_STONE, (int8_t)proof,
                             depends == (proof == PROOF_WIN) ? 3 : 2};
        }
    return (Verdict){0};
}

static inline void add_pattern(Patterns *patterns, Bits mine, Bits theirs, Verdict verdict) {
    bool won = verdict.proof == PROOF_WIN, depends = won == (verdict.stones == 3);
    Bits key = won ? mine | THIRD_STONE : theirs, loser = won ? theirs | THIRD_STONE : mine;
    Bits zone = verdict.zone | (depends ? THIRD_STONE : 0);
    size_t index = pattern_list_index(key);
    if (patterns->heads[index].winner != key) {
        patterns->heads[index].winner = key;
        patterns->heads[index].added = 0;
    }
    patterns->lists[index][patterns->heads[index].added++ % PATTERNS_PER_LIST] =
        (struct Pattern){zone, loser & zone};
}

#endif
