cdef c.NetShape checked_shape(tuple shape) except *:
    cdef c.NetShape checked = c.NetShape(shape[0], shape[1], shape[2])
    check_range(checked.rounds, 0, c.C_MAX_ROUNDS)
    check_range(checked.width, c.BLOCK, c.MAX_WIDTH)
    check_range(checked.context, c.BLOCK, c.MAX_WIDTH)
    if checked.width % c.BLOCK or checked.context % c.BLOCK:
        raise ValueError("there is no kernel for this shape")
    return checked


def parameter_count(shape, bint is_format1=False):
    cdef c.NetShape checked = checked_shape(tuple(shape))
    if is_format1:
        return c.format1_parameter_count(checked.rounds)
    return c.layout_of(checked).parameters


def layout(shape):
    return c.layout_of(checked_shape(tuple(shape)))


cdef class Net:
    cdef Board board
    cdef c.CNet *net

    def __cinit__(
        self, Board board not None, shape, const int16_t[::1] parameters not None, bint is_format1
    ):
        phases, rest = divmod(parameters.shape[0], parameter_count(shape, is_format1))
        if rest or not 1 <= phases <= (1 if is_format1 else c.MAX_PHASES):
            raise ValueError("the wrong number of parameters")
        self.board = board
        self.net = <c.CNet *>reserve(sizeof(c.CNet))
        cdef c.NetShape checked = checked_shape(tuple(shape))
        cdef const c.Rings *rings = board.rings()
        if is_format1:
            c.net_init_format1(self.net, &board.board, rings, checked.rounds, &parameters[0])
        else:
            c.net_init(self.net, &board.board, rings, checked, phases, &parameters[0])

    def __dealloc__(self):
        c.pages_release(self.net, sizeof(c.CNet))

    def evaluate(self, tuple state not None, bint placed=False, bint grew=False):
        cdef State asked = self.board.state(state)
        cdef c.Evaluation found
        asked.placed, asked.grew = placed, grew
        c.net_evaluate(self.net, &asked, 1, &found)
        priors = [0.0] * c.SLOTS
        for index in range(found.moves):
            priors[c.move_of_ranked(found.ranked[index])] = c.score_of_ranked(found.ranked[index])
        return found.value, priors[:self.board.board.cells], priors[c.SLOTS - 1], found.margin
