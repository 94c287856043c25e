#include "catchup/nn/graph.h"

enum { NEAR_STONES = 3 };

/* One side, while its features are being written. */
typedef struct {
    int index, first, end; /* its groups are the nodes from `first` to before `end` */
    int score, rival_score;
    bool grew;
    Bits stones, empty, liberties, links;
    Plane *planes;
    Region *
        regions; /* each at its lowest stone: the groups, and then ever larger parts of the board */
} SideView;

static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int smaller(int a, int b) { return a < b ? a : b; }

/* Maps 0 to `bound` onto 0 to ONE, and clamps anything above. */
static inline uint8_t scale_unsigned(int value, int bound) {
    return (uint8_t)(smaller(value, bound) * (ONE / bound));
}

/* Maps `-bound` to `bound` onto 0 to twice ONE, and clamps anything outside. */
static inline uint8_t scale_signed(int value, int bound) {
    return (uint8_t)((smaller(larger(value, -bound), bound) + bound) * (ONE / bound));
}

static inline void raise_overall_feature(Graph *graph, int feature, int value) {
    graph->overall[feature] = (uint8_t)larger(graph->overall[feature], value);
}

static void add_group_nodes(Graph *graph, const Board *board, SideView *side) {
    int node = side->first = graph->first[MY_GROUP + side->index];
    Bits links = 0, all_liberties = 0;
    for (Bits rest = side->stones; rest; node++) {
        int cell = lowest(rest);
        Region group =
            flood_region(board, (Region){bit(cell), bit(cell) | board->around[cell]}, rest);
        Bits liberties = graph->liberties[node] = group.reached & side->empty;
        rest ^= graph->stones[node] = group.cells;
        side->regions[cell] = group;
        links |= all_liberties & liberties;
        all_liberties |= liberties;
        graph->cell[node] = (uint8_t)cell;
    }
    side->links = links;
    side->liberties = all_liberties;
    side->end = graph->first[MY_GROUP + side->index + 1] = node;
}

/* Writes the planes that say what a stone of this side would do on each empty cell. */
static void write_placement_features(const Graph *graph, const Atlas *atlas, const SideView *side) {
    Plane joined = {0}, largest = {0}, touched = {0}, *planes = side->planes;
    for (int node = side->first; node < side->end; node++) {
        add_at(&joined, graph->liberties[node], count(graph->stones[node]));
        max_at(&largest, graph->liberties[node], count(graph->stones[node]));
        add_at(&touched, graph->liberties[node], ONE / 2);
    }
    Rules rules = atlas->board->rules;
    int8_t score = (int8_t)side->score, rival = (int8_t)side->rival_score;
    for (int i = 0; i < VECTORS; i++) {
        Octets size = joined.vector[i] + 1;
        Bytes grows = (Bytes)size > score, grew = grows | (int8_t)-side->grew;
        Bytes after = (Bytes)max_octets(size, (Octets){0} + (uint8_t)score);
        Bytes bonus = ((after > rival) & (grew | (int8_t)-(rules == RULES_LEAD))) |
                      ((after == rival) & grew & (int8_t)-(rules != RULES_CLASSIC));
        Octets over = max_octets(size + 4, (Octets){0} + (uint8_t)rival) - (uint8_t)rival;
        planes[JOINED].vector[i] = multiply_octets(joined.vector[i], atlas->per_cell);
        planes[GAINED].vector[i] =
            multiply_octets(joined.vector[i] - largest.vector[i], atlas->per_cell);
        planes[GROUPS_TOUCHED].vector[i] = touched.vector[i];
        planes[GROWS].vector[i] = (Octets)grows & ONE;
        planes[GIVES_BONUS].vector[i] = (Octets)bonus & ONE;
        planes[OVER_RIVAL].vector[i] =
            multiply_octets(over + 8 - max_octets(over, (Octets){0} + 8), 16);
    }
}

/* Splits the side's stones by what they could join with the `granted` cells. Writes the stones of
 * each part, and its cells if `room` is not NULL, over the part and over `rim` cells beside it. The
 * parts grow from the side's regions, and with `keep` take their place. */
VECTOR_KERNEL void write_region_features(const Atlas *atlas, const SideView *side, Bits granted,
                                         Bits rim, bool keep, Plane *stones, Plane *room,
                                         uint8_t *best, uint8_t *most_room) {
    Plane stones_at = {0}, room_at = {0};
    int most_stones = 0, most_cells = 0;
    Bits inside = side->stones | granted;
    for (Bits rest = side->stones; rest;) {
        int cell = lowest(rest);
        Region region = flood_region(atlas->board, side->regions[cell], inside);
        if (keep)
            side->regions[cell] = region;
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

static void write_prospect_features(Graph *graph, const Atlas *atlas, const SideView *side,
                                    const SideView *rival) {
    Plane *planes = side->planes;
    uint8_t *best = &graph->overall[side->index * OVERALL_PER_SIDE];
    write_region_features(atlas, side, side->empty & ~rival->links, rival->links, false,
                          &planes[WHEN_CUT], &planes[ROOM_WHEN_CUT],
                          &graph->overall[BEST_WHEN_CUT + side->index],
                          &graph->overall[BEST_ROOM_WHEN_CUT + side->index]);
    write_region_features(atlas, side, side->links, 0, true, &planes[BY_LINKS], NULL,
                          &best[BY_LINKS], NULL);
    write_region_features(atlas, side, side->liberties, 0, true, &planes[BY_LIBERTIES], NULL,
                          &best[BY_LIBERTIES], NULL);
    write_region_features(atlas, side, side->empty, 0, false, &planes[BY_ANY_CELL], &planes[ROOM],
                          &best[BY_ANY_CELL], &best[ROOM]);
}

static void write_nearness_features(Graph *graph, const Atlas *atlas, const SideView *side) {
    Bits near = 0;
    int second = 0, largest_groups = 0;
    for (int node = side->first; node < side->end; node++) {
        int size = count(graph->stones[node]);
        largest_groups += size == side->score;
        second = larger(second, size == side->score && largest_groups == 1 ? 0 : size);
        near |= size == side->score ? graph->stones[node] | graph->liberties[node] : 0;
    }
    graph->overall[SECOND_GROUP + side->index] = (uint8_t)(atlas->per_cell * second);
    Plane nearness = {0};
    add_at(&nearness, near, ONE / 2);
    for (int stones = 1; stones < NEAR_STONES; stones++) {
        Bits further = near | (with_neighbours(atlas->board, near) & side->empty);
        for (int node = side->first; node < side->end; node++)
            further |=
                near & graph->liberties[node] ? graph->stones[node] | graph->liberties[node] : 0;
        add_at(&nearness, near = further, ONE / 2);
    }
    for (int i = 0; i < VECTORS; i++)
        side->planes[NEAR_LARGEST].vector[i] = nearness.vector[i];
}

/* Also writes each group's `allies`: a bit for each group that shares two liberties with it. */
static void write_group_features(Graph *graph, const Atlas *atlas, const SideView *side,
                                 const SideView *rival, Bits allies[SLOTS]) {
    const Plane *planes = side->planes;
    for (int node = side->first; node < side->end; node++) {
        int size = count(graph->stones[node]), cell = graph->cell[node], friends[3] = {0};
        Bits liberties = graph->liberties[node], close = 0;
        for (int other = side->first; other < side->end; other++) {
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
        features[FEW_STONES] = scale_unsigned(size, 4);
        features[UNDER_OWN_BEST] = scale_unsigned(side->score - size, 4);
        features[OVER_THEIR_BEST] = scale_signed(size - side->rival_score, 4);
        features[IS_LARGEST] = ONE * (size == side->score);
        features[LIBERTIES] = scale_unsigned(count(liberties), 16);
        features[FEW_LIBERTIES] = scale_unsigned(count(liberties), 4);
        features[LINKS] = scale_unsigned(count(liberties & side->links), 4);
        for (int cells = 0; cells < 3; cells++)
            features[FRIENDS_BY_ONE_CELL + cells] = (uint8_t)(atlas->per_cell * friends[cells]);
        features[GROUP_WHEN_CUT] = planes[WHEN_CUT].at[cell];
        features[GROUP_ROOM_WHEN_CUT] = planes[ROOM_WHEN_CUT].at[cell];
        features[GROUP_NEAR_LARGEST] = planes[NEAR_LARGEST].at[cell];
        features[RIVAL_LINKS] = scale_unsigned(count(liberties & rival->links), 4);
        features[OWN_LIBERTIES] = scale_unsigned(count(liberties & ~rival->liberties), 4);
    }
}

static void write_cluster_features(Graph *graph, const Atlas *atlas, const SideView *side,
                                   const Bits allies[SLOTS]) {
    Plane joined = {0}, largest = {0};
    for (Bits rest = bit(side->end) - bit(side->first); rest;) {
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
        max_at(&largest, liberties, size);
        raise_overall_feature(graph, BEST_CLUSTER + side->index, size);
        while (members)
            graph->features[take_lowest(&members)][CLUSTER] = (uint8_t)size;
    }
    for (int i = 0; i < VECTORS; i++) {
        side->planes[CLUSTERS_JOINED].vector[i] = joined.vector[i];
        side->planes[CLUSTERS_GAINED].vector[i] = joined.vector[i] - largest.vector[i];
    }
}

static void add_empty_cell_nodes(Graph *graph, const Atlas *atlas, const State *state) {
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

static void write_overall_features(Graph *graph, const Atlas *atlas, const State *state) {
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
        ONE * opponent_gets_bonus(board->rules, state->grew, state->my_score, state->their_score);
    overall[CLASSIC] = ONE * (board->rules == RULES_CLASSIC);
    overall[LEAD] = ONE * (board->rules == RULES_LEAD);
    overall[EMPTIES] = (uint8_t)(atlas->per_cell * empties);
    overall[FEW_EMPTIES] = scale_unsigned(empties, 16);
    overall[BOARD_SIZE] = scale_signed(board->size - 5, 2);
    overall[MARGIN] = scale_signed(margin, 4);
    overall[MARGIN_SIGN] = scale_signed(margin, 1);
    overall[MORE_STONES] = scale_signed(count(state->mine) + state->left - count(state->theirs), 8);
    overall[MARGIN_BY_LINKS] =
        scale_signed(overall[BY_LINKS] - overall[OVERALL_PER_SIDE + BY_LINKS], 32);
}

void graph_build(Graph *graph, const Atlas *atlas, const State *state) {
    Plane planes[FEATURES];
    Region regions[SLOTS];
    Bits empty = empty_cells(atlas->board, state), allies[SLOTS];
    SideView views[2] = {
        {0, .score = state->my_score, .rival_score = state->their_score, .grew = state->grew,
         .stones = state->mine, .empty = empty, .planes = planes, .regions = regions},
        {1, .score = state->their_score, .rival_score = state->my_score, .stones = state->theirs,
         .empty = empty, .planes = planes + PER_SIDE, .regions = regions},
    };
    memset(graph->overall, 0, sizeof graph->overall);
    add_empty_cell_nodes(graph, atlas, state);
    for (int side = 0; side < 2; side++)
        add_group_nodes(graph, atlas->board, &views[side]);
    for (int side = 0; side < 2; side++) {
        const SideView *view = &views[side], *rival = &views[!side];
        write_placement_features(graph, atlas, view);
        write_prospect_features(graph, atlas, view, rival);
        write_nearness_features(graph, atlas, view);
        write_group_features(graph, atlas, view, rival, allies);
        write_cluster_features(graph, atlas, view, allies);
    }
    write_overall_features(graph, atlas, state);
    for (int i = 0; i < VECTORS; i++) {
        planes[PLACE].vector[i] = atlas->from_centre.vector[i];
        planes[PER_SIDE + PLACE].vector[i] = atlas->from_edge.vector[i];
    }
    planes_to_rows(planes, graph->node_at, graph->features);
    memset(graph->features[graph->first[NODE_KINDS]], 0, SPARE_NODES * FEATURES);
}
