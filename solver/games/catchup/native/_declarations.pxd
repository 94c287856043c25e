# The parts of csrc/catchup that the wrappers use.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from solver.core._control cimport Budget


cdef extern from "catchup/rules/state.h" nogil:
    ctypedef unsigned long long Bits  # Really 64 or 128 bits, so Cython must never convert one.

    enum:
        LARGEST_SIZE
        SLOTS

    ctypedef enum Rules:
        RULES_LEAD

    ctypedef struct CBoard "Board":
        int cells
        Bits full
        uint8_t reading_order[SLOTS]

    ctypedef struct State:
        uint8_t left
        bint placed
        bint grew

    ctypedef struct Random:
        pass

    Random random_seeded(uint64_t seed, uint64_t stream)
    Bits from_words(uint64_t low, uint64_t high)
    uint64_t low_word(Bits cells)
    uint64_t high_word(Bits cells)
    int count(Bits cells)
    void board_init(CBoard *board, int size, Rules rules)
    Bits largest_groups(const CBoard *board, Bits stones)
    int list_groups(const CBoard *board, Bits stones, Bits *groups)
    Bits empty_cells(const CBoard *board, const State *state)
    State state_at_turn_start(const CBoard *board, Bits mine, Bits theirs, int stones)
    State play_turn(const CBoard *board, State state, Bits stones)
    int already_decided(const CBoard *board, const State *state)


cdef extern from "catchup/mcts/playout.h" nogil:
    ctypedef struct Rings:
        pass

    ctypedef struct Evaluator:
        pass

    ctypedef struct Playouts:
        Evaluator evaluator

    int move_of_ranked(int32_t ranked)
    float score_of_ranked(int32_t ranked)
    void rings_init(Rings *rings, const CBoard *board)
    Playouts playouts_create(const CBoard *board, const Rings *rings)
    uint64_t playouts_won(const Playouts *playouts, State state, uint64_t games, uint64_t seed)


cdef extern from "core/pages.h" nogil:
    void *pages_reserve(size_t size)
    void pages_release(void *pages, size_t size)


cdef extern from "catchup/endgame/winning_turns.h" nogil:
    ctypedef struct NodeCounter:
        uint64_t nodes

    ctypedef struct TranspositionTable:
        size_t used
        size_t capacity

    ctypedef struct CEndgame "Endgame":
        const CBoard *board
        const Rings *rings
        const void *guide
        uint64_t nodes_per_budget_node
        TranspositionTable table

    ctypedef struct Prover:
        CEndgame *endgame
        NodeCounter counter
        uint64_t stored
        void *sampler

    ctypedef struct Effort:
        Budget *budget
        uint64_t nodes
        bint is_parallel

    ctypedef struct Solution:
        int proof
        Bits winning_turn
        int turns_refuted
        Bits zone

    bint tt_init(TranspositionTable *table, size_t size)
    void tt_free(TranspositionTable *table)
    void tt_clear(TranspositionTable *table)
    void tt_grow(TranspositionTable *table, size_t proofs)
    void prover_clear(Prover *prover)
    Solution prover_solve(Prover *prover, State state, Bits hint, Effort effort)
    int count_winning_turns(Prover *prover, State state, int enough, Effort effort)


cdef extern from "catchup/nn/net.h" nogil:
    enum:
        C_FEATURES "FEATURES"
        C_MAX_ROUNDS "MAX_ROUNDS"
        NODE_KINDS
        BLOCK
        MAX_SUMMARY
        MAX_WIDTH

    ctypedef struct Atlas:
        pass

    ctypedef struct NetShape:
        int rounds, width, context

    ctypedef struct Layer:
        int inputs, outputs, activations, weights, bias

    ctypedef struct Stage:
        Layer to_starts
        Layer to_node[NODE_KINDS]
        Layer to_context

    ctypedef struct Layout:
        Layer first_context
        Stage stages[1 + C_MAX_ROUNDS]
        int by_ring_shape
        Layer node_heads, context_heads
        int parameters

    enum:
        MAX_PHASES

    ctypedef struct CNet "Net":
        pass

    ctypedef struct Evaluation:
        float value, margin, error
        int moves
        int32_t ranked[SLOTS]

    void atlas_init(Atlas *atlas, const CBoard *board, const Rings *rings)
    Layout layout_of(NetShape shape)
    int format1_parameter_count(int rounds)
    void net_init_format1(
        CNet *net, const CBoard *board, const Rings *rings, int rounds, const int16_t *parameters
    )
    void net_init(
        CNet *net, const CBoard *board, const Rings *rings, NetShape shape, int phases,
        const int16_t *parameters
    )
    void net_evaluate(const CNet *net, const State *state, float sharpness, Evaluation *evaluation)


cdef extern from "catchup/mcts/readout.h" nogil:
    enum:
        MAX_THREADS

    ctypedef struct NodeTable:
        State anchor

    ctypedef struct SearchParams:
        float rave_exploration, rave_equivalence, rave_guess_weight, end_turn_guess
        float exploration, exploration_growth, mid_turn_exploration, variance_scaling
        float fpu_reduction, fpu_by_tried, policy_sharpness, broad_exploration, broad_prior
        float concentration, uncertainty_weighting, batch_share
        float margin_weight, decided_margin_weight, confidence, proof_empties

    ctypedef struct Tree:
        NodeTable table
        bint broad
        bint proofless

    ctypedef struct Walker:
        Tree *tree
        Prover *prover
        Budget *budget

    ctypedef struct Tally:
        double visits
        double wins
        double margins
        int proof

    ctypedef struct TurnTally:
        Bits stones
        Tally tally

    ctypedef struct TurnList:
        TurnTally *turns
        size_t count
        double most_visits
        double heat[SLOTS]

    bint tree_init(
        Tree *tree, const CBoard *board, const Evaluator *playouts, const CNet *net,
        SearchParams params, int threads, size_t size
    )
    void tree_free(Tree *tree)
    void tree_reset(Tree *tree, Random random)
    int tree_search(const Walker *walker, State root)
    bint read_turns(const Tree *trees, int count, State root, TurnList *turns)
    Tally read_tally(const Tree *trees, int count, State state)
    Bits read_likely_turn(const Tree *trees, int count, State state)
    double c_merit "merit"(const Tree *tree, Tally tally, double most_visits)


cdef extern from "catchup/mcts/rave.h" nogil:
    void trees_pool(Tree *trees, int count)


cdef extern from "catchup/mcts/ownership.h" nogil:
    void read_ownership(const Tree *tree, State state, float *ownership)


cdef extern from "catchup/rules/symmetry.h" nogil:
    enum:
        SYMMETRIES

    unsigned symmetries_of(const CBoard *board, Bits mine, Bits theirs)
    ctypedef struct Canonical:
        Bits mine, theirs
        int symmetry

    Canonical canonical(const CBoard *board, Bits mine, Bits theirs)
    int inverse_symmetry(int symmetry)
    Bits apply_symmetry(const CBoard *board, int symmetry, Bits cells)


cdef extern from "catchup/mcts/selfplay.h":
    pass


cdef extern from "catchup/fit/dense.h":
    pass


cdef extern from "catchup/alphabeta/alphabeta.h" nogil:
    enum:
        C_WON "WON"

    ctypedef struct CAlphaBeta "AlphaBeta":
        pass

    ctypedef struct ValuedTurn:
        Bits stones
        int value
        uint64_t nodes

    ctypedef struct Shortlist:
        ValuedTurn *turns
        size_t capacity
        size_t count
        int floor

    bint alphabeta_init(CAlphaBeta *search, const CBoard *board, const Rings *rings, size_t size)
    void alphabeta_free(CAlphaBeta *search)
    void alphabeta_clear(CAlphaBeta *search)
    bint alphabeta_value(
        CAlphaBeta *search, State root, int depth, Budget *budget, ValuedTurn *turn
    )
    bint alphabeta_list(
        CAlphaBeta *search, State root, int depth, Budget *budget, int part, int parts,
        Shortlist *turns
    )
    Bits alphabeta_reply(const CAlphaBeta *search, State state)


cdef extern from "catchup/alphabeta/estimate.h":
    enum:
        C_ESTIMATE_PER_LOGIT "ESTIMATE_PER_LOGIT"


cdef extern from "catchup/fit/learner.h" nogil:
    enum:
        MAX_SAMPLES
        TARGETS_PER_ROW

    ctypedef struct Sample:
        pass

    ctypedef struct Atlases:
        Atlas of[LARGEST_SIZE + 1][3]

    ctypedef struct Losses:
        double value, policy, ends_largest, final_margin, error

    ctypedef struct CLearner "Learner":
        pass

    ctypedef struct FitInput:
        NetShape shape
        float *parameters
        const Atlases *atlases
        const Sample *samples
        int length

    ctypedef struct SelfPlayEffort:
        uint64_t cheap_simulations
        uint64_t full_simulations
        double full_share

    ctypedef struct DenseRow:
        pass

    int self_play(Tree *tree, Prover *prover, SelfPlayEffort effort, Sample *samples)
    bint sample_is_valid(const Atlases *atlases, const Sample *sample)
    void dense_write(const Atlases *atlases, const Sample *sample, DenseRow *rows, void *targets)
    Losses learner_measure(CLearner *learner, FitInput fit_input, float *input_products)
    void learner_add_gradient(
        CLearner *learner, FitInput fit_input, Losses weights, float *gradient
    )


cdef extern from "catchup/endgame/guide_samples.h":
    ctypedef struct GuideSampler:
        const CNet *guide
        const CNet *model
        Random random
        Sample *samples
        int length
        int capacity
