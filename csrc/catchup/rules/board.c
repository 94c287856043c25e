#include "catchup/rules/board.h"

#include <stdlib.h>
#include <string.h>

static const int STEP_Q[DIRECTIONS] = {1, 0, -1, -1, 0, 1};
static const int STEP_R[DIRECTIONS] = {0, 1, 1, 0, -1, -1};

static int distance_from_centre(int q, int r) { return (abs(q) + abs(r) + abs(q + r)) / 2; }

static int cell_at(const Board *board, int q, int r) {
    if (distance_from_centre(q, r) >= board->size)
        return NO_CELL;
    int index = (q + (3 * board->size - 1) * r) % board->cells;
    return index < 0 ? index + board->cells : index;
}

static void fill_neighbours_and_images(Board *board, int q, int r) {
    int cell = cell_at(board, q, r);
    board->from_centre[cell] = (uint8_t)distance_from_centre(q, r);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int next = cell_at(board, q + STEP_Q[direction], r + STEP_R[direction]);
        board->neighbour[cell][direction] = (uint8_t)next;
        board->neighbour_pair[cell][direction / 2] |= bit(next) | bit(NO_CELL);
        if (next != NO_CELL) {
            board->may_step[direction] |= bit(cell);
            board->around[cell] |= bit(next);
        }
    }
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        board->image[turn][cell] = (uint8_t)cell_at(board, q, r);
        board->image[DIRECTIONS + turn][cell] = (uint8_t)cell_at(board, r, q);
        int turned_q = -r;
        r += q;
        q = turned_q;
    }
}

void board_init(Board *board, int size, Rules rules) {
    *board = (Board){.size = size, .cells = 3 * size * (size - 1) + 1, .rules = rules};
    board->full = bit(board->cells) - 1;
    memset(board->neighbour, NO_CELL, sizeof board->neighbour);
    for (int direction = 0; direction < DIRECTIONS / 2; direction++)
        board->rotation[direction] = cell_at(board, STEP_Q[direction], STEP_R[direction]);
    int read = 0;
    for (int r = 1 - size; r < size; r++)
        for (int q = 1 - size; q < size; q++)
            if (cell_at(board, q, r) != NO_CELL) {
                board->reading_order[read++] = (uint8_t)cell_at(board, q, r);
                fill_neighbours_and_images(board, q, r);
            }
}

Bits largest_group(const Board *board, Bits stones) {
    Bits largest = 0;
    for (int size = 0; count(stones) > size;) {
        Bits group = group_with(board, lowest(stones), stones);
        stones ^= group;
        if (count(group) > size)
            size = count(largest = group);
    }
    return largest;
}

Bits largest_groups(const Board *board, Bits stones) {
    Bits all = largest_group(board, stones), next;
    for (int size = count(all); size && count(next = largest_group(board, stones ^ all)) == size;)
        all |= next;
    return all;
}

int list_groups(const Board *board, Bits stones, Bits groups[SLOTS]) {
    int length = 0;
    while (stones) {
        Bits group = group_with(board, lowest(stones), stones);
        stones ^= group;
        int place = length++;
        for (; place && count(groups[place - 1]) < count(group); place--)
            groups[place] = groups[place - 1];
        groups[place] = group;
    }
    return length;
}

bool outranks(const Board *board, Bits mine, Bits theirs) {
    while (mine) {
        Bits my_group = largest_group(board, mine), their_group = largest_group(board, theirs);
        if (count(my_group) != count(their_group))
            return count(my_group) > count(their_group);
        mine ^= my_group;
        theirs ^= their_group;
    }
    return false;
}
