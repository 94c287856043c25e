"""`solver play`, typed at through a pipe and on a terminal."""

import json
import shlex
import signal

import pytest

from solver.core.engine import Control, Limit
from solver.games.registry import GAMES, create_engine, read_engine, read_game
from tests.commands import SOLVER, output, refusal
from tests.review.games import DATA, record_of
from tests.terminals import Terminal

ENDGAME = "B.W/..BB/WWBB./BWWB/B.W w 3"
RECORD_FOLLOWS = "`solver play --moves` read it:"


def play(*arguments, typed="", **options):
    """What was said, and the record that closes it."""
    text = output("play", *arguments, "--seed", 1, "--threads", 1, input=typed, **options)
    said, _, record = text.partition(RECORD_FOLLOWS)
    return said, record.strip()


def test_a_typo_asks_again_and_undo_takes_back_both_moves():
    said, record = play("--level", 1, typed="undo\ne55\nhnit\n\nE5\nundo\nd4\nquit\na1\n")
    assert "There is no move to take back." in said
    assert "Did you mean hint?" in said
    assert said.count("Try again.") == 1
    turns = record_of(record).turns
    assert (turns[0], len(turns)) == ("d4", 2)


def test_the_engine_opens_when_the_person_is_black():
    said, record = play("--side", "black", "--level", 3, typed="resign\n")
    assert "Black resigns. White wins." in said
    assert (len(record_of(record).turns), record_of(record).result) == (
        1,
        "White won by resignation",
    )


def test_the_engine_the_hint_and_the_coach_agree_with_the_book_and_say_so():
    first, reply = json.loads(output("book", "show", "--format", "json"))["candidates"][0]["line"][
        :2
    ]
    flags = "--engine", "auto", "--nodes", 100, "--side", "black", "--coach"
    said, _ = play(*flags, typed=f"hint\neval\n{reply}\n")
    assert f"White plays {first}, from the opening book." in said
    assert f"Hint, from the opening book: {reply} " in said
    assert said.partition("Best play")[2].splitlines()[1].split()[0] == reply
    assert "Take it back" not in said


def test_following_the_hint_wins_a_won_game_and_the_review_command_runs():
    said, _ = play(ENDGAME, "--level", 8, typed="hint\n")
    assert "(White's chance: proven win)" in said
    assert {"d2", "e2"} <= set(said.partition("Hint: ")[2].split()[0].split(","))
    said, record = play(ENDGAME, "--side", "both", typed="d2 e2 d1\na2\nc5\n")
    assert "White wins." in said
    command = shlex.split(said.partition("To review it: solver ")[2].partition("\n\n")[0])
    (review,) = json.loads(output(*command, "--format", "json"))
    assert [turn["move"] for turn in review["turns"]] == list(record_of(record).turns)


@pytest.mark.parametrize(
    ("game", "typed"),
    [("catchup:size=6,rules=lead", "f11\nk1,a1\n"), ("complexity:walls=b2", "1u 1\n2D@1\n")],
)
def test_the_closing_record_and_a_saved_file_resume_the_game(tmp_path, game, typed):
    (tmp_path / "taken.txt").write_text("mine")
    typed += "save taken.txt\nsave no/folder.txt\nsave my game.txt\n"
    said, record = play("--game", game, "--side", "both", typed=typed, cwd=tmp_path)
    assert said.count("Try again.") == 2
    assert (tmp_path / "taken.txt").read_text() == "mine"
    assert record_of(record).positions[0].game == read_game(game)
    assert record_of(record).turns
    assert play("--side", "both", "--moves", record)[1] == record
    assert play("--side", "both", "--file", tmp_path / "my game.txt")[1] == record


def test_a_turn_of_a_record_is_retried():
    said, record = play("--file", DATA / "table.txt", "--turn", 4)
    assert "White: Level 4. Black: You." in said
    assert record_of(record).turns == ("e4", "d4,e5", "e6,f4,f5")


def test_the_coach_offers_a_fault_back_and_explains_one_that_stays():
    said, record = play(ENDGAME, "--coach", typed="a2\nyes\na2\nresign\n")
    first, second = said.split("Take it back?")[1:]
    assert "Taken back." in first
    assert "Better was" not in first
    assert "Better was" in second
    assert record_of(record).turns[0] == "a2"
    assert "Coach" not in play(ENDGAME, typed="a2\n")[0]


def test_eval_and_try_leave_the_game_as_it_is():
    said, record = play(ENDGAME, typed="eval\ntry a2\ntry\ntry a9\n")
    evaluation, trial = said.split("White> ")[1:3]
    assert "level 4 players, proven win with best play" in evaluation
    assert "proven loss with best play" in trial
    assert "[W]" in trial
    assert said.count("Try again.") == 2
    assert not record_of(record).turns


def test_a_secret_move_is_tried_against_the_present_list_or_a_reply():
    typed = "try 1u 2\ntry 1u 2 2D@1\ntry 1U@2/2D@1\n"
    said, _ = play("--moves", "1U@1/1D@1", "--level", 1, "--nodes", 20, typed=typed)
    alone, spaced, joint = said.split("White> ")[1:4]
    assert "2. 1U/-" in alone
    assert all("1. 1U/2D" in each and "2. 1U/1D" in each for each in (spaced, joint))


def test_flags_lower_a_levels_limits():
    typed = {"typed": "e5\n"}
    lowered = play("--level", 6, "--nodes", 10, **typed)[1]
    assert lowered == play("--level", 3, **typed)[1] != play("--level", 6, **typed)[1]


def test_the_engines_secret_move_does_not_depend_on_the_persons():
    moves = ("--moves", "1U@1/1D@1 2L@1/2R@1", "--level", 2)
    games = [play(*moves, typed=typed) for typed in ("1R@3\n", "oops\n2U@1\n")]
    assert len({record.rpartition("/")[2] for _, record in games}) == 1
    said = games[0][0]
    assert said.index("Black has chosen") < said.index("White>") < said.index("3. 1R/")


def test_two_people_type_unseen_and_ctrl_c_prints_the_moves():
    with Terminal([*SOLVER, "play", "--game", "complexity", "--side", "both"]) as terminal:
        terminal.read_until("White (unseen)> ")
        terminal.type("2L@9")
        seen = terminal.read_until("White (unseen)> ")
        terminal.type("2L@1")
        seen += terminal.read_until("Black (unseen)> ")
        assert "2L" not in seen
        terminal.type("1D@1")
        assert "1. 2L/1D" in terminal.read_until("White (unseen)> ")
        terminal.process.send_signal(signal.SIGINT)
        terminal.read_until(RECORD_FOLLOWS)
        terminal.read_until("2L@1/1D@1")
        assert terminal.process.wait(60) == 130


@pytest.mark.parametrize("name", GAMES)
def test_every_level_makes_a_legal_move(name):
    start = read_game(name).start()
    side, levels = start.movers[0], GAMES[name].levels
    assert len(set(levels)) == 8
    for level in levels:
        engine = create_engine(read_engine(level, start.game), start.game)
        engine.new_game(1)
        assert engine.search(start, side, Limit(nodes=20), Control()).best in start.legal_moves(
            side
        )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--level", 9), "--level"),
        (("--level", 1, "--engine", "auto"), "not both"),
        (("--turn", 3), "--turn needs a game record"),
        (("--file", "-"), "cannot be stdin"),
    ],
)
def test_bad_flags(arguments, cause):
    assert cause in refusal("play", *arguments, input="")
