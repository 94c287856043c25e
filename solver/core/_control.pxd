from libc.stdint cimport uint64_t


cdef extern from "core/control.h" nogil:
    ctypedef struct SearchControl:
        pass

    ctypedef struct Budget:
        pass

    void control_stop(SearchControl *control)
    bint control_stopped(SearchControl *control)
    uint64_t control_nodes(SearchControl *control)
    void budget_start(Budget *budget, SearchControl *control, double seconds, uint64_t nodes)


cdef class Control:
    cdef SearchControl state
