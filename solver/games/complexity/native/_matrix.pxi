cdef extern from "complexity/matrix/matrix.h" nogil:
    ctypedef struct Matrix:
        int moves[2]
        const float *payoffs

    ctypedef struct Solution:
        double *strategy[2]
        double lower, upper

    ctypedef struct Effort:
        double gap
        int iterations
        bint polish

    bint matrix_solve(const Matrix *matrix, Effort effort, Solution *solution)


def solve_matrix(rows, double gap, int iterations, bint polish):
    cdef array payoffs = array("f", [payoff for row in rows for payoff in row])
    if not payoffs or len(payoffs) > 1 << 24 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("not a matrix")
    if not all(0 <= payoff <= 1 for payoff in payoffs):
        raise ValueError("payoffs lie from 0 to 1")
    cdef array white = array("d", [0] * len(rows)), black = array("d", [0] * len(rows[0]))
    cdef Matrix matrix
    cdef Solution solution
    matrix.moves[0], matrix.moves[1] = len(white), len(black)
    matrix.payoffs = payoffs.data.as_floats
    solution.strategy[0], solution.strategy[1] = white.data.as_doubles, black.data.as_doubles
    if not matrix_solve(&matrix, Effort(gap, iterations, polish), &solution):
        raise MemoryError
    return list(white), list(black), solution.lower, solution.upper
