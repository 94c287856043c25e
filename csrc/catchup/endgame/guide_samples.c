#include "catchup/endgame/guide_samples.h"

#include <math.h>

#include "catchup/endgame/summed_cost.h"
#include "catchup/rules/ranked_move.h"

enum { ALWAYS_KEPT_NODES = 600, UNFINISHED_COST_FACTOR = 3 };
/* From so many nodes on, a turn with no proof is labelled by its summed cost. */
enum {
    MIN_NODES_TO_SUM = 20000,
    MAX_TURNS_SUMMED = 8,
    MAX_SAMPLES_PER_TURN = 6 + MAX_TURNS_SUMMED
};

static const double PERTURBED_SHARE = 0.1;
static const float MIN_PRIOR = 0.02f;
static const float TEMPERATURE = 0.35f; /* of the policy's target, in bits of cost */
static const float LOSS_PENALTY_BITS = 3;

void perturb_priors(GuideSampler *sampler, Evaluation *evaluation) {
    if (random_fraction(&sampler->random) < PERTURBED_SHARE) {
        uint32_t choices = evaluation->moves < 6 ? (uint32_t)evaluation->moves : 6;
        int32_t *first = evaluation->ranked,
                *other = first + random_below(&sampler->random, choices);
        int32_t swapped = move_of_ranked(*first) ^ move_of_ranked(*other);
        *first ^= swapped;
        *other ^= other == first ? 0 : swapped;
    }
}

static Sample *add_sample(GuideSampler *sampler, const State *state, float value, float ease) {
    Sample *sample = &sampler->samples[sampler->length++];
    *sample = sample_of(sampler->guide->atlas.board, state);
    sample->value = value;
    int quarters = (int)lrintf(fminf(fmaxf(EASE_ONE * ease, -127), 127));
    sample->ease = (int8_t)(quarters ? quarters : value > 0.5f ? 1 : -1);
    return sample;
}

static float ease_of_proof(const Board *board, const State *state, uint64_t nodes) {
    return fmaxf((float)count(empty_cells(board, state)) - log2f((float)nodes), 0);
}

static float net_value(const Net *net, const State *state) {
    Evaluation evaluation;
    net_evaluate(net, state, 1, &evaluation);
    return evaluation.value;
}

/* Adds a sample for a position that has no proof after `spent` nodes, and returns its cost. */
static float add_estimate(const Prover *prover, State state, uint64_t spent) {
    const Board *board = prover->endgame->board;
    int evaluations = 0;
    float value = net_value(prover->sampler->model, &state);
    float cost = (float)(UNFINISHED_COST_FACTOR * spent + 1);
    if (value >= 0.5f && !spent)
        cost = cost_of_win(count(empty_cells(board, &state)), 0);
    else if (value < 0.5f && (!spent || cost >= MIN_NODES_TO_SUM))
        cost = fmaxf(cost, summed_cost_of_loss(prover, state, &evaluations));
    add_sample(prover->sampler, &state, value,
               (2 * value - 1) * ease_of_proof(board, &state, (uint64_t)cost));
    return cost;
}

/* The guide's worst errors are turns that only look cheap, and a proof tries few of them. So the
 * larger the proof, the more of the cheapest get a sample. */
static void check_cheapest(const Prover *prover, State state, Proposals *list, uint64_t nodes) {
    for (uint64_t i = 1; i <= MAX_TURNS_SUMMED && nodes >= i * MIN_NODES_TO_SUM; i++) {
        Proposal *cheapest = NULL;
        for (Proposal *each = list->at; each < list->at + list->length; each++)
            if (!each->is_refined && (!cheapest || each->cost < cheapest->cost))
                cheapest = each;
        if (!cheapest)
            return;
        State next = play_turn(prover->endgame->board, state, cheapest->turn);
        cheapest->cost = sqrtf(cheapest->cost * add_estimate(prover, next, 0));
        cheapest->is_refined = true;
    }
}

/* The policy target after the `placed` stones: each turn that contains them gives its weight to
 * its other stones. */
static void write_policy(Sample *sample, const Proposals *list, const float *weights, Bits placed) {
    float credit[SLOTS] = {0}, most = 0;
    for (int i = 0; i < list->length; i++) {
        Bits rest = list->at[i].turn & ~placed;
        for (Bits cells = rest ? rest : bit(END_TURN); cells && !(placed & ~list->at[i].turn);)
            most = fmaxf(most, credit[take_lowest(&cells)] += weights[i]);
    }
    for (int move = 0; move < SLOTS; move++)
        sample->policy[move == END_TURN ? SAMPLE_END_TURN : move] =
            (uint8_t)(255 * credit[move] / most + 0.5f);
    sample->policy_weight = 1;
}

/* Adds policy samples for a won position. Their target compares many more turns than the search
 * could afford to. */
static void sample_policy(const Prover *prover, State state, Bits winner, uint64_t nodes) {
    GuideSampler *sampler = prover->sampler;
    const Board *board = sampler->guide->atlas.board;
    float ease = ease_of_proof(board, &state, nodes + 2 * NODES_PER_EVALUATION);
    Proposals list = {0};
    propose(&list, winner);
    for (int i = 0; i < 2; i++) {
        const Net *net = i ? sampler->model : sampler->guide;
        Evaluation first;
        net_evaluate(net, &state, 1, &first);
        propose_likely(&list, net, state, &first, i ? 0.4f : MIN_PRIOR);
    }
    estimate_proposals(&list, sampler->guide, state);
    list.at->cost = sqrtf(list.at->cost * (float)(nodes + 1));
    list.at->is_refined = true;
    check_cheapest(prover, state, &list, nodes);
    float weights[MAX_PROPOSALS], values[MAX_PROPOSALS], least = INFINITY, total = 0;
    for (int i = 0; i < list.length; i++) {
        State next = play_turn(board, state, list.at[i].turn);
        weights[i] = log2f(list.at[i].cost);
        /* To save time, the model is asked only about turns that are nearly the cheapest. */
        values[i] = i && weights[i] < least + 3 ? net_value(sampler->model, &next) : -1;
        least = fminf(least, weights[i] += LOSS_PENALTY_BITS * fmaxf(values[i], 0));
    }
    int drawn = 0;
    for (int i = 0; i < list.length; i++) {
        total += weights[i] = exp2f(fmaxf((least - weights[i]) / TEMPERATURE, -60));
        drawn = random_fraction(&sampler->random) * total < weights[i] ? i : drawn;
    }
    write_policy(add_sample(sampler, &state, 1, ease), &list, weights, 0);
    for (Bits left = list.at[drawn].turn, placed = 0; left;) {
        Bits cells = left;
        for (uint32_t skipped = random_below(&sampler->random, (uint32_t)count(left)); skipped--;)
            take_lowest(&cells);
        left ^= bit(lowest(cells));
        placed |= bit(lowest(cells));
        if (!(state = play(board, state, lowest(cells))).placed)
            break;
        write_policy(add_sample(sampler, &state, 1, ease - (float)count(placed)), &list, weights,
                     placed);
    }
}

void sample_turn(const Prover *prover, State state, Bits turn, Proof proof, uint64_t nodes) {
    GuideSampler *sampler = prover->sampler;
    const Board *board = sampler->guide->atlas.board;
    State next = play_turn(board, state, turn);
    /* Cheap proofs far outnumber costly ones, so only a share of them is kept. */
    double share = sqrt((double)(nodes + 1) / ALWAYS_KEPT_NODES) / (proof == PROOF_WIN ? 2 : 1);
    if (sampler->length + MAX_SAMPLES_PER_TURN > sampler->capacity ||
        count(empty_cells(board, &next)) <= 3 || random_fraction(&sampler->random) >= share)
        return;
    if (proof) {
        add_sample(sampler, &next, proof == PROOF_LOSS,
                   -(float)proof * ease_of_proof(board, &next, nodes + 1));
    } else {
        add_estimate(prover, next, nodes + 1);
    }
    if (proof == PROOF_WIN && random_fraction(&sampler->random) < share)
        sample_policy(prover, state, turn, nodes);
}
