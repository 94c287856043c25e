cdef tuple to_tuple(c.Tally tally):
    return tally.visits, tally.wins, tally.margins, tally.proof


cdef class Forest:
    cdef Board board
    cdef Endgame endgame
    cdef Net net
    cdef c.Playouts playouts
    cdef c.Tree *trees
    cdef int count
    cdef readonly int threads

    def __cinit__(
        self, Board board not None, int threads, size_t size, bint informed, Net net,
        dict values
    ):
        cdef c.SearchParams params = values
        check_range(threads, 1, c.MAX_THREADS)
        self.board, self.net = board, net
        self.playouts = c.playouts_create(&board.board, board.rings() if informed else NULL)
        cdef c.Evaluator *playouts = &self.playouts.evaluator
        cdef c.CNet *guide = NULL
        self.threads = self.count = threads
        if net is not None:
            check_board(net.board, board)
            guide = net.net
            self.count = 1
        self.trees = <c.Tree *>reserve(self.count * sizeof(c.Tree))
        size //= self.count
        for index in range(self.count):
            if not c.tree_init(
                &self.trees[index], &board.board, playouts, guide, params, threads // self.count,
                size
            ):
                raise MemoryError

    def __dealloc__(self):
        for index in range(self.count if self.trees else 0):
            c.tree_free(&self.trees[index])
        c.pages_release(self.trees, self.count * sizeof(c.Tree))

    def reset(self, uint64_t seed):
        for index in range(self.count):
            c.tree_reset(&self.trees[index], c.random_seeded(seed, index))

    def prove_with(self, Endgame endgame):
        if endgame is not None:
            check_board(endgame.board, self.board)
        self.endgame = endgame

    def ignore_proofs(self):
        for index in range(self.count):
            self.trees[index].proofless = True

    def anchor(self, tuple state not None, bint broad=False):
        cdef State anchor = self.board.state(state)
        for index in range(self.count):
            self.trees[index].table.anchor = anchor
            self.trees[index].broad = broad

    def search(self, int thread, tuple state not None, Step step not None):
        check_range(thread, 0, self.threads - 1)
        cdef State root = self.board.state(state)
        cdef c.Walker walker = c.Walker(&self.trees[thread % self.count], NULL, &step.budget)
        if self.endgame is not None and thread < self.endgame.threads:
            walker.prover = &self.endgame.provers[thread]
        cdef int proof
        with nogil:
            proof = c.tree_search(&walker, root)
        return proof

    def self_play(self, Endgame endgame not None, uint64_t cheap, uint64_t full, double share):
        check_board(endgame.board, self.board)
        cdef c.SelfPlayEffort effort = c.SelfPlayEffort(cheap, full or 1, share)
        cdef c.Sample samples[c.MAX_SAMPLES]
        cdef int length
        with nogil:
            length = c.self_play(self.trees, endgame.provers, effort, samples)
        return (<char *>samples)[:length * sizeof(c.Sample)]

    def pool(self):
        with nogil:
            c.trees_pool(self.trees, self.count)

    def tally(self, tuple state not None):
        return to_tuple(c.read_tally(self.trees, self.count, self.board.state(state, 0)))

    def merit(self, tally, double most_visits):
        return c.c_merit(self.trees, c.Tally(tally[0], tally[1], tally[2], 0), most_visits)

    def ownership(self, tuple state not None):
        if self.net is None:
            raise ValueError("only a guided tree knows of ownership")
        cdef float cells[c.SLOTS]
        c.read_ownership(self.trees, self.board.state(state, 0), cells)
        return [cells[cell] for cell in range(self.board.board.cells)]

    def likely_turn(self, tuple state not None):
        return to_int(c.read_likely_turn(self.trees, self.count, self.board.state(state, 0)))

    def turns(self, tuple state not None, size_t most):
        cdef c.TurnList found
        if not c.read_turns(self.trees, self.count, self.board.state(state), &found):
            raise MemoryError
        try:
            tallies = {}
            for index in range(min(most, found.count)):
                tallies[to_int(found.turns[index].stones)] = to_tuple(found.turns[index].tally)
            return tallies, [found.heat[cell] for cell in range(self.board.board.cells)]
        finally:
            free(found.turns)
