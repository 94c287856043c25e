cdef enum:
    RULE_COUNT = 3


cdef void *allot(dict arrays, str name, size_t words) except NULL:
    cdef bytearray array = bytearray(4 * words)
    arrays[name] = array
    return <char *>array


cdef class Encoder:
    cdef list boards
    cdef c.Atlas atlases[c.LARGEST_SIZE + 1][RULE_COUNT]

    def __cinit__(self):
        cdef Board board
        self.boards = []
        for size in range(2, c.LARGEST_SIZE + 1):
            for rules in range(RULE_COUNT):
                board = Board(size, rules)
                self.boards.append(board)
                c.atlas_init(&self.atlases[size][rules], &board.board, board.rings())

    def encode(self, bytes data not None):
        cdef int length = len(data) // sizeof(c.Sample)
        cdef size_t nodes = 0, cells = 0
        cdef c.Batch batch
        check_range(length, 1, 1 << 16)
        cdef const c.Sample *samples = <const c.Sample *><const char *>data
        cdef c.Graph *graphs = <c.Graph *>malloc(length * sizeof(c.Graph))
        cdef const c.Atlas **atlases = <const c.Atlas **>malloc(length * sizeof(c.Atlas *))
        try:
            if not graphs or not atlases:
                raise MemoryError
            for i in range(length):
                check_range(samples[i].size, 2, c.LARGEST_SIZE)
                check_range(samples[i].rules, 0, c.RULES_LEAD)
                atlases[i] = &self.atlases[samples[i].size][samples[i].rules]
                if not c.sample_graph(&graphs[i], atlases[i], &samples[i]):
                    raise ValueError("a sample is no open position")
                cells += graphs[i].first[1]
                nodes += graphs[i].first[<int>c.NODE_KINDS]
            arrays = {}
            batch.overall = <float *>allot(arrays, "overall", length * c.C_FEATURES)
            batch.first_node = <int32_t *>allot(arrays, "first_node", length * c.NODE_KINDS + 1)
            batch.features = <float *>allot(arrays, "features", nodes * c.C_FEATURES)
            batch.ring_shape = <int32_t *>allot(arrays, "ring_shape", cells)
            batch.policy = <float *>allot(arrays, "policy", cells)
            batch.ends_largest = <float *>allot(arrays, "ends_largest", 2 * nodes)
            batch.first_link = <int32_t *>allot(arrays, "first_link", nodes + 1)
            batch.links = <int32_t *>allot(arrays, "links", cells * c.MAX_LINKS_A_CELL)
            c.batch_write(&batch, atlases, graphs, samples, length)
            return arrays
        finally:
            free(graphs)
            free(atlases)
