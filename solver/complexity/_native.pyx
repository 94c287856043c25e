"""Complexity's C, checked and wrapped. A list of orders is bytes, coded as in rules.h."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy


cdef extern from "complexity/rules.h" nogil:
    enum:
        CELLS
        WAYS
        TANKS
        ORDERS
        LONGEST_LIST
        DESTROYED

    ctypedef struct Tanks:
        uint8_t at[TANKS]

    ctypedef struct Options:
        bint pivot, follow, head_on_harms, mutual_draws
        int turns

    ctypedef struct CRules "Rules":
        Options options
        Tanks start

    ctypedef struct Lists:
        int length
        uint8_t orders[2][LONGEST_LIST]

    int tanks_left(uint8_t outcome, int side)
    void rules_init(CRules *rules, Options options, const uint8_t *start, unsigned walls)
    unsigned play_step(const CRules *rules, Tanks *tanks, uint8_t white, uint8_t black)
    uint8_t outcome_of(const Tanks *tanks)
    uint8_t replay(const CRules *rules, const Lists *lists)


cdef Lists checked_lists(tuple orders, int longest) except *:
    cdef bytes white = orders[0], black = orders[1]
    cdef Lists lists
    if not len(white) == len(black) <= longest or max(white + black, default=0) >= ORDERS:
        raise ValueError("not a pair of lists for this game")
    lists.length = len(white)
    memcpy(lists.orders[0], <const char *>white, lists.length)
    memcpy(lists.orders[1], <const char *>black, lists.length)
    return lists


cdef class Rules:
    cdef CRules rules
    cdef bytes start

    def __cinit__(
        self, bytes start not None, unsigned walls, int turns, *,
        bint pivot, bint follow, bint head_on_harms, bint mutual_draws,
    ):
        if len(start) != TANKS or max(start) >= CELLS * WAYS or not 1 <= turns <= LONGEST_LIST:
            raise ValueError("no such rules")
        self.start = start
        cdef Options options = Options(pivot, follow, head_on_harms, mutual_draws, turns)
        rules_init(&self.rules, options, start, walls)

    def tanks_left(self, tuple orders):
        cdef Lists lists = checked_lists(orders, self.rules.options.turns)
        cdef uint8_t outcome = replay(&self.rules, &lists)
        return tanks_left(outcome, 0), tanks_left(outcome, 1)

    def trace(self, tuple orders):
        cdef Lists lists = checked_lists(orders, self.rules.options.turns)
        cdef Tanks tanks = self.rules.start
        cdef int step, side, tank, order
        ways = [code % WAYS for code in self.start]
        steps = []
        for step in range(lists.length):
            turned = play_step(&self.rules, &tanks, lists.orders[0][step], lists.orders[1][step])
            for side in range(2):
                order = lists.orders[side][step]
                if turned >> side & 1:
                    ways[2 * side + order // WAYS] = order % WAYS
            steps.append([
                None if tanks.at[tank] == DESTROYED else tanks.at[tank] % CELLS * WAYS + ways[tank]
                for tank in range(TANKS)
            ])
            if not (tanks_left(outcome_of(&tanks), 0) and tanks_left(outcome_of(&tanks), 1)):
                break
        return steps
