"""Games that repeat are no new evidence, and self-play keeps its games apart."""

import json
import shutil
from pathlib import Path

import pytest

import solver
from solver.core.engine import Analysis, Candidate, Control, Limit
from solver.core.game import Side, Winner
from solver.core.random_engine import RandomEngine
from solver.games.registry import read_game
from solver.games.variety import VariedEngine
from solver.stats.sprt import Sprt, SprtProgress
from solver.tournament import report, tables
from solver.tournament.games_csv import COLUMNS
from solver.tournament.settings import TimeControl
from solver.tournament.tally import Tallies
from tests.commands import output, refusal
from tests.tournament.helpers import played, python

pytestmark = pytest.mark.filterwarnings("ignore:.* repeat another move for move")
SMALL = "catchup:size=3"
BY_NODES = TimeControl(nodes=50)


def records(engines, count, game="catchup:size=4"):
    return [result.record for result in played(engines, BY_NODES, game, count=count)]


def repeated(games, times):
    copies = games * times
    return [game._replace(game_id=number) for number, game in enumerate(copies, start=1)]


def estimates(games):
    tallies = Tallies(games).in_order()
    return {
        (table.__name__, index, column): value
        for table in (tables.standings_table, tables.pairings_table, tables.summary_table)
        for index, row in enumerate(table(tallies).rows)
        for column, value in row.items()
        if column.endswith(("_low", "_high", "elo", "los", "distinct_games"))
    }


@pytest.mark.parametrize("engines", [["random"], ["random", "greedy"], ["random"] * 3])
def test_copies_of_the_games_narrow_no_interval(engines):
    games = records(engines, 12)
    assert estimates(repeated(games, 5)) == pytest.approx(estimates(games), abs=1e-3)


def test_one_game_played_twenty_times_is_one_game():
    tallies = Tallies(repeated(records(["random"], 1), 20)).in_order()
    (row,) = tables.summary_table(tallies).rows
    assert (row["games"], row["repeats"], list(row.items())[-1]) == (20, 19, ("distinct_games", 1))
    # Wilson's interval for one trial.
    assert row["white_score_high"] - row["white_score_low"] == pytest.approx(0.7935, abs=1e-4)
    assert row["decisive_low"] == pytest.approx(0.2065, abs=1e-4)
    text = report.as_text(tallies, None)
    assert "The intervals count 1 distinct game, leaving out 19 repeats." in text
    assert "± 0.0" not in text


def test_a_perfect_score_gives_a_bound_and_no_rating():
    def beaten_by_greedy(engines):
        games = [
            game._replace(winner=Winner.WHITE if game.white < game.black else Winner.BLACK)
            for game in records(engines, 20)
        ]
        tallies = Tallies(games).in_order()
        return tables.standings(tallies[0]), report.as_text(tallies, None)

    (best, _, worst), text = beaten_by_greedy(["greedy", "mcts", "random"])
    assert f"≥ {best['elo_low']:+.0f} " in text
    assert f"≤ {worst['elo_high']:+.0f} " in text
    assert f"{best['elo']:+.0f}" not in text
    _, text = beaten_by_greedy(["greedy", "random"])
    assert (text.count("≥"), text.count("≤")) == (1, 0)  # Only the match's own figure.
    assert "LOS" not in text


def test_pairs_of_twins_count_as_half_as_many_games():
    games = [game._replace(opening_turns=9) for game in records(["random"], 200, SMALL)[::2]]
    twins = repeated([game for game in games for _ in range(2)], 1)
    score = Tallies(twins).in_order()[0].white_score()
    assert score.margin == pytest.approx(
        1.96 * (score.value * (1 - score.value) / 100) ** 0.5, 0.03
    )


def test_an_sprt_learns_nothing_from_repeats():
    fresh, stale = SprtProgress(Sprt(0, 50)), SprtProgress(Sprt(0, 50), patience=30)
    for game_id in range(1, 101):
        fresh.add(game_id, game_id % 2, key=game_id)
        stale.add(game_id, game_id % 2, key=game_id % 2)
    assert fresh.accepted == "H1"
    assert (stale.accepted, stale.gave_up, stale.pairs, stale.distinct_games) == (None, True, 31, 2)
    assert stale.llr == pytest.approx(Sprt(0, 50).llr([0, 0, 0, 0, 1]))


def test_an_sprt_between_engines_that_only_repeat_themselves_ends():
    options = {"nodes": 1, "openings": "none", "sprt": (0, 50), "jobs": 1}
    result = solver.run_tournament([python("first")] * 2, "catchup:size=2", **options)
    (row,) = result.table("sprt")
    assert (row["decision"], row["pairs"], row["distinct_games"]) == ("undecided", 51, 2)
    assert "gave up" in str(result)


def test_the_sprt_table(tmp_path):
    options = {"nodes": 1, "seed": 1, "jobs": 1, "out": tmp_path}
    result = solver.run_tournament(["greedy", "random"], SMALL, sprt=(-200, 0), **options)
    (row,) = json.loads(output("export", tmp_path, "--table", "sprt", "--format", "json"))
    assert (row["engine"], row["elo0"], row["elo1"], row["decision"]) == ("greedy", -200, 0, "H1")
    assert (row["llr_lower"], row["llr_upper"]) == (-2.9444, 2.9444)
    assert f"after {row['pairs']} pairs\n  LLR {row['llr']:.2f}" in str(result)
    assert row["llr"] >= row["llr_upper"]
    alone = shutil.copy(tmp_path / "games.csv", tmp_path / "alone.csv")
    assert "tournament.json" in refusal("export", alone, "--table", "sprt")
    release = Path(__file__).parents[1] / "compatibility" / "release-0.1.0"
    with pytest.raises(solver.BadInput, match="without an SPRT"):
        solver.Tournament(release / "tournament-clock").table("sprt")


@pytest.mark.parametrize("engine", ["auto:memory=8", "alphabeta:memory=8", python("first")])
def test_self_play_varies_its_games(engine):
    games = records([engine], 8, "catchup")
    assert len({game.moves for game in games}) >= 7
    assert all(game.opening_turns == 4 for game in games)
    assert [game.moves for game in records([engine], 2, "catchup")] == [g.moves for g in games[:2]]


def test_a_folder_from_before_self_play_varied_goes_on_as_it_began(tmp_path):
    options = {"nodes": 20, "jobs": 1, "seed": 1, "out": tmp_path, "resume": True}
    solver.run_tournament(["net:memory=8"], SMALL, games=2, openings="none", **options)
    stored = json.loads((tmp_path / "tournament.json").read_text())
    del stored["settings"]["varied"], stored["settings"]["searches_openings"]
    stored["settings"]["openings"]["random_turns"] = None
    (tmp_path / "tournament.json").write_text(json.dumps(stored))
    games = solver.run_tournament(["net:memory=8"], SMALL, games=8, **options).table()
    assert (len(games), len({game["moves"] for game in games})) == (8, 1)
    assert tuple(games[0]) == COLUMNS


class Listing(RandomEngine):
    def __init__(self, *candidates):
        super().__init__()
        self.candidates = tuple(Candidate(*each, visits=1) for each in candidates)

    def search(self, position, side, *arguments):
        best, listed = self.candidates[0], {side: self.candidates}
        return Analysis(position, best.move, best.score, best.winner, candidates=listed)


@pytest.mark.parametrize(
    ("engine", "good"),
    [
        (Listing(("a1", 0.4), ("a2", 0.42), ("a3", 0.44), ("a4", None)), {"a1", "a2"}),
        (Listing(("a1", 0.99), ("a2", 1.0, Winner.WHITE)), {"a1"}),
        (Listing(("a1", 0.0, Winner.BLACK), ("a2", 0.01), ("a3", 0.0, Winner.BLACK)), {"a1", "a3"}),
        (Listing(("a1", 1.0, Winner.WHITE), ("a2", 1.0, Winner.WHITE)), {"a1"}),
    ],
    ids=["close scores", "no proven loss", "a proven win is kept", "lost"],
)
def test_only_good_moves_are_drawn(engine, good):
    varied, start = VariedEngine(engine), read_game().start()
    position = start.after(start.read_turn("e5"))
    drawn = set()
    for seed in range(30):
        varied.new_game(seed)
        drawn.add(varied.search(position, Side.BLACK, Limit(nodes=1), Control()).best)
    assert drawn == good
