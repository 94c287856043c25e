"""The plain solver of csrc/catchup/verify. `_checker.pyi` says what each call means."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free


cdef extern from "catchup/verify/checker.h" nogil:
    """
    static Cells cells_of(uint64_t low, uint64_t high) { return (Cells)high << 64 | low; }
    """
    ctypedef unsigned long long Cells  # Really 128 bits, so Cython must never convert one.

    enum:
        CHECKER_CELLS

    ctypedef enum CheckerRules:
        CHECKER_STANDARD
        CHECKER_CLASSIC
        CHECKER_LEAD

    ctypedef struct CheckerPosition:
        Cells mine, theirs
        uint8_t stones_left, score_before

    ctypedef struct CChecker "Checker":
        CheckerRules rules
        Cells board
        Cells neighbours[CHECKER_CELLS]
        int64_t nodes_left

    Cells cells_of(uint64_t low, uint64_t high)
    int checker_solve(CChecker *checker, CheckerPosition position)

_RULES = {"standard": CHECKER_STANDARD, "classic": CHECKER_CLASSIC, "lead": CHECKER_LEAD}


cdef Cells to_cells(cells) except? 0:
    return cells_of(cells & 0xFFFFFFFFFFFFFFFF, cells >> 64)


cdef class Checker:
    cdef CChecker *checker
    cdef object board

    def __cinit__(self, str rules, list neighbours not None):
        count = len(neighbours)
        if count > CHECKER_CELLS or count % 2 == 0:
            raise ValueError("there is no such board")
        self.checker = <CChecker *>calloc(1, sizeof(CChecker))
        if not self.checker:
            raise MemoryError
        self.board = int("1" * count, 2)
        self.checker.rules, self.checker.board = _RULES[rules], to_cells(self.board)
        for cell, around in enumerate(neighbours):
            self.checker.neighbours[cell] = to_cells(around)

    def __dealloc__(self):
        free(self.checker)

    def solve(self, mine, theirs, int stones, int64_t nodes):
        if mine & theirs or (mine | theirs) & ~self.board or not 1 <= stones <= 3:
            raise ValueError("there is no such position")
        cdef CheckerPosition position = CheckerPosition(to_cells(mine), to_cells(theirs), stones, 0)
        cdef int result
        self.checker.nodes_left = nodes
        with nogil:
            result = checker_solve(self.checker, position)
        return result
