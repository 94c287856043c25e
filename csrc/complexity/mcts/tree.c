/* At a node both sides sample a move. One line of replays then scores every move of a side against
 * the other's sample, with the estimates of the subtrees in place of the replays that have one.
 * Those scores feed regret matching+. */
#include "complexity/mcts/tree.h"

#include <math.h>
#include <stdlib.h>

#include "complexity/matrix/score.h"
#include "core/pages.h"

enum { SIMULATIONS_PER_REPORT = 16 };

/* A place in the tree's memory, in units of 8 bytes. 0 is none. */
typedef uint32_t Link;

/* A joint move that leaves the game open. It is on a chain for each side's move. */
typedef struct {
    int16_t slot[2];
    Link next[2], child;
    uint32_t visits;
    float value; /* White's */
} Edge;

typedef struct {
    double average;
    float regret;
    Link edges;
} MoveStats;

/* A node's value is a weighted mean. Later visits weigh more, as they follow better strategies. */
typedef struct {
    double visits, weight, weighted_value;
    float surplus, evaluated; /* of the learned values of its edges over their outcomes' payoffs */
    MoveStats choices[];      /* White's slots, then Black's */
} Node;

struct Tree {
    Rules rules;
    TreeParams params;
    Lists lists;
    float payoffs[OUTCOMES], last_payoffs[OUTCOMES];
    Random random;
    uint64_t *memory;
    size_t room, used;
    Link root;
    Evaluator evaluator; /* with no network, a leaf is worth its outcome's payoff */
};

/* The scores of one side's slots. */
typedef struct {
    float of[SLOT_ROOM];
    Outcome outcomes[SLOT_ROOM];
} Scores;

Tree *tree_new(const Rules *rules, TreeParams params, const Evaluator *evaluator, size_t bytes) {
    Tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->rules = *rules;
    tree->params = params;
    tree->evaluator.rules = &tree->rules;
    tree->evaluator.network = evaluator ? evaluator->network : NULL;
    tree->evaluator.knows_board = evaluator && evaluator->knows_board;
    tree->room = (bytes >> LARGEST_TREE_BITS ? (size_t)1 << LARGEST_TREE_BITS : bytes) / 8;
    if ((tree->memory = pages_reserve(tree->room * 8)))
        return tree;
    free(tree);
    return NULL;
}

void tree_free(Tree *tree) {
    if (tree)
        pages_release(tree->memory, tree->room * 8);
    free(tree);
}

static void *pointer_at(const Tree *tree, Link link) { return tree->memory + link; }

static Link allocate(Tree *tree, size_t bytes) {
    size_t words = (bytes + 7) / 8;
    if (tree->used + words > tree->room)
        return 0;
    Link link = (Link)tree->used;
    tree->used += words;
    memset(pointer_at(tree, link), 0, bytes);
    return link;
}

static Link new_node(Tree *tree, const Lists *lists) {
    return allocate(tree, sizeof(Node) + 2 * (size_t)slot_count(lists) * sizeof(MoveStats));
}

static MoveStats *move_stats_of(Node *node, const Lists *lists, int side) {
    return node->choices + side * slot_count(lists);
}

void tree_reset(Tree *tree, const Lists *lists, const OutcomeLabels *payoffs, uint64_t seed) {
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        tree->payoffs[outcome] = (float)payoffs->of[outcome] / WIN;
        tree->last_payoffs[outcome] =
            tree->payoffs[ends_game(&tree->rules, outcome) ? outcome : BOTH_OUT];
    }
    tree->lists = *lists;
    tree->random = random_seeded(seed, 0);
    tree->used = 1;
    tree->root = new_node(tree, lists);
}

static bool is_last_turn(const Tree *tree, const Lists *lists) {
    return turns_left(&tree->rules, lists) == 1;
}

/* White's score for each slot of `side` against the opponent's `reply`. */
static void score_slots(const Tree *tree, Node *node, const Lists *lists, int side, Slot reply,
                        Scores *scores) {
    const float *payoffs = is_last_turn(tree, lists) ? tree->last_payoffs : tree->payoffs;
    /* A move that has not been evaluated is taken to be like its neighbours that have. */
    float shifted[OUTCOMES];
    if (node->evaluated) {
        for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
            float guess = payoffs[outcome] + node->surplus / node->evaluated;
            shifted[outcome] =
                ends_game(&tree->rules, outcome) ? payoffs[outcome] : fminf(fmaxf(guess, 0), 1);
        }
        payoffs = shifted;
    }
    replay_matrix_line(&tree->rules, lists, !side, reply, &PLAIN_OUTCOMES, scores->outcomes);
    for (Slot slot = 0; slot < slot_count(lists); slot++)
        scores->of[slot] = payoffs[scores->outcomes[slot]];
    for (Link link = move_stats_of(node, lists, !side)[reply].edges; link;) {
        const Edge *edge = pointer_at(tree, link);
        scores->of[edge->slot[side]] = edge->value;
        link = edge->next[!side];
    }
}

/* A side's present strategy, and the move that it drew from it or explored. */
typedef struct {
    float strategy[SLOT_ROOM];
    Slot slot;
    float importance; /* undoes the exploration, so that no strategy learns to exploit it */
} SampledMove;

static void sample_move(Tree *tree, const MoveStats *choices, const Lists *lists, int side,
                        SampledMove *sample) {
    int slots = slot_count(lists);
    float total = 0, uniform = 1.0f / (float)(slots - lists->length);
    for (Slot slot = 0; slot < slots; slot++)
        total += choices[slot].regret;
    float scale = total > 1e-20f ? 1 / total : 0;
    for (Slot slot = 0; slot < slots; slot++)
        sample->strategy[slot] = scale ? choices[slot].regret * scale
                                       : uniform * (float)is_canonical_slot(lists, side, slot);
    float exploration = tree->params.exploration;
    if (random_fraction(&tree->random) < exploration) {
        do
            sample->slot = (Slot)random_below(&tree->random, (uint32_t)slots);
        while (!is_canonical_slot(lists, side, sample->slot));
    } else {
        float left = (float)random_fraction(&tree->random);
        sample->slot = 0;
        for (Slot slot = 0; slot < slots && left >= 0; slot++) {
            left -= sample->strategy[slot];
            sample->slot = sample->strategy[slot] > 0 ? slot : sample->slot;
        }
    }
    float probability = sample->strategy[sample->slot];
    sample->importance = probability / ((1 - exploration) * probability + exploration * uniform);
}

/* Takes one step of regret matching+. Returns what the side's strategy scored for White. */
static float update_regrets(Node *node, const Lists *lists, int side, const SampledMove *own,
                            const Scores *scores, float importance) {
    MoveStats *choices = move_stats_of(node, lists, side);
    float earned = 0, step = side == WHITE ? importance : -importance;
    for (Slot slot = 0; slot < slot_count(lists); slot++)
        earned += own->strategy[slot] * scores->of[slot];
    for (Slot slot = 0; slot < slot_count(lists); slot++) {
        float regret = choices[slot].regret + step * (scores->of[slot] - earned);
        choices[slot].regret = regret > 0 ? regret : 0;
        choices[slot].average += node->visits * own->strategy[slot];
    }
    for (int place = 1; place <= lists->length; place++)
        choices[ORDERS * place + lists->orders[side][place - 1]].regret = 0; /* not canonical */
    return earned;
}

/* Returns NULL if the edge is new and the tree is full. */
static Edge *find_or_add_edge(Tree *tree, Node *node, const Lists *lists,
                              const SampledMove *samples, Outcome outcome) {
    Link *chains[2];
    for (int side = WHITE; side <= BLACK; side++)
        chains[side] = &move_stats_of(node, lists, side)[samples[side].slot].edges;
    for (Link link = *chains[WHITE]; link;) {
        Edge *edge = pointer_at(tree, link);
        if (edge->slot[BLACK] == samples[BLACK].slot)
            return edge;
        link = edge->next[WHITE];
    }
    Link link = allocate(tree, sizeof(Edge));
    if (!link)
        return NULL;
    Edge *edge = pointer_at(tree, link);
    *edge = (Edge){.slot = {(int16_t)samples[WHITE].slot, (int16_t)samples[BLACK].slot},
                   .next = {*chains[WHITE], *chains[BLACK]},
                   .value = tree->payoffs[outcome]};
    *chains[WHITE] = *chains[BLACK] = link;
    if (tree->evaluator.network) {
        Lists after;
        play_turn(&tree->rules, &after, lists, WHITE, samples[WHITE].slot, samples[BLACK].slot);
        edge->value = evaluate(&tree->evaluator, &after);
        node->surplus += edge->value - tree->payoffs[outcome];
        node->evaluated++;
    }
    return edge;
}

static void simulate(Tree *tree, Node *node, const Lists *lists);

static void descend(Tree *tree, Edge *edge, const Lists *lists) {
    if (!edge->child && (float)++edge->visits < tree->params.visits_to_expand)
        return;
    Lists after;
    play_turn(&tree->rules, &after, lists, WHITE, edge->slot[WHITE], edge->slot[BLACK]);
    if (!edge->child) {
        if (!(edge->child = new_node(tree, &after)))
            return;
        Node *child = pointer_at(tree, edge->child);
        child->weight = tree->params.prior_weight;
        child->weighted_value = tree->params.prior_weight * edge->value;
    }
    Node *child = pointer_at(tree, edge->child);
    simulate(tree, child, &after);
    edge->value = (float)(child->weighted_value / child->weight);
}

static void simulate(Tree *tree, Node *node, const Lists *lists) {
    SampledMove samples[2];
    Scores scores[2];
    for (int side = WHITE; side <= BLACK; side++)
        sample_move(tree, move_stats_of(node, lists, side), lists, side, &samples[side]);
    for (int side = WHITE; side <= BLACK; side++)
        score_slots(tree, node, lists, side, samples[!side].slot, &scores[side]);

    Slot white = samples[WHITE].slot;
    if (!is_last_turn(tree, lists) && !ends_game(&tree->rules, scores[WHITE].outcomes[white])) {
        Edge *edge = find_or_add_edge(tree, node, lists, samples, scores[WHITE].outcomes[white]);
        if (edge)
            descend(tree, edge, lists);
    }
    node->visits++;
    for (int side = WHITE; side <= BLACK; side++) {
        float importance = samples[!side].importance;
        double weight = node->visits * importance;
        node->weight += weight;
        node->weighted_value +=
            weight * update_regrets(node, lists, side, &samples[side], &scores[side], importance);
    }
}

void tree_search(Tree *tree, Budget *budget) {
    uint64_t batch;
    do {
        uint64_t left = budget_nodes_left(budget);
        batch = left > SIMULATIONS_PER_REPORT ? SIMULATIONS_PER_REPORT : left + !left;
        for (uint64_t done = 0; done < batch; done++)
            simulate(tree, pointer_at(tree, tree->root), &tree->lists);
    } while (budget_spend(budget, batch));
}

double tree_value(const Tree *tree) {
    const Node *root = pointer_at(tree, tree->root);
    return root->weight ? root->weighted_value / root->weight : 0.5;
}

void tree_strategy(const Tree *tree, int side, double *probabilities) {
    const MoveStats *choices = move_stats_of(pointer_at(tree, tree->root), &tree->lists, side);
    double total = 0;
    for (Slot slot = 0; slot < slot_count(&tree->lists); slot++)
        total += choices[slot].average;
    for (Slot slot = 0; slot < slot_count(&tree->lists); slot++)
        probabilities[slot] = total ? choices[slot].average / total : 0;
}

void tree_scores(const Tree *tree, int side, const double *probabilities, double *scores) {
    int slots = slot_count(&tree->lists);
    memset(scores, 0, (size_t)slots * sizeof *scores);
    for (Slot reply = 0; reply < slots; reply++) {
        if (!probabilities[reply])
            continue;
        Scores line;
        score_slots(tree, pointer_at(tree, tree->root), &tree->lists, side, reply, &line);
        for (Slot slot = 0; slot < slots; slot++)
            scores[slot] += probabilities[reply] * line.of[slot];
    }
}
