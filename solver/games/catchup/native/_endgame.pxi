cdef int MAX_GUIDE_SAMPLES = 10_000


cdef class Endgame:
    cdef Board board
    cdef c.CEndgame *shared
    cdef c.Prover *provers
    cdef Net guide
    cdef readonly int threads

    def __cinit__(
        self, Board board not None, int threads, size_t size, Net guide=None, int per_node=1
    ):
        check_range(per_node, 1, 1000)
        check_range(threads, 1, c.MAX_THREADS)
        self.board, self.threads = board, threads
        self.shared = <c.CEndgame *>reserve(sizeof(c.CEndgame))
        self.provers = <c.Prover *>reserve(threads * sizeof(c.Prover))
        self.shared.board, self.shared.rings = &board.board, board.rings()
        self.shared.nodes_per_budget_node = per_node
        if guide is not None:
            check_board(guide.board, board)
            self.guide, self.shared.guide = guide, guide.net
        size -= min(size - size // 8, threads * sizeof(c.Prover))
        if not c.tt_init(&self.shared.table, size):
            raise MemoryError
        for thread in range(threads):
            self.provers[thread].endgame = self.shared

    def __dealloc__(self):
        if self.shared:
            c.tt_free(&self.shared.table)
        c.pages_release(self.shared, sizeof(c.CEndgame))
        c.pages_release(self.provers, self.threads * sizeof(c.Prover))

    def clear(self):
        c.tt_clear(&self.shared.table)
        for thread in range(self.threads):
            c.prover_clear(&self.provers[thread])

    @property
    def nodes(self):
        return sum([self.provers[thread].counter.nodes for thread in range(self.threads)])

    def grow(self, size_t expected, size_t at_most):
        cdef c.TranspositionTable *table = &self.shared.table
        cdef size_t wanted = expected
        for thread in range(self.threads):
            wanted += self.provers[thread].stored
        if table.used < wanted:
            with nogil:
                c.tt_grow(table, min(wanted - table.used, at_most))
        return table.used < min(wanted, table.capacity)

    def solve(
        self, int thread, tuple state not None, hint, Step step not None,
        uint64_t nodes, bint is_parallel
    ):
        check_range(thread, 0, self.threads - 1)
        cdef State root = self.board.state(state)
        cdef Bits first = self.board.turn(&root, hint) if hint else 0
        cdef c.Effort effort = c.Effort(&step.budget, nodes, is_parallel)
        cdef c.Solution solution
        with nogil:
            solution = c.prover_solve(&self.provers[thread], root, first, effort)
        turn, zone = to_int(solution.winning_turn), to_int(solution.zone)
        return solution.proof, turn, solution.turns_refuted, zone

    def guide_samples(
        self, tuple state not None, Net model not None, Step step not None, nodes, seed
    ):
        if self.guide is None:
            raise ValueError("only a guided search gives samples")
        check_board(model.board, self.board)
        cdef State root = self.board.state(state)
        cdef c.Effort effort = c.Effort(&step.budget, nodes, False)
        cdef bytearray samples = bytearray(MAX_GUIDE_SAMPLES * sizeof(c.Sample))
        cdef c.GuideSampler sampler
        sampler.guide, sampler.model = self.guide.net, model.net
        sampler.random = c.random_seeded(seed, 0)
        sampler.samples = <c.Sample *><char *>samples
        sampler.length, sampler.capacity = 0, MAX_GUIDE_SAMPLES
        self.provers.sampler = &sampler
        with nogil:
            c.prover_solve(self.provers, root, 0, effort)
        self.provers.sampler = NULL
        return bytes(samples[:sampler.length * sizeof(c.Sample)])

    def count_winning_turns(self, tuple state not None, int enough, Step step not None, nodes):
        cdef State root = self.board.state(state, 0)
        cdef c.Effort effort = c.Effort(&step.budget, nodes, False)
        with nogil:
            enough = c.count_winning_turns(self.provers, root, enough, effort)
        return None if enough < 0 else enough
