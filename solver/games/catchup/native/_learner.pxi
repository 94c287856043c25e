cdef void *allocate(dict arrays, str name, size_t words) except NULL:
    cdef bytearray array = bytearray(4 * words)
    arrays[name] = array
    return <char *>array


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
        cdef int length = self.count_samples(samples)
        cdef size_t nodes = length * c.SLOTS, graph_bytes = length * sizeof(c.Graph)
        cdef c.Batch batch
        arrays = {}
        batch.overall = <float *>allocate(arrays, "overall", length * c.C_FEATURES)
        batch.labels = <c.Labelling *>allocate(arrays, "labels", length * sizeof(c.Labelling) // 4)
        batch.first_node = <int32_t *>allocate(arrays, "first_node", length * c.NODE_KINDS + 1)
        batch.features = <float *>allocate(arrays, "features", nodes * c.C_FEATURES)
        batch.ring_shape = <int32_t *>allocate(arrays, "ring_shape", nodes)
        batch.policy = <float *>allocate(arrays, "policy", nodes)
        batch.ends_largest = <float *>allocate(arrays, "ends_largest", 2 * nodes)
        batch.first_link = <int32_t *>allocate(arrays, "first_link", nodes + 1)
        batch.links = <int32_t *>allocate(arrays, "links", nodes * c.MAX_LINKS_PER_CELL)
        cdef c.Graph *graphs = <c.Graph *>reserve(graph_bytes)
        c.batch_write(&batch, self.atlases, <const c.Sample *><const char *>samples, length, graphs)
        c.pages_release(graphs, graph_bytes)
        return arrays

    def measure(self, shape, float[::1] parameters not None, bytes samples not None):
        return c.learner_measure(self.learner, self.fit_input(shape, parameters, samples))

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
