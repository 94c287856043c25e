"""Records, cells and groups in the public API."""

from random import Random

import pytest

import solver
from tests.records.reading import DATA


def test_a_bulk_download_gives_rows_and_records_to_review():
    with pytest.warns(UserWarning, match="skipped 1 game"):
        records = solver.read_games(DATA / "bulk.json")
    rows = [record.as_row() for record in records]
    assert [(row["turns"], row["winner"]) for row in rows] == [
        (19, "white"),
        (14, "black"),
        (4, "draw"),
    ]
    for row, record in zip(rows, records, strict=True):
        assert solver.Position(row["moves"], row["game"]) == record.positions[-1]
        assert solver.read_games(str(record))[0].positions == record.positions
    review = solver.review(records[-1], nodes=10, seed=1).as_json()
    assert (review["number"], review["players"]) == (3, records[-1].players)


def test_games_are_chosen_and_a_broken_one_is_named():
    text = "Anna vs Ben\ne5 c4\n\nCy vs Anna\ne5 e5\n\nCy vs Di\nd4 c4"
    with pytest.warns(UserWarning, match="game 2: line 5: turn 2: e5 is occupied"):
        assert [each.as_row()["number"] for each in solver.read_games(text, player="cy")] == [3]
    assert solver.read_games(text, select="last")[0].players["black"] == "Di"
    with pytest.raises(solver.BadInput, match="e5 is occupied"):
        solver.read_games(text, select=2)


@pytest.mark.parametrize("size", [2, 5, 7])
def test_groups_are_what_the_cells_and_their_neighbours_give(size):
    position, random = solver.Game(f"catchup:size={size}").start(), Random(size)
    while position.movers:
        position = position.play(position.random_move(random=random))
    cells, game = position.cells(), position.game
    assert sorted(map(len, map(game.neighbours, cells))).count(3) == 6
    for side in ("white", "black"):
        groups = position.stone_groups(side)
        assert len(groups[0]) == position.counts()[f"{side}_largest"]
        assert sum(map(len, groups)) == list(cells.values()).count(side)
        for group in groups:
            reached = group[:1]
            for cell in reached:
                reached += [
                    n for n in game.neighbours(cell) if cells[n] == side and n not in reached
                ]
            assert sorted(reached) == sorted(group)


def test_bad_cells_and_other_games_are_refused():
    with pytest.raises(solver.BadInput, match="z9"):
        solver.Game().neighbours("z9")
    with pytest.raises(solver.BadInput, match="not played with stones"):
        solver.Position("-/-").cells()
