cdef class AlphaBeta:
    cdef Board board
    cdef c.CAlphaBeta *searches
    cdef readonly int threads

    def __cinit__(self, Board board not None, int threads, size_t size):
        check_range(threads, 1, c.MAX_THREADS)
        self.board, self.threads = board, threads
        self.searches = <c.CAlphaBeta *>reserve(threads * sizeof(c.CAlphaBeta))
        for thread in range(threads):
            if not c.alphabeta_init(
                &self.searches[thread], &board.board, board.rings(), size // threads
            ):
                raise MemoryError

    def __dealloc__(self):
        for thread in range(self.threads if self.searches else 0):
            c.alphabeta_free(&self.searches[thread])
        c.pages_release(self.searches, self.threads * sizeof(c.CAlphaBeta))

    def clear(self):
        for thread in range(self.threads):
            c.alphabeta_clear(&self.searches[thread])

    def value(self, tuple state not None, stones, int depth, Step step not None):
        check_range(depth, 1, c.SLOTS)
        cdef State root = self.board.state(state)
        cdef c.ValuedTurn turn = c.ValuedTurn(self.board.turn(&root, stones), 0, 0)
        cdef bint complete
        with nogil:
            complete = c.alphabeta_value(self.searches, root, depth, &step.budget, &turn)
        return (turn.value, turn.nodes) if complete else None

    def best_turns(
        self, int thread, tuple state not None, int depth, int floor, size_t most,
        Step step not None
    ):
        check_range(thread, 0, self.threads - 1)
        check_range(depth, 1, c.SLOTS)
        check_range(floor, -WON - 1, WON)
        check_range(most, 1, c.SLOTS ** 3)
        cdef State root = self.board.state(state)
        cdef c.Shortlist found = c.Shortlist(NULL, most, 0, floor)
        cdef bint complete
        found.turns = <c.ValuedTurn *>calloc(most, sizeof(c.ValuedTurn))
        if not found.turns:
            raise MemoryError
        try:
            with nogil:
                complete = c.alphabeta_list(
                    &self.searches[thread], root, depth, &step.budget, thread, self.threads, &found
                )
            values = {}
            for index in range(found.count):
                values[to_int(found.turns[index].stones)] = (
                    found.turns[index].value, found.turns[index].nodes
                )
            return values, complete
        finally:
            free(found.turns)

    def reply(self, tuple state not None):
        cdef State known = self.board.state(state, 0)
        for thread in range(self.threads):
            turn = to_int(c.alphabeta_reply(&self.searches[thread], known))
            if turn:
                return turn
        return 0
