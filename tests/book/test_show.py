"""The book's turns, beside those of a person's games."""

import json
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
    assert played == {"d4": [3, 1, 0, 1, 0.5], "a1": [1, 0, 0, 1, 0]}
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
