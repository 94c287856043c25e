"""Complexity's C, checked and wrapped. A list of orders is bytes, coded as in rules.h."""

from cpython.array cimport array
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from solver.core._control cimport Budget, Control, budget_start


cdef extern from "complexity/rules/rules.h" nogil:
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
        int turns, window

    ctypedef struct CRules "Rules":
        Options options
        Tanks start

    ctypedef struct Lists:
        int length, closed
        Tanks start
        uint8_t orders[2][LONGEST_LIST]

    ctypedef struct StepEvents:
        Tanks moved
        unsigned turned, shots

    int tanks_left(uint8_t outcome, int side)
    void rules_init(CRules *rules, Options options, const uint8_t *start, unsigned walls)
    StepEvents trace_step(
        const CRules *rules, Tanks *tanks, uint8_t white, uint8_t black, unsigned idle
    )
    void close_steps(const CRules *rules, Lists *lists)
    int turns_left(const CRules *rules, const Lists *lists)
    uint8_t outcome_of(const Tanks *tanks)
    uint8_t replay(const CRules *rules, const Lists *lists)


cdef extern from "complexity/matrix/score.h" nogil:
    enum:
        ONE
        WIN

cdef extern from "complexity/replay/replays.h" nogil:
    enum:
        OUTCOMES
        SLOT_ROOM

    ctypedef struct OutcomeLabels:
        uint8_t of[16]

    const OutcomeLabels PLAIN_OUTCOMES
    int slot_count(const Lists *lists)
    bint is_canonical_slot(const Lists *lists, int side, int slot)
    void replay_matrix_line(
        const CRules *rules, const Lists *lists, int side, int slot, const OutcomeLabels *labels,
        uint8_t *line,
    )
    void replay_matrix(const CRules *rules, const Lists *lists, uint8_t *matrix)
    int count_upsetting_moves(const CRules *rules, const Lists *lists, int side)
    bint replay_totals(
        const CRules *rules, const Lists *lists, const OutcomeLabels *labels,
        int32_t totals[2][SLOT_ROOM],
    )


cdef extern from "complexity/search/opponent_model.h" nogil:
    bint one_turn_strategy(
        const CRules *rules, const Lists *lists, const OutcomeLabels *payoffs, int side,
        double *odds,
    )


cdef OutcomeLabels checked_payoffs(bytes payoffs) except *:
    cdef OutcomeLabels labels = PLAIN_OUTCOMES
    if len(payoffs) != OUTCOMES or max(payoffs) > WIN:
        raise ValueError("not a payoff for each outcome")
    memcpy(labels.of, <const char *>payoffs, OUTCOMES)
    return labels


cdef int checked_index(int index, int count) except -1:
    if not 0 <= index < count:
        raise ValueError("no such side, slot or thread")
    return index


cdef double checked_share(double share) except -1:
    if not 0 <= share <= 1:
        raise ValueError("a share lies from 0 to 1")
    return share


cdef int open_slot(const Lists *lists, int slot) except -1:
    """Python counts places from the start of the list, and C from the first open one."""
    return checked_index(slot - ORDERS * lists.closed, slot_count(lists))


cdef dict by_move(const Lists *lists, int side, const double *values):
    """The value of each distinct move, by Python's slot."""
    cdef int slot, first = ORDERS * lists.closed
    return {
        first + slot: values[slot]
        for slot in range(slot_count(lists)) if is_canonical_slot(lists, side, slot)
    }


cdef dict played(dict odds):
    return {slot: each for slot, each in odds.items() if each}


cdef Lists checked_lists(const CRules *rules, tuple orders, int turns_to_play) except *:
    cdef int longest = rules.options.turns - turns_to_play
    cdef bytes white = orders[0], black = orders[1]
    cdef Lists lists
    memset(&lists, 0, sizeof(lists))
    if not len(white) == len(black) <= longest or max(white + black, default=0) >= ORDERS:
        raise ValueError("not a pair of lists for this game")
    lists.length, lists.start = len(white), rules.start
    memcpy(lists.orders[0], <const char *>white, lists.length)
    memcpy(lists.orders[1], <const char *>black, lists.length)
    return lists


cdef class Rules:
    cdef CRules rules
    cdef bytes start

    def __cinit__(
        self, bytes start not None, unsigned walls, int turns, int window, *,
        bint pivot, bint follow, bint head_on_harms, bint mutual_draws,
    ):
        if len(start) != TANKS or max(start) >= CELLS * WAYS or not 1 <= turns <= LONGEST_LIST:
            raise ValueError("no such rules")
        if window < 1:
            raise ValueError("no such window")
        self.start = start
        cdef Options options = Options(pivot, follow, head_on_harms, mutual_draws, turns, window)
        rules_init(&self.rules, options, start, walls)

    def tanks_left(self, tuple orders):
        cdef Lists lists = checked_lists(&self.rules, orders, 0)
        cdef uint8_t outcome = replay(&self.rules, &lists)
        return tanks_left(outcome, 0), tanks_left(outcome, 1)

    def trace(self, tuple orders):
        length = max(map(len, orders))
        padded = tuple(each.ljust(length, b"\0") for each in orders)
        cdef Lists lists = checked_lists(&self.rules, padded, 0)
        cdef Tanks tanks = self.rules.start
        cdef StepEvents events
        cdef int step, side, tank, order
        ways = [code % WAYS for code in self.start]
        steps = []
        for step in range(lists.length):
            idle = (step >= len(orders[0])) | (step >= len(orders[1])) << 1
            events = trace_step(
                &self.rules, &tanks, lists.orders[0][step], lists.orders[1][step], idle
            )
            for side in range(2):
                order = lists.orders[side][step]
                if events.turned >> side & 1:
                    ways[2 * side + order // WAYS] = order % WAYS
            moved = [
                None if events.moved.at[tank] == DESTROYED
                else events.moved.at[tank] % CELLS * WAYS + ways[tank]
                for tank in range(TANKS)
            ]
            shots = [divmod(bit, TANKS) for bit in range(TANKS * TANKS) if events.shots >> bit & 1]
            steps.append((moved, shots))
            if not (tanks_left(outcome_of(&tanks), 0) and tanks_left(outcome_of(&tanks), 1)):
                break
        return steps

    cdef Lists open_lists(self, tuple orders) except *:
        cdef Lists lists = checked_lists(&self.rules, orders, 1)
        close_steps(&self.rules, &lists)
        return lists

    def line(self, tuple orders, int side, int slot):
        cdef Lists lists = self.open_lists(orders)
        cdef uint8_t line[SLOT_ROOM]
        side, slot = checked_index(side, 2), open_slot(&lists, slot)
        replay_matrix_line(&self.rules, &lists, side, slot, &PLAIN_OUTCOMES, line)
        return bytes(line[:slot_count(&lists)])

    def matrix(self, tuple orders):
        cdef Lists lists = self.open_lists(orders)
        matrix = bytearray(slot_count(&lists) * slot_count(&lists))
        replay_matrix(&self.rules, &lists, matrix)
        return matrix

    def upsetting_moves(self, tuple orders, int side):
        cdef Lists lists = self.open_lists(orders)
        return count_upsetting_moves(&self.rules, &lists, checked_index(side, 2))

    def mean_scores(self, tuple orders, bytes payoffs not None):
        cdef Lists lists = self.open_lists(orders)
        cdef OutcomeLabels labels = checked_payoffs(payoffs)
        cdef int32_t totals[2][SLOT_ROOM]
        cdef double means[SLOT_ROOM]
        cdef int side, slot, slots = slot_count(&lists)
        cdef double scale = WIN * (slots - lists.length)
        if not replay_totals(&self.rules, &lists, &labels, totals):
            raise MemoryError
        both = []
        for side in range(2):
            for slot in range(slots):
                means[slot] = totals[side][slot] / scale
            both.append(by_move(&lists, side, means))
        return both

    def one_turn_strategy(self, tuple orders, bytes payoffs not None, int side):
        cdef Lists lists = self.open_lists(orders)
        cdef OutcomeLabels labels = checked_payoffs(payoffs)
        cdef double odds[SLOT_ROOM]
        if not one_turn_strategy(&self.rules, &lists, &labels, checked_index(side, 2), odds):
            raise MemoryError
        return played(by_move(&lists, side, odds))


include "_horizon.pxi"
include "_value.pxi"
include "_tree.pxi"
