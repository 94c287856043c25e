#include "catchup/nn/graph.h"

/* What a side could hold together if it got the cells that link two of its groups, or all cells
 * beside its stones, or all empty cells: its stones there, and for the last also all cells. */
enum { BY_LINKS, BY_LIBERTIES, BY_ANY_CELL, ROOM, PROSPECTS };

/* An empty cell has these for a stone of the mover, and again for one of the opponent. */
enum { JOINED = PROSPECTS, GAINED, GROUPS_TOUCHED, GROWS, GIVES_BONUS, OVER_RIVAL, PER_SIDE };
enum { FROM_CENTRE = 2 * PER_SIDE, FROM_EDGE };

enum {
    STONES = PROSPECTS,
    FEW_STONES,
    UNDER_OWN_BEST,
    OVER_THEIR_BEST,
    IS_LARGEST,
    LIBERTIES,
    FEW_LIBERTIES,
    LINKS,
    FRIENDS_BY_ONE_CELL,
    FRIENDS_BY_TWO_CELLS,
    FRIENDS_BY_THREE_CELLS,
};

/* The position has the best prospects and the score of each side, and then these. */
enum { SCORE = PROSPECTS, OVERALL_PER_SIDE };
enum {
    ONE_LEFT = 2 * OVERALL_PER_SIDE,
    THREE_LEFT,
    HAS_PLACED,
    HAS_GROWN,
    BONUS_GIVEN,
    CLASSIC,
    LEAD,
    EMPTIES,
    FEW_EMPTIES,
    BOARD_SIZE,
    MARGIN,
    MARGIN_SIGN,
    MORE_STONES,
};

static int smallest_image(int mine, int theirs) {
    int smallest = INT32_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        int image = 0;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            int from = (symmetry < DIRECTIONS ? symmetry + direction : symmetry - direction);
            from %= DIRECTIONS;
            image |= ((mine >> from & 1) * RING_PATTERNS | (theirs >> from & 1)) << direction;
        }
        smallest = image < smallest ? image : smallest;
    }
    return smallest;
}

void atlas_init(Atlas *atlas, const Board *board, const Rings *rings) {
    atlas->board = board;
    atlas->rings = rings;
    for (int cells = 0; cells <= SLOTS; cells++)
        atlas->share[cells] = (int16_t)(4 * UNIT * cells / board->cells);
    uint16_t shapes = 0;
    for (int mine = 0; mine < RING_PATTERNS; mine++)
        for (int theirs = 0; theirs < RING_PATTERNS; theirs++) {
            int image = smallest_image(mine, theirs);
            atlas->ring_shape[mine][theirs] =
                image == mine * RING_PATTERNS + theirs
                    ? shapes++
                    : atlas->ring_shape[image / RING_PATTERNS][image % RING_PATTERNS];
        }
}

/* From -UNIT to UNIT as `value` goes from `-bound` to `bound`. */
static inline int16_t up_to(int value, int bound) {
    value = value < -bound ? -bound : value > bound ? bound : value;
    return (int16_t)(value * (UNIT / bound));
}

static inline int larger(int a, int b) { return a > b ? a : b; }

/* One side's groups, while its features are being written. */
typedef struct {
    int index, score, rival_score;
    Bits stones, empty, liberties, links;
    Bits group_cells; /* one stone of each group */
    uint8_t group_at[SLOTS], size[SLOTS];
    struct {
        uint8_t stones, largest, groups;
    } beside[SLOTS];
} Army;

static void find_groups(Graph *graph, const Board *board, Army *army) {
    int node = graph->first[MY_GROUP + army->index];
    for (Bits rest = army->stones; rest; node++) {
        int cell = lowest(rest);
        Bits group = bit(cell), reached = group | board->around[cell];
        while ((reached & rest) != group)
            reached = spread(board, group = reached & rest);
        rest ^= group;
        Bits liberties = graph->liberties[node] = reached & army->empty;
        army->links |= army->liberties & liberties;
        army->liberties |= liberties;
        army->group_cells |= bit(cell);
        army->group_at[cell] = (uint8_t)node;
        graph->cell[node] = (uint8_t)cell;
        int size = army->size[node] = (uint8_t)count(group);
        while (liberties) {
            int liberty = take_lowest(&liberties);
            army->beside[liberty].stones += size;
            army->beside[liberty].largest = (uint8_t)larger(army->beside[liberty].largest, size);
            army->beside[liberty].groups++;
        }
    }
    graph->first[MY_GROUP + army->index + 1] = node;
}

static void describe_groups(Graph *graph, const Atlas *atlas, const Army *army) {
    int first = graph->first[MY_GROUP + army->index], end = graph->first[THEIR_GROUP + army->index];
    for (int node = first; node < end; node++) {
        int16_t *features = graph->features[node];
        int size = army->size[node], friends[3] = {0};
        Bits liberties = graph->liberties[node];
        for (int other = first; other < end; other++) {
            int shared = other == node ? 0 : count(liberties & graph->liberties[other]);
            for (int cells = 0; cells < 3; cells++)
                friends[cells] += shared > cells ? army->size[other] : 0;
        }
        memset(features, 0, sizeof graph->features[node]);
        features[STONES] = atlas->share[size];
        features[FEW_STONES] = up_to(size, 4);
        features[UNDER_OWN_BEST] = up_to(army->score - size, 4);
        features[OVER_THEIR_BEST] = up_to(size - army->rival_score, 4);
        features[IS_LARGEST] = UNIT * (size == army->score);
        features[LIBERTIES] = up_to(count(liberties), 16);
        features[FEW_LIBERTIES] = up_to(count(liberties), 4);
        features[LINKS] = up_to(count(liberties & army->links), 4);
        for (int cells = 0; cells < 3; cells++)
            features[FRIENDS_BY_ONE_CELL + cells] = atlas->share[friends[cells]];
    }
}

static void describe_stones(Graph *graph, const Atlas *atlas, const Army *army, bool grew) {
    for (int node = 0; node < graph->first[MY_GROUP]; node++) {
        int16_t *features = &graph->features[node][army->index * PER_SIDE];
        int cell = graph->cell[node], joined = army->beside[cell].stones + 1;
        bool grows = joined > army->score;
        features[JOINED] = atlas->share[joined - 1];
        features[GAINED] = atlas->share[joined - 1 - army->beside[cell].largest];
        features[GROUPS_TOUCHED] = UNIT / 2 * army->beside[cell].groups;
        features[GROWS] = UNIT * grows;
        features[GIVES_BONUS] = UNIT * earns_bonus(atlas->board->rules, grew | grows,
                                                   larger(joined, army->score), army->rival_score);
        features[OVER_RIVAL] = up_to(joined - army->rival_score, 4);
    }
}

static inline void note_prospect(Graph *graph, const Army *army, Bits region, int prospect,
                                 int16_t value) {
    int16_t *best = &graph->overall[army->index * OVERALL_PER_SIDE + prospect];
    *best = (int16_t)larger(*best, value);
    for (Bits cells = region & army->empty; cells;)
        graph->features[graph->node_at[take_lowest(&cells)]][army->index * PER_SIDE + prospect] =
            value;
    for (Bits cells = region & army->group_cells; cells;)
        graph->features[army->group_at[take_lowest(&cells)]][prospect] = value;
}

static void describe_prospects(Graph *graph, const Atlas *atlas, const Army *army) {
    Bits granted[] = {army->links, army->liberties, army->empty};
    for (int prospect = BY_LINKS; prospect <= BY_ANY_CELL; prospect++) {
        Bits within = army->stones | granted[prospect];
        for (Bits rest = army->stones; rest;) {
            Bits region = flood(atlas->board, bit(lowest(rest)), within);
            note_prospect(graph, army, region, prospect, atlas->share[count(region & rest)]);
            if (prospect == BY_ANY_CELL)
                note_prospect(graph, army, region, ROOM, atlas->share[count(region)] / 2);
            rest &= ~region;
        }
    }
}

static void list_empty_cells(Graph *graph, const Atlas *atlas, const State *state) {
    const Board *board = atlas->board;
    CellBytes mine = rings_of(atlas->rings, state->mine);
    CellBytes theirs = rings_of(atlas->rings, state->theirs);
    memset(graph->node_at, NO_NODE, sizeof graph->node_at);
    int node = graph->first[EMPTY_CELL] = 0;
    for (Bits cells = empty_cells(board, state); cells; node++) {
        int cell = take_lowest(&cells), from_centre = board->from_centre[cell];
        graph->node_at[cell] = (uint8_t)node;
        graph->cell[node] = (uint8_t)cell;
        graph->ring_shape[node] = atlas->ring_shape[mine.at[cell]][theirs.at[cell]];
        memset(graph->features[node], 0, sizeof graph->features[node]);
        graph->features[node][FROM_CENTRE] = atlas->share[3 * from_centre * from_centre] / 4;
        graph->features[node][FROM_EDGE] = up_to(board->size - 1 - from_centre, 4);
    }
    graph->first[MY_GROUP] = node;
}

static void describe_position(Graph *graph, const Atlas *atlas, const State *state) {
    const Board *board = atlas->board;
    int16_t *overall = graph->overall;
    int margin = state->my_score - state->their_score, empties = graph->first[MY_GROUP];
    memset(overall, 0, sizeof graph->overall);
    overall[SCORE] = atlas->share[state->my_score];
    overall[OVERALL_PER_SIDE + SCORE] = atlas->share[state->their_score];
    overall[ONE_LEFT] = UNIT * (state->left == 1);
    overall[THREE_LEFT] = UNIT * (state->left == 3);
    overall[HAS_PLACED] = UNIT * state->placed;
    overall[HAS_GROWN] = UNIT * state->grew;
    overall[BONUS_GIVEN] =
        UNIT * earns_bonus(board->rules, state->grew, state->my_score, state->their_score);
    overall[CLASSIC] = UNIT * (board->rules == RULES_CLASSIC);
    overall[LEAD] = UNIT * (board->rules == RULES_LEAD);
    overall[EMPTIES] = atlas->share[empties] / 4;
    overall[FEW_EMPTIES] = up_to(empties, 16);
    overall[BOARD_SIZE] = up_to(board->size - 5, 2);
    overall[MARGIN] = up_to(margin, 4);
    overall[MARGIN_SIGN] = up_to(margin, 1);
    overall[MORE_STONES] = up_to(count(state->mine) + state->left - count(state->theirs), 8);
}

void graph_build(Graph *graph, const Atlas *atlas, const State *state) {
    list_empty_cells(graph, atlas, state);
    describe_position(graph, atlas, state);
    for (int side = 0; side < 2; side++) {
        Army army = {.index = side,
                     .score = side ? state->their_score : state->my_score,
                     .rival_score = side ? state->my_score : state->their_score,
                     .stones = side ? state->theirs : state->mine,
                     .empty = empty_cells(atlas->board, state)};
        find_groups(graph, atlas->board, &army);
        describe_groups(graph, atlas, &army);
        describe_stones(graph, atlas, &army, !side && state->grew);
        describe_prospects(graph, atlas, &army);
    }
}
