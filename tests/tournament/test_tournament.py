import json
import os
from collections import Counter

import pytest

from solver.core.clock import Clock
from solver.core.errors import BadInput
from solver.core.threads import usable_cores
from solver.games.registry import GameSpec, read_game
from solver.stats.sprt import Sprt
from solver.tournament.checks import warnings_before
from solver.tournament.manifest import Manifest, stored_manifest, write_manifest
from solver.tournament.openings import Openings, read_openings
from solver.tournament.schedule import Schedule
from solver.tournament.settings import Settings, TimeControl, name_entrants
from tests.commands import refusal
from tests.tournament.helpers import (
    SMALL,
    TINY,
    fake,
    games,
    parse_games,
    play,
    resume,
    rows,
    timeless,
)

HEADER = (
    "game_id,game,white,black,winner,reason,turns,moves,seed,white_seconds,black_seconds,"
    "pair_id,opening_turns,white_score,move_scores,move_nodes,move_seconds"
)


def settings(*engines, game="catchup", **more):
    variant = read_game(game)
    return Settings(name_entrants(engines, variant), (variant,), seed=1, **more)


def test_a_round_robin_over_both_games(tmp_path):
    engines = ("random", "random", "random:name=third")
    done = play(tmp_path, *engines, *SMALL, "--game", "complexity", "--games", 3)
    assert str(tmp_path / "games.csv") in done.stdout
    text = (tmp_path / "games.csv").read_text()
    assert text.splitlines()[0] == HEADER
    records = parse_games(text)
    assert [record.game_id for record in records] == list(range(1, 25))
    assert set(Counter((r.game, r.white, r.black) for r in records).values()) == {2}
    assert {record.white for record in records} == {"random", "random #2", "third"}
    for record in records:
        assert record.positions()[-1].winner is record.winner
        assert record.opening_turns == (0 if record.game == "complexity" else 2)
        shape = [turn.count("/") for turn in record.moves.split()]
        for figures in (record.move_scores, record.move_nodes, record.move_seconds):
            assert [turn.count("/") for turn in figures.split()] == shape
    for odd, even in zip(records[::2], records[1::2], strict=True):
        assert (odd.white, odd.black, odd.pair_id) == (even.black, even.white, even.pair_id)
        assert odd.moves.split()[: odd.opening_turns] == even.moves.split()[: even.opening_turns]

    standings = rows(tmp_path / "standings.csv")
    assert ",".join(standings[0]) == (
        "rank,engine,games,wins,draws,losses,score,elo,elo_low,elo_high,forfeits,game,distinct_games"
    )
    assert [row["rank"] for row in standings] == ["1", "2", "3"] * 2
    for row in standings:
        own = [r for r in records if r.game == row["game"]]
        points = sum(r.winner.score for r in own if r.white == row["engine"])
        points += sum(1 - r.winner.score for r in own if r.black == row["engine"])
        assert (row["games"], float(row["score"])) == ("8", points / 8)
    assert sum(float(row["elo"]) for row in standings[:3]) == pytest.approx(0, abs=0.02)
    stored = json.loads((tmp_path / "tournament.json").read_text())
    assert {"format", "version", "seed", "cpu", "settings"} <= stored.keys()


@pytest.mark.parametrize("game", ["catchup:size=4", "complexity:turns=8"])
def test_the_games_are_the_same_for_any_number_of_jobs(tmp_path, game):
    arguments = ("auto", "mcts", "random", "--game", game, "--nodes", 200, "--games", 4)
    for name, jobs, seed in (("one", 1, 7), ("two", 2, 7), ("other", 2, 8)):
        play(tmp_path / name, *arguments, "--jobs", jobs, "--seed", seed)
    assert timeless(tmp_path / "one") == timeless(tmp_path / "two")
    assert games(tmp_path / "one")[0]["moves"] != games(tmp_path / "other")[0]["moves"]


def test_self_play_leads_with_the_balance(tmp_path):
    variants = ("--game", "complexity:turns=1", "--game", "complexity:turns=20")
    done = play(tmp_path, "random", *variants, "--games", 6)
    assert done.stdout.split()[:2] == ["Variant", "Decisive"]
    assert "turn limit 6" in done.stdout
    assert "Elo" not in done.stdout
    assert {row["opening_turns"] for row in games(tmp_path)} == {"0"}


def test_repeated_games_get_a_warning(tmp_path):
    done = play(tmp_path, fake(), *TINY, "--games", 4, "--jobs", 1, "--openings", "none")
    assert "3 of 4 games" in done.stderr


def test_an_sprt_stops_by_itself_and_stays_stopped(tmp_path):
    engines = (fake("illegal"), "random")
    done = play(tmp_path, *engines, *TINY, "--sprt", "0,150", "--jobs", 2)
    assert "H0 accepted" in done.stdout
    played = games(tmp_path)
    assert set(Counter(row["pair_id"] for row in played).values()) == {2}
    assert "H0 accepted" in resume(tmp_path).stdout
    assert games(tmp_path) == played


def test_with_one_job_an_sprt_plays_no_game_too_many(tmp_path):
    done = play(tmp_path, "greedy", "random", *SMALL, "--sprt", "-200,0", "--jobs", 1, "--seed", 1)
    assert f"H1 accepted after {len(games(tmp_path)) / 2:g} pairs" in done.stdout


def test_a_clock_runs_down_and_gains_its_increment(tmp_path):
    log = tmp_path / "log.txt"
    play(tmp_path, fake("slow"), *TINY, "--clock", "100+20", "--games", 2, "--log", log)
    lines = log.read_text().splitlines()
    sent = [line.partition("> go ")[2].split() for line in lines if "[game 1]" in line]
    first, second, *_ = filter(None, sent)
    assert " ".join(first) == "p1time 100000 p2time 100000 p1inc 20000 p2inc 20000"
    spent = float(games(tmp_path)[0]["move_seconds"].replace("?", "").split()[0])
    assert spent > 0.01  # It slept for 0.3 s, but the clock skips the stalls of a busy machine.
    assert int(second[1]) == pytest.approx(120_000 - 1000 * spent, abs=6)
    assert second[3] == "100000"


def test_a_gauntlet_pairs_only_the_first_engine():
    schedule = Schedule(settings("random:name=a", "random:name=b", "random:name=c", gauntlet=True))
    fixtures = [schedule.fixture(game_id) for game_id in range(1, schedule.total + 1)]
    met = Counter(fixture.white.name + fixture.black.name for fixture in fixtures)
    assert met == dict.fromkeys(["ab", "ba", "ac", "ca"], 10)
    assert len({fixture.seed for fixture in fixtures}) == 40


def test_a_made_name_never_takes_a_given_one():
    entrants = name_entrants(["random", "random", "random:name=random #2"], read_game())
    assert [entrant.name for entrant in entrants] == ["random", "random #3", "random #2"]


@pytest.mark.parametrize(("game", "turns"), [("catchup:size=2", 5), ("complexity", 20)])
def test_a_random_opening_never_ends_the_game(game, turns):
    schedule = Schedule(settings("random", game=game, openings=Openings(turns)))
    for game_id in range(1, 40):
        opening = schedule.opening(schedule.fixture(game_id))
        assert opening.movers
        assert len(opening.history) == turns


def test_an_opening_file_as_people_save_it(tmp_path):
    path = tmp_path / "my openings.txt"
    text = "# Centre\r\ngame: catchup:size=4\r\n\r\n1. D4 2. c3, B2  # sharp\r\na1\r\n"
    path.write_bytes(text.encode("utf-8-sig"))
    openings, (game,) = read_openings(str(path), [GameSpec()])
    assert (openings.lines, game.spec) == (("d4 b2,c3", "a1"), "catchup:size=4,rules=standard")
    schedule = Schedule(settings("random", game=game.spec, openings=openings))
    starts = [schedule.opening(schedule.fixture(game_id)).history[0] for game_id in range(1, 7)]
    assert starts == ["d4", "d4", "a1", "a1", "d4", "d4"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a1\n\na1 a1", "line 3: turn 2: a1 is occupied"),
        ("# nothing", "no game"),
        ("a1 a2 b1 b2 b3 c1 c2", "line 1: the game is over"),
        ("game: catchup:size=3\na1", "size=3"),
    ],
)
def test_bad_opening_files(tmp_path, text, message):
    (tmp_path / "openings").write_text(text)
    with pytest.raises(BadInput, match=message):
        read_openings(str(tmp_path / "openings"), [GameSpec.read("catchup:size=2")])


def test_warnings_about_unfair_limits():
    timed, many = settings("random"), usable_cores() + 1
    assert "threads on" in next(warnings_before(timed, many))
    assert not list(warnings_before(timed, usable_cores()))
    by_nodes = TimeControl(nodes=10)
    assert not list(warnings_before(settings("mcts", "mcts", "random", control=by_nodes), many))
    (warning,) = warnings_before(settings("mcts", "alphabeta", control=by_nodes), 1)
    assert "count different things" in warning


def test_settings_come_back_from_their_stored_form(tmp_path):
    control = TimeControl(nodes=10**15, clock=Clock(1e16, 0.00002), margin=0.0, timeout=1e-5)
    original = settings(
        "random", fake(), control=control, openings=Openings(lines=("e5",)), sprt=Sprt(-1, 3)
    )
    manifest = Manifest(original, {"fake": {"b\udcfcro/engine": "0"}}, "/b\udcfcro", "today")
    write_manifest(tmp_path, manifest)
    assert stored_manifest(tmp_path) == manifest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("randon", "did you mean random"),
        ("ugi", "cmd is missing"),
        ("random --games 0", "--games"),
        ("random --clock 1+", "not a clock"),
        ("random --clock 1 --time 1", "exclude each other"),
        ("random --sprt 0,5", "exactly two"),
        ("random random --sprt 5,0", "lower bound comes first"),
        ("random random --sprt 5", "two numbers"),
        ("random random --alpha 0.1", "only with --sprt"),
        ("random --game catchup --game catchup:size=5", "given twice"),
        ("random --game catchup:size=2 --openings random:7", "ask for fewer"),
        ("random --openings missing.txt", "missing.txt: cannot read it"),
        ("--resume .", "holds no tournament"),
        ("--resume . --nodes 5", "leave out --nodes"),
    ],
)
def test_bad_input_leaves_nothing_behind(tmp_path, arguments, message):
    assert message in refusal("tournament", *arguments.split(), cwd=tmp_path)
    assert not os.listdir(tmp_path)


def test_engines_of_one_game_show_it_and_a_bare_path_gets_advice(tmp_path):
    play(tmp_path, "random", "regret", "--nodes", 1, "--games", 2, "--jobs", 1)
    assert {row["game"] for row in games(tmp_path)} == {"complexity"}
    assert "like 'ugi:cmd=./Engine'" in refusal("tournament", "./Engine", "random")
