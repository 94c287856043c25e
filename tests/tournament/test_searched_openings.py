"""Openings that a search chooses, and the evidence that games from them give."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import solver
from solver.games.openings import balanced_opening, plausible_opening, search_opening
from solver.games.registry import read_engine, without_book
from solver.stats.samples import share, share_of_groups
from tests.commands import output

RELEASE = Path(__file__).parents[1] / "compatibility" / "release-2670143"


def test_balanced_openings_differ_and_another_search_finds_them_about_level():
    openings = {balanced_opening(solver.Game("catchup:rules=classic"), seed) for seed in range(8)}
    scores = [solver.analyze(each, "net", nodes=6000, seed=2).score for each in openings]
    assert len(openings) == 8
    assert sum(abs(score - 0.5) for score in scores) / 8 < 0.12


def test_size_4_gets_level_openings_though_they_are_rare():
    openings = (balanced_opening(solver.Game("catchup:size=4"), seed) for seed in range(5))
    assert all(abs(search_opening(each, 3000).score - 0.5) <= 0.08 for each in openings)


@pytest.mark.parametrize("size", [2, 3])
def test_a_board_without_level_openings_still_gets_different_ones(size):
    openings = [balanced_opening(solver.Game(f"catchup:size={size}"), seed) for seed in range(12)]
    assert len(set(openings)) > 6
    assert all(each.movers for each in openings)


def test_plausible_lines_are_spread_and_shun_the_corner():
    lines = [plausible_opening(solver.Game(), 2, number).history for number in range(100)]
    firsts = Counter(line[0] for line in lines)
    assert (len(set(lines)) >= 98, len(firsts) > 4) == (True, True)
    early, late = (Counter(line[0] for line in half) for half in (lines[:50], lines[50:]))
    assert all(abs(early[first] - late[first]) <= 3 for first in firsts)
    assert not {"a1", "a5", "e1", "e9", "i1", "i5"} & firsts.keys()


def test_a_match_is_balanced_by_default_and_a_pair_shares_its_opening():
    options = {"games": 4, "seed": 1, "jobs": 1}
    games = solver.run_tournament(["greedy", "random"], **options).table()
    asked = solver.run_tournament(["greedy", "random"], openings="balanced", **options).table()
    assert [row["moves"] for row in games] == [row["moves"] for row in asked]
    openings = [tuple(row["moves"].split()[: row["opening_turns"]]) for row in games]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert len(openings[0]) == 3


def test_half_a_pair_is_finished_from_its_recorded_opening(tmp_path):
    """The opening is swapped for another seed's, as if another release had searched for it."""
    for seed in (1, 2):
        out = tmp_path / str(seed)
        solver.run_tournament(["greedy", "random"], games=2, seed=seed, jobs=1, out=out)
    mine, other = (solver.Tournament(tmp_path / seed).table()[0] for seed in "12")
    with (tmp_path / "1" / "games.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, other)
        writer.writeheader()
        writer.writerow(other | {"seed": mine["seed"]})
    output("tournament", "--resume", tmp_path / "1", "--jobs", 1)
    second = solver.Tournament(tmp_path / "1").table()[1]
    assert second["moves"].split()[:3] == other["moves"].split()[:3] != mine["moves"].split()[:3]


def test_a_stored_tournament_resumes_with_the_openings_that_it_had(tmp_path):
    folder = shutil.copytree(RELEASE / "tournament-catchup", tmp_path / "cup")
    before = solver.Tournament(folder).table()
    stored = json.loads((folder / "tournament.json").read_text())["settings"]
    assert stored["openings"] == {"random_turns": None, "lines": []}
    rows = (folder / "games.csv").read_text().splitlines(keepends=True)
    (folder / "games.csv").write_text(rows[0])
    output("tournament", "--resume", folder, "--force", "--jobs", 1)
    for old, new in zip(before, solver.Tournament(folder).table(), strict=True):
        assert (new["opening_turns"], new["moves"].split()[:2]) == (2, old["moves"].split()[:2])


def test_a_book_is_turned_off_unless_the_spec_names_it():
    game = solver.Game()
    for text, book in (("auto", "none"), ("auto:book=mine.csv", "mine.csv"), ("greedy", None)):
        assert without_book(read_engine(text, game), game).values.get("book") == book


def test_games_in_a_few_lines_are_little_evidence():
    """Each line has a winner of its own, so 100 games in four lines are about four coin tosses."""
    random, by_line, by_game = Random(1), 0, 0
    for _ in range(500):
        chances = [random.choice([0.1, 0.9]) for _ in range(4)]
        lines = [[random.random() < chance for _ in range(25)] for chance in chances]
        found = share_of_groups([(sum(line), len(line)) for line in lines], 100)
        plain = share(result for line in lines for result in line)
        by_line += found.low <= 0.5 <= found.high
        by_game += plain.low <= 0.5 <= plain.high
    assert by_game < 250 < 450 < by_line


def test_games_in_lines_of_their_own_count_fully():
    found, plain = share_of_groups([(n % 2, 1) for n in range(100)], 100), share([0, 1] * 50)
    assert (found.low, found.high) == pytest.approx((plain.low, plain.high), abs=0.003)
