cdef extern from "complexity/mcts/tree.h" nogil:
    enum:
        SMALLEST_TREE

    ctypedef struct CTree "Tree":
        pass

    ctypedef struct TreeParams:
        float exploration, visits_to_expand, prior_weight

    CTree *tree_new(const CRules *rules, TreeParams params, const Evaluator *evaluator, size_t size)
    void tree_free(CTree *tree)
    void tree_reset(CTree *tree, const Lists *lists, const OutcomeLabels *payoffs, uint64_t seed)
    void tree_search(CTree *tree, Budget *budget)
    double tree_value(const CTree *tree)
    void tree_strategy(const CTree *tree, int side, double *probabilities)
    void tree_scores(const CTree *tree, int side, const double *probabilities, double *scores)


cdef class Tree:
    cdef CTree *tree
    cdef Rules rules
    cdef Network network
    cdef Lists lists

    def __cinit__(self, Rules rules not None, TreeParams params, Network network, size_t memory):
        self.rules, self.network = rules, network
        cdef Evaluator *evaluator = NULL if network is None else &network.evaluator
        self.tree = tree_new(&rules.rules, params, evaluator, max(memory, <size_t>SMALLEST_TREE))
        if not self.tree:
            raise MemoryError
        self.reset((b"", b""), bytes(OUTCOMES), 0)

    def __dealloc__(self):
        tree_free(self.tree)

    def reset(self, tuple orders, bytes payoffs not None, uint64_t seed):
        cdef OutcomeLabels labels = checked_payoffs(payoffs)
        self.lists = self.rules.open_lists(orders)
        tree_reset(self.tree, &self.lists, &labels, seed)

    def search(self, Control control not None, double seconds, uint64_t nodes):
        cdef Budget budget
        budget_start(&budget, &control.state, seconds, nodes)
        with nogil:
            tree_search(self.tree, &budget)

    def value(self):
        return tree_value(self.tree)

    def strategy(self, int side):
        cdef double probabilities[SLOT_ROOM]
        tree_strategy(self.tree, checked_index(side, 2), probabilities)
        return by_move(&self.lists, side, probabilities)

    def scores(self, int side, dict replies not None):
        cdef double probabilities[SLOT_ROOM]
        cdef double scores[SLOT_ROOM]
        memset(probabilities, 0, sizeof(probabilities))
        for slot, odds in replies.items():
            probabilities[open_slot(&self.lists, slot)] = odds
        checked_index(side, 2)
        with nogil:
            tree_scores(self.tree, side, probabilities, scores)
        return by_move(&self.lists, side, scores)
