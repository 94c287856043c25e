"""The constants of csrc/catchup that Python needs, as they are for boards of one word."""

cdef extern from "catchup/mcts/tree.h":
    cpdef enum:
        MAX_THREADS

cdef extern from "catchup/nn/net.h":
    pass

cdef extern from "catchup/fit/learner.h":
    cpdef enum:
        LARGEST_SIZE
        RULES_STANDARD
        RULES_CLASSIC
        RULES_LEAD
        FEATURES
        NODE_KINDS
        ONE
        MAX_ACTIVATION
        MAX_ACTIVATION_WEIGHT
        MAX_OTHER_WEIGHT
        PARAMETER_ONE
        NEIGHBOUR_SHIFT
        CELL_TOTAL_SHIFT
        GROUP_TOTAL_SHIFT
        MAX_PHASES
        BOARD_PARTS
        FIRST_PHASED_PART
        PHASED_PARTS
        SAMPLE_MOVES
        EASE_ONE

    const float C_SAFE_SUM "SAFE_SUM"
    const float C_PENALTY "PENALTY"

SAFE_SUM, PENALTY = C_SAFE_SUM, C_PENALTY
