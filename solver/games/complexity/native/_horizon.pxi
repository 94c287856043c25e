cdef extern from "complexity/search/horizon.h" nogil:
    enum:
        MAX_MOVES

    ctypedef struct Bounds:
        int32_t upper[2]
        bint settled

    ctypedef struct Hint:
        int16_t slot[2]

    ctypedef struct Request:
        Lists lists
        int horizon, top
        int32_t given[2][SLOT_ROOM]
        OutcomeLabels payoffs
        Hint first
        uint64_t table_records
        bint explained
        uint8_t listed[2][SLOT_ROOM]

    ctypedef struct Answer:
        int32_t weights[2][SLOT_ROOM]
        Bounds bounds
        Bounds scores[2][SLOT_ROOM]
        double open_at_horizon

    ctypedef struct Solver:
        pass

    Solver *solver_new(const CRules *rules, size_t size, int threads)
    void solver_free(Solver *solver)
    int solver_prepare(Solver *solver, const Request *request, Budget *budget)
    bint solver_lead(Solver *solver, const Request *request, Answer *answer)
    void solver_help(Solver *solver, int thread)


cdef tuple white_interval(Bounds bounds):
    return 1 - bounds.upper[1] / <double>ONE, bounds.upper[0] / <double>ONE


cdef class HorizonSolver:
    cdef Solver *solver
    cdef Rules rules
    cdef Control control
    cdef Budget budget
    cdef Request request
    cdef Answer answer
    cdef int threads
    cdef readonly bint finished

    def __cinit__(self, Rules rules not None, size_t memory, int threads):
        if memory < 1 << 20 or threads < 1:
            raise ValueError("a solver needs memory and a thread")
        self.rules = rules
        self.solver = solver_new(&rules.rules, memory, threads)
        if not self.solver:
            raise MemoryError

    def __dealloc__(self):
        solver_free(self.solver)

    cdef read_side(self, task, int side):
        cdef const Lists *lists = &self.request.lists
        if task.first:
            self.request.first.slot[side] = open_slot(lists, task.first[side])
        for slot in task.listed[side]:
            self.request.listed[side][open_slot(lists, slot)] = True
        weights = [(slot, int(ONE * checked_share(p))) for slot, p in task.given[side].items()]
        cdef int rest = ONE - sum([weight for _, weight in weights])
        if len(weights) > MAX_MOVES or rest < 0:
            raise ValueError("too many given moves")
        for slot, weight in weights:
            self.request.given[side][open_slot(lists, slot)] += weight + rest
            rest = 0

    def prepare(self, task, Control control not None, double seconds, uint64_t nodes):
        self.threads, self.finished = 0, False
        memset(&self.request, 0, sizeof(Request))
        self.request.lists = self.rules.open_lists(task.lists)
        if not 1 <= task.horizon <= turns_left(&self.rules.rules, &self.request.lists):
            raise ValueError("the horizon is not within the game")
        if bool(task.given[0]) != bool(task.given[1]):
            raise ValueError("only one side has a strategy")
        self.request.horizon = task.horizon
        self.request.payoffs = checked_payoffs(task.payoffs)
        self.request.table_records = max(task.table_records, 1)
        self.request.explained = task.explained
        self.request.top = max(task.top, 0)
        self.read_side(task, 0)
        self.read_side(task, 1)
        self.control = control
        budget_start(&self.budget, &control.state, seconds, nodes)
        self.threads = solver_prepare(self.solver, &self.request, &self.budget)
        if not self.threads:
            raise MemoryError
        return self.threads

    def work(self, int thread):
        checked_index(thread, self.threads)
        with nogil:
            if thread:
                solver_help(self.solver, thread)
            else:
                self.finished = solver_lead(self.solver, &self.request, &self.answer)

    def interval(self):
        return white_interval(self.answer.bounds)

    def open_at_horizon(self):
        return self.answer.open_at_horizon

    def strategy(self, int side):
        cdef int32_t *weights = self.answer.weights[checked_index(side, 2)]
        cdef int slot, slots = slot_count(&self.request.lists)
        cdef int first = ORDERS * self.request.lists.closed
        return {first + slot: weights[slot] / <double>ONE for slot in range(slots) if weights[slot]}

    def move_intervals(self, int side):
        cdef Bounds *scores = self.answer.scores[checked_index(side, 2)]
        cdef int slot, slots = slot_count(&self.request.lists)
        cdef int first = ORDERS * self.request.lists.closed
        return {
            first + slot: white_interval(scores[slot])
            for slot in range(slots) if scores[slot].settled
        }
