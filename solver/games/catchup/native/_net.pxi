MAX_ROUNDS = c.C_MAX_ROUNDS


def parameter_count(int rounds):
    check_range(rounds, 0, c.C_MAX_ROUNDS)
    return c.net_parameter_count(rounds)


cdef class Net:
    cdef Board board
    cdef c.CNet *net

    def __cinit__(self, Board board not None, int rounds, const int16_t[::1] parameters not None):
        if parameters.shape[0] != parameter_count(rounds):
            raise ValueError("the wrong number of parameters")
        self.board = board
        self.net = <c.CNet *>reserve(sizeof(c.CNet))
        c.net_init(self.net, &board.board, board.rings(), rounds, &parameters[0])

    def __dealloc__(self):
        c.pages_release(self.net, sizeof(c.CNet))

    def evaluate(self, tuple state not None, bint placed=False, bint grew=False):
        cdef State judged = self.board.state(state)
        cdef float priors[c.SLOTS]
        judged.placed, judged.grew = placed, grew
        value = self.net.evaluator.evaluate(&self.net.evaluator, &judged, priors)
        cells = [priors[cell] for cell in range(self.board.board.cells)]
        return value, cells, priors[c.SLOTS - 1]
