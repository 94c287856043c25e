"""The book's turns, beside those of a person's games."""

import csv
import io
import json
import re
import shlex
from random import Random

import solver
from solver.book.played import PlayedGame, played_turns
from solver.records.record import Record
from tests.commands import output, refusal
from tests.records.reading import records_in

# d4, e6 and f4 are mirror images. The last game has other rules.
GAMES = """\
Anna vs Ben
d4 a1 1-0

Ben vs Anna
e6 e9 0-1

Cy vs Di
f4 a1,a2

Anna vs Cy
a1 e5 0-1

Anna vs Di
size: 6
d4 a1 1-0
"""


def show(*arguments):
    return json.loads(output("book", "show", *arguments, "--format", "json"))


def test_the_book_s_turns_and_none_outside_it():
    found = show()
    assert (found["book"], found["score"]) == (True, found["candidates"][0]["score"])
    assert len(found["candidates"]) > 1
    for outside in (["a1 a2 a3 a4 a5"], ["--game", "catchup:size=4"]):
        found = show(*outside)
        assert (found["book"], found["score"], found["candidates"]) == (False, None, [])
    assert "not in the book" in output("book", "show", "a1 a2 a3 a4 a5")
    assert "only Catchup" in refusal("book", "show", "-/-")
    assert "--games" in refusal("book", "show", "--player", "Anna")


def test_games_are_counted_with_their_mirror_images(tmp_path):
    (path := tmp_path / "games.txt").write_text(GAMES)
    played = {row.pop("move"): list(row.values()) for row in show("--games", path)["played"]}
    assert played == {"d4": [3, 1, 0, 1, 0.5, ["d4", "e6", "f4"]], "a1": [1, 0, 0, 1, 0, ["a1"]]}
    anna = {
        row["move"]: row["games"] for row in show("--games", path, "--player", "anna")["candidates"]
    }
    assert anna["d4"] == 2
    # The far corners of d4 and e6 are mirror images too, so those two games are still one line.
    after = show("f4", "--games", path)["played"]
    assert sorted(row["games"] for row in after) == [1, 2]
    assert "Black's" in output("book", "show", "f4", "--games", path)


def test_a_transposition_counts_and_another_mover_does_not():
    games = list(map(PlayedGame.of, records_in("e5 a1 c3 i1 g2 1-0\nc3 i1 e5 a1 g2 0-1")))
    (turn,) = played_turns(solver.Position("e5 i1 c3 a1"), games)
    assert (turn.move, turn.games, turn.score) == ("g2", 2, 0.5)
    assert (
        played_turns(
            solver.Position(str(solver.Position("e5 i1 c3 a1")).replace(" w", " b")), games
        )
        == []
    )


def test_every_game_is_counted_once_under_a_turn_that_leads_to_its_mirror_image():
    random, game = Random(1), solver.Game("catchup:size=2")
    ends = [game.start() for _ in range(60)]
    for _ in range(2):
        ends = [end.play(end.random_move(random=random)) for end in ends]
    games = [PlayedGame.of(Record.leading_to(end)) for end in ends]
    firsts = played_turns(game.start(), games)
    assert sorted(turn.move for turn in firsts) == ["a1", "b2"]
    for first in firsts:
        replies = played_turns(game.start().play(first.move), games)
        assert sum(turn.games for turn in replies) == first.games
    # Around the centre, one stone has one form, and two stones are 1, 2 or 3 steps apart.
    assert len(played_turns(game.start().play("b2"), games)) <= 4


def cells_of(text, turn):
    """The texts in a turn's row, by the titles of the columns, which must be aligned left."""
    head, row = (
        next(line for line in text.splitlines() if line.startswith(f"{start} "))
        for start in ("Turn", turn)
    )
    titles = re.finditer(r"\S+( \S+)*", head)
    return {title[0]: row[title.start() :].split("  ")[0] for title in titles}


def test_a_player_s_results_are_their_own_and_apart_for_each_side(tmp_path):
    (path := tmp_path / "games.txt").write_text("Me vs Ben\nd7 a1 0-1\n\nBen vs Me\ne5 a1 1-0\n")
    flags = ("book", "show", "--games", path, "--player", "me")
    text = output(*flags)
    mine, theirs = cells_of(text, "b3"), cells_of(text, "e5")
    assert (mine["Me as White"], mine["Me as Black"], mine["Played as"]) == ("lost 1", "", "d7")
    assert (theirs["Me as White"], theirs["Me as Black"], theirs["Played as"]) == ("", "lost 1", "")
    rows = {r["move"]: r for r in csv.DictReader(io.StringIO(output(*flags, "--format", "csv")))}
    assert [rows["e5"][f"as_black_{key}"] for key in ("games", "won", "lost")] == ["1", "0", "1"]
    played = {row["move"]: row for row in show(*flags[2:])["played"]}
    counts = [rows["b3"][key] for key in ("games", "white_wins", "black_wins", "played_as")]
    assert (counts, "d7" in rows["b3"]["same_as"].split()) == (["1", "0", "1", "d7"], True)
    assert (played["b3"]["as_white_lost"], played["b3"]["played_as"]) == (1, ["d7"])
    assert "White won  Black won" in output(*flags[:4])


def test_every_mirror_image_can_be_found():
    assert "d7" in cells_of(output("book", "show"), "b3")["Mirror images"].split()


def test_outside_the_book_it_names_the_turn_that_left_it_and_commands_that_work(tmp_path):
    (book := tmp_path / "a book.csv").write_text(
        "format,game,position,turn,searched_score,searched_margin,nodes\n"
        '1,"catchup:size=3,rules=lead",start,c3,0.5,0,1\n'
        '1,"catchup:size=3,rules=lead",c3,b2,0.5,0,1\n'
    )
    _, left, back, search = output("book", "show", "c3 a1 a2", "--book", book).splitlines()
    assert left.endswith("The line left it after turn 2, a1.")
    back, search = (shlex.split(line.partition(": solver ")[2]) for line in (back, search))
    assert [each["move"] for each in show(*back[2:])["candidates"]] == ["b2"]
    assert search == [
        "analyze",
        "position",
        "c3",
        "a1",
        "a2",
        "--game",
        "catchup:size=3,rules=lead",
    ]
    assert "These rules have no book" in output("book", "show", "--game", "catchup:size=4")


def test_the_position_may_come_from_a_record(tmp_path):
    (path := tmp_path / "games.txt").write_text(GAMES)
    assert show("--file", path, "--select", 2, "--turn", 2) == show("e6")
    assert show("--file", path, "--player", "Di", "--select", 3, "--turn", 2) == show("f4")
    assert "--file" in refusal("book", "show", "--turn", 2)
