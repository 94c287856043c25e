"""Catchup's C, checked and wrapped. A set of cells is an int, in the bit layout of board.h."""

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "catchup/state.h" nogil:
    ctypedef unsigned long long Bits  # Really 64 or 128 bits; never converted by Cython.

    enum:
        LARGEST_SIZE
        SLOTS

    ctypedef enum Rules:
        RULES_LEAD

    ctypedef struct CBoard "Board":
        int cells
        Bits full
        uint8_t reading_order[SLOTS]

    ctypedef struct State:
        uint8_t left

    Bits from_words(uint64_t low, uint64_t high)
    uint64_t low_word(Bits cells)
    uint64_t high_word(Bits cells)
    int count(Bits cells)
    void board_init(CBoard *board, int size, Rules rules)
    int group_sizes(const CBoard *board, Bits stones, uint8_t *sizes)
    Bits empty_cells(const CBoard *board, const State *state)
    State state_at_turn_start(const CBoard *board, Bits mine, Bits theirs, int stones)
    State play_turn(const CBoard *board, State state, Bits stones)


cdef object to_int(Bits cells):
    return int(high_word(cells)) << 64 | int(low_word(cells))


cdef class Board:
    cdef CBoard board
    cdef object full

    def __cinit__(self, int size, int rules):
        if not (2 <= size <= LARGEST_SIZE and 0 <= rules <= RULES_LEAD):
            raise ValueError("no such board")
        board_init(&self.board, size, <Rules>rules)
        self.full = to_int(self.board.full)

    cdef Bits cells(self, cells) except? 0:
        if not 0 <= cells <= self.full:
            raise ValueError("cells off the board")
        return from_words(cells & 0xFFFFFFFFFFFFFFFF, cells >> 64)

    cdef State state(self, tuple state) except *:
        cdef Bits mine = self.cells(state[0]), theirs = self.cells(state[1])
        cdef int stones = state[2]
        if mine & theirs or not 1 <= stones <= min(3, self.board.cells - count(mine | theirs)):
            raise ValueError("not a position with a turn to play")
        return state_at_turn_start(&self.board, mine, theirs, stones)

    cdef Bits turn(self, const State *state, stones) except 0:
        cdef Bits cells = self.cells(stones)
        if cells & ~empty_cells(&self.board, state) or not 1 <= count(cells) <= state.left:
            raise ValueError("not a legal turn")
        return cells

    def reading_order(self):
        return list(self.board.reading_order[:self.board.cells])

    def group_sizes(self, stones):
        cdef uint8_t sizes[SLOTS]
        return list(sizes[:group_sizes(&self.board, self.cells(stones), sizes)])

    def stones_after(self, tuple state, stones):
        cdef State before = self.state(state)
        cdef State after = play_turn(&self.board, before, self.turn(&before, stones))
        return min(after.left, count(empty_cells(&self.board, &after)))
