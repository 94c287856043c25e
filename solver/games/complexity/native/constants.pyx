"""The constants of csrc/complexity that Python needs."""

cdef extern from "complexity/value/value_game.h":
    cpdef enum:
        MAX_DEPTH
        NARROW_WINDOW
        WIN
