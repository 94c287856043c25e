def merit(double visits, double wins, double most_visits):
    return c.c_merit(visits, wins, most_visits)


cdef class Forest:
    cdef Board board
    cdef Endgame endgame
    cdef c.Playouts playouts
    cdef c.Tree *trees
    cdef readonly int threads

    def __cinit__(self, Board board not None, int threads, size_t size, bint informed):
        check_range(threads, 1, c.MOST_TREES)
        self.board, self.threads = board, threads
        self.playouts = c.playouts_create(&board.board, board.rings() if informed else NULL)
        self.trees = <c.Tree *>reserve(threads * sizeof(c.Tree))
        for thread in range(threads):
            if not c.tree_init(
                &self.trees[thread], &board.board, &self.playouts.evaluator, size // threads
            ):
                raise MemoryError

    def __dealloc__(self):
        for thread in range(self.threads if self.trees else 0):
            c.tree_free(&self.trees[thread])
        c.pages_release(self.trees, self.threads * sizeof(c.Tree))

    def reset(self, uint64_t seed):
        for thread in range(self.threads):
            c.tree_reset(&self.trees[thread], c.random_seeded(seed, thread))

    def prove_with(self, Endgame endgame):
        if endgame is not None and (endgame.board, endgame.threads) != (self.board, self.threads):
            raise ValueError("the endgame search is for another board or other threads")
        self.endgame = endgame
        for thread in range(self.threads):
            self.trees[thread].prover = NULL if endgame is None else &endgame.provers[thread]

    def anchor(self, tuple state not None):
        cdef State anchor = self.board.state(state)
        for thread in range(self.threads):
            self.trees[thread].store.anchor = anchor

    def search(self, int thread, tuple state not None, Step step not None):
        check_range(thread, 0, self.threads - 1)
        cdef State root = self.board.state(state)
        cdef int proof
        with nogil:
            proof = c.tree_search(&self.trees[thread], root, &step.budget)
        return proof

    def pool(self):
        with nogil:
            c.trees_pool(self.trees, self.threads)

    def tally(self, tuple state not None):
        cdef c.Tally tally = c.read_tally(self.trees, self.threads, self.board.state(state, 0))
        return tally.visits, tally.wins, tally.proof

    def likely_turn(self, tuple state not None):
        return to_int(c.read_likely_turn(self.trees, self.threads, self.board.state(state, 0)))

    def turns(self, tuple state not None, size_t most):
        cdef c.TurnList found
        if not c.read_turns(self.trees, self.threads, self.board.state(state), &found):
            raise MemoryError
        try:
            tallies = {}
            for index in range(min(most, found.count)):
                tallies[to_int(found.turns[index].stones)] = (
                    found.turns[index].tally.visits,
                    found.turns[index].tally.wins,
                    found.turns[index].tally.proof,
                )
            return tallies, [found.heat[cell] for cell in range(self.board.board.cells)]
        finally:
            free(found.turns)
