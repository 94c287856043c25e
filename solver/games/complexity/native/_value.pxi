cdef extern from "complexity/value/value_search.h" nogil:
    enum:
        C_FEATURES "FEATURES"
        C_TANK_FEATURES "TANK_FEATURES"
        C_SIDE_FEATURES "SIDE_FEATURES"
        C_HIDDEN "HIDDEN"
        C_PARAMETERS "NETWORK_PARAMETERS"

    ctypedef struct LastTurn:
        pass

    ctypedef union Features:
        pass

    ctypedef struct CNetwork "Network":
        pass

    ctypedef struct Evaluator:
        const CRules *rules
        const CNetwork *network
        bint knows_board
        LastTurn turn

    ctypedef struct Style:
        float spread, optimism, draw
        float lean[2]

    ctypedef struct ValueRequest:
        Lists lists
        Style style
        float forced[2][SLOT_ROOM]
        uint8_t listed[2][SLOT_ROOM]

    ctypedef struct CValueSearch "ValueSearch":
        pass

    Bounds find_features(
        LastTurn *turn, const CRules *rules, bint knows_board, const Lists *lists, Features *found
    )
    float evaluate(Evaluator *evaluator, const Lists *lists)
    CValueSearch *value_search_new(const Evaluator *evaluator, size_t size, int threads)
    void value_search_free(CValueSearch *search)
    bint value_search_start(CValueSearch *search, const ValueRequest *request, Budget *budget)
    void value_search_widen(CValueSearch *search, Budget *budget)
    int value_search_plan(CValueSearch *search, int depth, Budget *budget)
    void value_search_work(CValueSearch *search, int thread)
    void value_search_update(CValueSearch *search)
    int value_search_depth(const CValueSearch *search)
    double value_search_value(const CValueSearch *search)
    void value_search_strategy(const CValueSearch *search, int side, double *probabilities)
    void value_search_scores(const CValueSearch *search, int side, double *scores)


FEATURES, TANK_FEATURES, SIDE_FEATURES = C_FEATURES, C_TANK_FEATURES, C_SIDE_FEATURES
HIDDEN, PARAMETERS = C_HIDDEN, C_PARAMETERS


cdef class Network:
    cdef CNetwork network
    cdef Evaluator evaluator
    cdef Rules rules

    def __cinit__(self, Rules rules not None, array parameters not None, bint knows_board):
        if parameters.typecode != "f" or len(parameters) != C_PARAMETERS:
            raise ValueError("not the parameters of a network")
        memcpy(&self.network, parameters.data.as_floats, sizeof(CNetwork))
        self.rules = rules
        self.evaluator.rules, self.evaluator.network = &rules.rules, &self.network
        self.evaluator.knows_board = knows_board

    def features(self, tuple orders):
        cdef Lists lists = self.rules.open_lists(orders)
        cdef Features found
        find_features(
            &self.evaluator.turn, &self.rules.rules, self.evaluator.knows_board, &lists, &found
        )
        return (<char *>&found)[:sizeof(Features)]

    def value(self, tuple orders):
        cdef Lists lists = self.rules.open_lists(orders)
        return evaluate(&self.evaluator, &lists)


cdef class ValueSolver:
    cdef CValueSearch *search
    cdef Network network
    cdef Control control
    cdef Budget budget
    cdef ValueRequest request
    cdef int threads

    def __cinit__(self, Network network not None, size_t memory, int threads):
        if threads < 1:
            raise ValueError("a solver needs a thread")
        self.network = network
        self.search = value_search_new(&network.evaluator, memory, threads)
        if not self.search:
            raise MemoryError

    def __dealloc__(self):
        value_search_free(self.search)

    cdef int checked_move(self, int side, int slot) except -1:
        slot = open_slot(&self.request.lists, slot)
        if not is_canonical_slot(&self.request.lists, side, slot):
            raise ValueError("not a move's lowest slot")
        return slot

    cdef read_side(self, task, int side):
        self.request.style.lean[side] = checked_share(task.lean[side])
        for slot in task.listed[side]:
            self.request.listed[side][self.checked_move(side, slot)] = True
        forced = task.forced[side]
        if len(forced) >= MAX_MOVES or sum(forced.values()) > 1.0001:
            raise ValueError("too many forced moves")
        for slot, odds in forced.items():
            self.request.forced[side][self.checked_move(side, slot)] = checked_share(odds)

    cdef check_started(self):
        if self.control is None:
            raise ValueError("no search has started")

    def start(self, task, Control control not None, double seconds, uint64_t nodes):
        self.control, self.threads = None, 0
        memset(&self.request, 0, sizeof(ValueRequest))
        self.request.lists = self.network.rules.open_lists(task.lists)
        self.request.style.spread = checked_share(task.spread)
        self.request.style.optimism = 10 * checked_share(task.optimism / 10)
        self.request.style.draw = checked_share(task.draw)
        self.read_side(task, 0)
        self.read_side(task, 1)
        budget_start(&self.budget, &control.state, seconds, nodes)
        cdef bint started
        with nogil:
            started = value_search_start(self.search, &self.request, &self.budget)
        if not started:
            raise MemoryError
        self.control = control

    def set_limits(self, Control control not None, double seconds, uint64_t nodes):
        self.check_started()
        self.control, self.threads = control, 0
        budget_start(&self.budget, &control.state, seconds, nodes)

    def widen(self):
        self.check_started()
        with nogil:
            value_search_widen(self.search, &self.budget)

    def plan(self, int depth):
        self.check_started()
        self.threads = value_search_plan(self.search, depth, &self.budget)
        return self.threads

    def work(self, int thread):
        checked_index(thread, self.threads)
        with nogil:
            value_search_work(self.search, thread)

    def update(self):
        checked_index(0, self.threads)
        self.threads = 0
        with nogil:
            value_search_update(self.search)

    def depth(self):
        return value_search_depth(self.search)

    def value(self):
        self.check_started()
        return value_search_value(self.search)

    def strategy(self, int side):
        cdef double odds[SLOT_ROOM]
        self.check_started()
        value_search_strategy(self.search, checked_index(side, 2), odds)
        return played(by_move(&self.request.lists, side, odds))

    def scores(self, int side):
        cdef double scores[SLOT_ROOM]
        self.check_started()
        value_search_scores(self.search, checked_index(side, 2), scores)
        return by_move(&self.request.lists, side, scores)
