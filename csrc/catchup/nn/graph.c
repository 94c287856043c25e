#include "catchup/nn/graph.h"

enum { NEAR_STONES = 3 };

typedef struct {
    Bits cells, reached; /* which adds their neighbours */
} Region;

/* One side, while its features are being written. */
typedef struct {
    int index, first, end; /* its groups are the nodes from `first` to before `end` */
    int score, rival_score;
    bool grew;
    Bits stones, empty, liberties, links;
    Plane *planes;
    Region *
        regions; /* each at its lowest stone: the groups, and then ever larger parts of the board */
} Army;

static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int smaller(int a, int b) { return a < b ? a : b; }

/* From 0 to ONE as `value` goes from 0 to `bound`. */
static inline uint8_t up_to(int value, int bound) {
    return (uint8_t)(smaller(value, bound) * (ONE / bound));
}

/* From 0 to twice ONE as `value` goes from `-bound` to `bound`. */
static inline uint8_t within(int value, int bound) {
    return (uint8_t)((smaller(larger(value, -bound), bound) + bound) * (ONE / bound));
}

static inline void note_best(Graph *graph, int feature, int value) {
    graph->overall[feature] = (uint8_t)larger(graph->overall[feature], value);
}

static inline Region grown(const Board *board, Region region, Bits inside) {
    while ((region.reached & inside) != region.cells)
        region.reached = spread(board, region.cells = region.reached & inside);
    return region;
}

static void find_groups(Graph *graph, const Board *board, Army *army) {
    int node = army->first = graph->first[MY_GROUP + army->index];
    Bits links = 0, all_liberties = 0;
    for (Bits rest = army->stones; rest; node++) {
        int cell = lowest(rest);
        Region group = grown(board, (Region){bit(cell), bit(cell) | board->around[cell]}, rest);
        Bits liberties = graph->liberties[node] = group.reached & army->empty;
        rest ^= graph->stones[node] = group.cells;
        army->regions[cell] = group;
        links |= all_liberties & liberties;
        all_liberties |= liberties;
        graph->cell[node] = (uint8_t)cell;
    }
    army->links = links;
    army->liberties = all_liberties;
    army->end = graph->first[MY_GROUP + army->index + 1] = node;
}

static void describe_stones(const Graph *graph, const Atlas *atlas, const Army *army) {
    Plane joined = {0}, largest = {0}, touched = {0}, *planes = army->planes;
    for (int node = army->first; node < army->end; node++) {
        add_at(&joined, graph->liberties[node], count(graph->stones[node]));
        raise_at(&largest, graph->liberties[node], count(graph->stones[node]));
        add_at(&touched, graph->liberties[node], ONE / 2);
    }
    Rules rules = atlas->board->rules;
    int8_t score = (int8_t)army->score, rival = (int8_t)army->rival_score;
    for (int i = 0; i < VECTORS; i++) {
        Octets size = joined.vector[i] + 1;
        Bytes grows = (Bytes)size > score, grew = grows | (int8_t)-army->grew;
        Bytes after = (Bytes)larger_octets(size, (Octets){0} + (uint8_t)score);
        Bytes bonus = ((after > rival) & (grew | (int8_t)-(rules == RULES_LEAD))) |
                      ((after == rival) & grew & (int8_t)-(rules != RULES_CLASSIC));
        Octets over = larger_octets(size + 4, (Octets){0} + (uint8_t)rival) - (uint8_t)rival;
        planes[JOINED].vector[i] = times(joined.vector[i], atlas->per_cell);
        planes[GAINED].vector[i] = times(joined.vector[i] - largest.vector[i], atlas->per_cell);
        planes[GROUPS_TOUCHED].vector[i] = touched.vector[i];
        planes[GROWS].vector[i] = (Octets)grows & ONE;
        planes[GIVES_BONUS].vector[i] = (Octets)bonus & ONE;
        planes[OVER_RIVAL].vector[i] = times(over + 8 - larger_octets(over, (Octets){0} + 8), 16);
    }
}

/* Splits the side's stones by what they could join with the `granted` cells. Writes the stones of
 * each part, and its cells if `room` is not NULL, over the part and over `rim` cells beside it. The
 * parts grow from the army's regions, and with `keep` take their place. */
VECTOR_KERNEL void describe_regions(const Atlas *atlas, const Army *army, Bits granted, Bits rim,
                                    bool keep, Plane *stones, Plane *room, uint8_t *best,
                                    uint8_t *most_room) {
    Plane stones_at = {0}, room_at = {0};
    int most_stones = 0, most_cells = 0;
    Bits inside = army->stones | granted;
    for (Bits rest = army->stones; rest;) {
        int cell = lowest(rest);
        Region region = grown(atlas->board, army->regions[cell], inside);
        if (keep)
            army->regions[cell] = region;
        Bits reached = region.reached;
        int held = atlas->per_cell * count(reached & rest);
        int cells = atlas->per_cell * count(reached & inside);
        add_at(&stones_at, reached & (inside | rim), held);
        add_at(&room_at, reached & (inside | rim), cells);
        most_stones = larger(most_stones, held);
        most_cells = larger(most_cells, cells);
        rest &= ~reached;
    }
    for (int i = 0; i < VECTORS; i++) {
        stones->vector[i] = stones_at.vector[i];
        if (room)
            room->vector[i] = room_at.vector[i];
    }
    *best = (uint8_t)most_stones;
    if (room)
        *most_room = (uint8_t)most_cells;
}

static void describe_prospects(Graph *graph, const Atlas *atlas, const Army *army,
                               const Army *rival) {
    Plane *planes = army->planes;
    uint8_t *best = &graph->overall[army->index * OVERALL_PER_SIDE];
    describe_regions(atlas, army, army->empty & ~rival->links, rival->links, false,
                     &planes[WHEN_CUT], &planes[ROOM_WHEN_CUT],
                     &graph->overall[BEST_WHEN_CUT + army->index],
                     &graph->overall[BEST_ROOM_WHEN_CUT + army->index]);
    describe_regions(atlas, army, army->links, 0, true, &planes[BY_LINKS], NULL, &best[BY_LINKS],
                     NULL);
    describe_regions(atlas, army, army->liberties, 0, true, &planes[BY_LIBERTIES], NULL,
                     &best[BY_LIBERTIES], NULL);
    describe_regions(atlas, army, army->empty, 0, false, &planes[BY_ANY_CELL], &planes[ROOM],
                     &best[BY_ANY_CELL], &best[ROOM]);
}

static void describe_nearness(Graph *graph, const Atlas *atlas, const Army *army) {
    Bits near = 0;
    int second = 0, largest_groups = 0;
    for (int node = army->first; node < army->end; node++) {
        int size = count(graph->stones[node]);
        largest_groups += size == army->score;
        second = larger(second, size == army->score && largest_groups == 1 ? 0 : size);
        near |= size == army->score ? graph->stones[node] | graph->liberties[node] : 0;
    }
    graph->overall[SECOND_GROUP + army->index] = (uint8_t)(atlas->per_cell * second);
    Plane nearness = {0};
    add_at(&nearness, near, ONE / 2);
    for (int stones = 1; stones < NEAR_STONES; stones++) {
        Bits further = near | (spread(atlas->board, near) & army->empty);
        for (int node = army->first; node < army->end; node++)
            further |=
                near & graph->liberties[node] ? graph->stones[node] | graph->liberties[node] : 0;
        add_at(&nearness, near = further, ONE / 2);
    }
    for (int i = 0; i < VECTORS; i++)
        army->planes[NEAR_LARGEST].vector[i] = nearness.vector[i];
}

/* Also gives each group's `allies`: those with which it shares two liberties, a bit for a node. */
static void describe_groups(Graph *graph, const Atlas *atlas, const Army *army, const Army *rival,
                            Bits allies[SLOTS]) {
    const Plane *planes = army->planes;
    for (int node = army->first; node < army->end; node++) {
        int size = count(graph->stones[node]), cell = graph->cell[node], friends[3] = {0};
        Bits liberties = graph->liberties[node], close = 0;
        for (int other = army->first; other < army->end; other++) {
            int shared = other == node ? 0 : count(liberties & graph->liberties[other]);
            for (int cells = 0; cells < 3; cells++)
                friends[cells] += -(shared > cells) & count(graph->stones[other]);
            close |= (Bits)(shared > 1) << other;
        }
        allies[node] = close;
        uint8_t *features = memset(graph->features[node], 0, FEATURES);
        for (int prospect = 0; prospect < PROSPECTS; prospect++)
            features[prospect] = planes[prospect].at[cell];
        features[STONES] = (uint8_t)(atlas->per_cell * size);
        features[FEW_STONES] = up_to(size, 4);
        features[UNDER_OWN_BEST] = up_to(army->score - size, 4);
        features[OVER_THEIR_BEST] = within(size - army->rival_score, 4);
        features[IS_LARGEST] = ONE * (size == army->score);
        features[LIBERTIES] = up_to(count(liberties), 16);
        features[FEW_LIBERTIES] = up_to(count(liberties), 4);
        features[LINKS] = up_to(count(liberties & army->links), 4);
        for (int cells = 0; cells < 3; cells++)
            features[FRIENDS_BY_ONE_CELL + cells] = (uint8_t)(atlas->per_cell * friends[cells]);
        features[GROUP_WHEN_CUT] = planes[WHEN_CUT].at[cell];
        features[GROUP_ROOM_WHEN_CUT] = planes[ROOM_WHEN_CUT].at[cell];
        features[GROUP_NEAR_LARGEST] = planes[NEAR_LARGEST].at[cell];
        features[RIVAL_LINKS] = up_to(count(liberties & rival->links), 4);
        features[OWN_LIBERTIES] = up_to(count(liberties & ~rival->liberties), 4);
    }
}

static void describe_clusters(Graph *graph, const Atlas *atlas, const Army *army,
                              const Bits allies[SLOTS]) {
    Plane joined = {0}, largest = {0};
    for (Bits rest = bit(army->end) - bit(army->first); rest;) {
        Bits members = 0, stones = 0, liberties = 0;
        for (Bits due = bit(lowest(rest)); due; due &= ~members) {
            int node = lowest(due);
            members |= bit(node);
            due |= allies[node];
            stones |= graph->stones[node];
            liberties |= graph->liberties[node];
        }
        rest ^= members;
        int size = atlas->per_cell * count(stones);
        add_at(&joined, liberties, size);
        raise_at(&largest, liberties, size);
        note_best(graph, BEST_CLUSTER + army->index, size);
        while (members)
            graph->features[take_lowest(&members)][CLUSTER] = (uint8_t)size;
    }
    for (int i = 0; i < VECTORS; i++) {
        army->planes[CLUSTERS_JOINED].vector[i] = joined.vector[i];
        army->planes[CLUSTERS_GAINED].vector[i] = joined.vector[i] - largest.vector[i];
    }
}

static void list_empty_cells(Graph *graph, const Atlas *atlas, const State *state) {
    CellBytes mine = rings_of(atlas->rings, state->mine);
    CellBytes theirs = rings_of(atlas->rings, state->theirs);
    memset(graph->node_at, NO_NODE, sizeof graph->node_at);
    memset(graph->cell, NO_CELL, sizeof graph->cell);
    int node = graph->first[EMPTY_CELL] = 0;
    for (Bits cells = empty_cells(atlas->board, state); cells; node++) {
        int cell = take_lowest(&cells);
        graph->node_at[cell] = (uint8_t)node;
        graph->cell[node] = (uint8_t)cell;
        graph->ring_shape[node] = atlas->ring_shape[mine.at[cell]][theirs.at[cell]];
    }
    memset(&graph->ring_shape[node], 0, SPARE_NODES * sizeof *graph->ring_shape);
    graph->first[MY_GROUP] = node;
}

static void describe_position(Graph *graph, const Atlas *atlas, const State *state) {
    const Board *board = atlas->board;
    uint8_t *overall = graph->overall;
    int margin = state->my_score - state->their_score, empties = graph->first[MY_GROUP];
    overall[SCORE] = (uint8_t)(atlas->per_cell * state->my_score);
    overall[OVERALL_PER_SIDE + SCORE] = (uint8_t)(atlas->per_cell * state->their_score);
    overall[ONE_LEFT] = ONE * (state->left == 1);
    overall[THREE_LEFT] = ONE * (state->left == 3);
    overall[HAS_PLACED] = ONE * state->placed;
    overall[HAS_GROWN] = ONE * state->grew;
    overall[BONUS_GIVEN] =
        ONE * earns_bonus(board->rules, state->grew, state->my_score, state->their_score);
    overall[CLASSIC] = ONE * (board->rules == RULES_CLASSIC);
    overall[LEAD] = ONE * (board->rules == RULES_LEAD);
    overall[EMPTIES] = (uint8_t)(atlas->per_cell * empties);
    overall[FEW_EMPTIES] = up_to(empties, 16);
    overall[BOARD_SIZE] = within(board->size - 5, 2);
    overall[MARGIN] = within(margin, 4);
    overall[MARGIN_SIGN] = within(margin, 1);
    overall[MORE_STONES] = within(count(state->mine) + state->left - count(state->theirs), 8);
    overall[MARGIN_BY_LINKS] = within(overall[BY_LINKS] - overall[OVERALL_PER_SIDE + BY_LINKS], 32);
}

void graph_build(Graph *graph, const Atlas *atlas, const State *state) {
    Plane planes[FEATURES];
    Region regions[SLOTS];
    Bits empty = empty_cells(atlas->board, state), allies[SLOTS];
    Army armies[2] = {
        {0, .score = state->my_score, .rival_score = state->their_score, .grew = state->grew,
         .stones = state->mine, .empty = empty, .planes = planes, .regions = regions},
        {1, .score = state->their_score, .rival_score = state->my_score, .stones = state->theirs,
         .empty = empty, .planes = planes + PER_SIDE, .regions = regions},
    };
    memset(graph->overall, 0, sizeof graph->overall);
    list_empty_cells(graph, atlas, state);
    for (int side = 0; side < 2; side++)
        find_groups(graph, atlas->board, &armies[side]);
    for (int side = 0; side < 2; side++) {
        const Army *army = &armies[side], *rival = &armies[!side];
        describe_stones(graph, atlas, army);
        describe_prospects(graph, atlas, army, rival);
        describe_nearness(graph, atlas, army);
        describe_groups(graph, atlas, army, rival, allies);
        describe_clusters(graph, atlas, army, allies);
    }
    describe_position(graph, atlas, state);
    for (int i = 0; i < VECTORS; i++) {
        planes[PLACE].vector[i] = atlas->from_centre.vector[i];
        planes[PER_SIDE + PLACE].vector[i] = atlas->from_edge.vector[i];
    }
    planes_to_rows(planes, graph->node_at, graph->features);
    memset(graph->features[graph->first[NODE_KINDS]], 0, SPARE_NODES * FEATURES);
}
