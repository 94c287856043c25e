cdef class Learner:
    cdef list boards
    cdef c.Atlases *atlases
    cdef c.CLearner *learner

    def __cinit__(self):
        cdef Board board
        self.boards = []
        self.atlases = <c.Atlases *>reserve(sizeof(c.Atlases))
        self.learner = <c.CLearner *>reserve(sizeof(c.CLearner))
        for size in range(2, c.LARGEST_SIZE + 1):
            for rules in range(<int>c.RULES_LEAD + 1):
                board = Board(size, rules)
                self.boards.append(board)
                c.atlas_init(&self.atlases.of[size][rules], &board.board, board.rings())

    def __dealloc__(self):
        c.pages_release(self.atlases, sizeof(c.Atlases))
        c.pages_release(self.learner, sizeof(c.CLearner))

    cdef int count_samples(self, bytes data) except -1:
        cdef int i, length = len(data) // sizeof(c.Sample)
        check_range(length, 1, 1 << 16)
        for i in range(length):
            if not c.sample_is_valid(self.atlases, <const c.Sample *><const char *>data + i):
                raise ValueError("a sample is no open position")
        return length

    cdef c.FitInput fit_input(self, shape, float[::1] parameters, bytes samples) except *:
        if parameters.shape[0] != parameter_count(shape):
            raise ValueError("the wrong number of parameters")
        cdef c.FitInput fit_input
        fit_input.shape, fit_input.parameters = checked_shape(tuple(shape)), &parameters[0]
        fit_input.atlases, fit_input.length = self.atlases, self.count_samples(samples)
        fit_input.samples = <const c.Sample *><const char *>samples
        return fit_input

    def encode(self, bytes samples not None):
        cdef int i, length = self.count_samples(samples)
        cdef bytearray rows = bytearray(length * c.SLOTS * sizeof(c.DenseRow))
        cdef bytearray targets = bytearray(length * c.SLOTS * c.TARGETS_PER_ROW * sizeof(float))
        cdef const c.Sample *each = <const c.Sample *><const char *>samples
        cdef c.DenseRow *row = <c.DenseRow *><char *>rows
        cdef float *target = <float *><char *>targets
        with nogil:
            for i in range(length):
                c.dense_write(
                    self.atlases, each + i, row + i * c.SLOTS,
                    <void *>(target + i * c.SLOTS * c.TARGETS_PER_ROW)
                )
        return c.SLOTS, rows, targets

    def measure(self, shape, float[::1] parameters not None, bytes samples not None):
        return c.learner_measure(self.learner, self.fit_input(shape, parameters, samples), NULL)

    def input_products(self, shape, float[::1] parameters not None, bytes samples not None):
        cdef c.FitInput fit_input = self.fit_input(shape, parameters, samples)
        # No layer has more inputs than a summary, nor fewer outputs than a block.
        cdef bytearray products = bytearray(
            len(parameters) * (c.MAX_SUMMARY // c.BLOCK) * sizeof(float)
        )
        c.learner_measure(self.learner, fit_input, <float *><char *>products)
        return products

    def add_gradient(
        self, shape, float[::1] parameters not None, bytes samples not None, c.Losses weights,
        float[::1] gradient not None
    ):
        cdef c.FitInput fit_input = self.fit_input(shape, parameters, samples)
        if gradient.shape[0] != parameters.shape[0]:
            raise ValueError("the wrong number of slopes")
        cdef float *slopes = &gradient[0]
        with nogil:
            c.learner_add_gradient(self.learner, fit_input, weights, slopes)
