"""Catchup's C, checked and wrapped. `_native.pyi` says what each call means."""

from libc.stdint cimport int16_t, uint64_t
from libc.stdlib cimport calloc, free

from solver.core._control cimport Budget, Control, budget_start
from solver.games.catchup.native cimport _declarations as c
from solver.games.catchup.native._declarations cimport Bits, State

WON = c.C_WON
ESTIMATE_PER_LOGIT = c.C_ESTIMATE_PER_LOGIT


cdef object to_int(Bits cells):
    return int(c.high_word(cells)) << 64 | int(c.low_word(cells))


cdef void *reserve(size_t size) except NULL:
    cdef void *pages = c.pages_reserve(size)
    if not pages:
        raise MemoryError
    return pages


cdef int check_range(int value, int low, int high) except -1:
    if not low <= value <= high:
        raise ValueError(f"{value} is not within {low} to {high}")
    return 0


cdef class Step:
    cdef Budget budget
    cdef Control control

    def __cinit__(self, Control control not None, double seconds, uint64_t nodes):
        self.control = control
        budget_start(&self.budget, &control.state, seconds, nodes)


cdef class Board:
    cdef c.CBoard board
    cdef c.Rings *made_rings
    cdef object full

    def __cinit__(self, int size, int rules):
        check_range(size, 2, c.LARGEST_SIZE)
        check_range(rules, 0, c.RULES_LEAD)
        c.board_init(&self.board, size, <c.Rules>rules)
        self.full = to_int(self.board.full)

    def __dealloc__(self):
        c.pages_release(self.made_rings, sizeof(c.Rings))

    cdef const c.Rings *rings(self) except NULL:
        if not self.made_rings:
            self.made_rings = <c.Rings *>reserve(sizeof(c.Rings))
            c.rings_init(self.made_rings, &self.board)
        return self.made_rings

    cdef Bits cells(self, cells) except? 0:
        if not 0 <= cells <= self.full:
            raise ValueError("cells off the board")
        return c.from_words(cells & 0xFFFFFFFFFFFFFFFF, cells >> 64)

    cdef State state(self, tuple state, int fewest_stones=1) except *:
        cdef Bits mine = self.cells(state[0]), theirs = self.cells(state[1])
        cdef int empties = self.board.cells - c.count(mine | theirs)
        if c.count(mine & theirs):
            raise ValueError("a cell holds two stones")
        check_range(state[2], 1 if empties else fewest_stones, min(3, empties))
        return c.state_at_turn_start(&self.board, mine, theirs, state[2])

    cdef Bits turn(self, const State *state, stones) except 0:
        cdef Bits cells = self.cells(stones)
        if c.count(cells & ~c.empty_cells(&self.board, state)):
            raise ValueError("a cell is occupied")
        check_range(c.count(cells), 1, state.left)
        return cells

    def reading_order(self):
        return list(self.board.reading_order[:self.board.cells])

    def groups(self, stones):
        cdef Bits groups[c.SLOTS]
        cdef int i, length = c.list_groups(&self.board, self.cells(stones), groups)
        return [to_int(groups[i]) for i in range(length)]

    def group_sizes(self, stones):
        cdef Bits groups[c.SLOTS]
        cdef int i, length = c.list_groups(&self.board, self.cells(stones), groups)
        return [c.count(groups[i]) for i in range(length)]

    def largest_groups(self, stones):
        return to_int(c.largest_groups(&self.board, self.cells(stones)))

    def stones_after(self, tuple state not None, stones):
        cdef State before = self.state(state)
        cdef State after = c.play_turn(&self.board, before, self.turn(&before, stones))
        return min(after.left, c.count(c.empty_cells(&self.board, &after)))

    def symmetries(self, tuple state not None):
        cdef Bits mine = self.cells(state[0]), theirs = self.cells(state[1])
        cdef unsigned kept = c.symmetries_of(&self.board, mine, theirs)
        return [symmetry for symmetry in range(1, c.SYMMETRIES) if kept >> symmetry & 1]

    def canonical(self, tuple state not None):
        cdef Bits mine = self.cells(state[0]), theirs = self.cells(state[1])
        cdef c.Canonical least = c.canonical(&self.board, mine, theirs)
        image = to_int(least.mine), to_int(least.theirs), state[2]
        return image, c.inverse_symmetry(least.symmetry)

    def mirrored(self, int symmetry, cells):
        check_range(symmetry, 0, c.SYMMETRIES - 1)
        return to_int(c.apply_symmetry(&self.board, symmetry, self.cells(cells)))

    def decided(self, tuple state not None):
        cdef State known = self.state(state, 0)
        return c.already_decided(&self.board, &known)

    def playouts_won(self, tuple state not None, bint informed, uint64_t games, uint64_t seed):
        cdef c.Playouts playouts = c.playouts_create(
            &self.board, self.rings() if informed else NULL
        )
        cdef State start = self.state(state)
        with nogil:
            games = c.playouts_won(&playouts, start, games, seed)
        return games


cdef int check_board(Board given, Board wanted) except -1:
    if given is not wanted:
        raise ValueError("it was made for another board")
    return 0


include "_endgame.pxi"
include "_net.pxi"
include "_learner.pxi"
include "_forest.pxi"
include "_alphabeta.pxi"
