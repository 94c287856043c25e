import json
import sys
from pathlib import Path

import pytest

import solver
from solver.cli import main
from tests.commands import output

GAMES = {"catchup:size=3": "c3 b2,b3 c2,c4 d2", "complexity": "1U@1/2D@1 2R@1/1L@2"}
LIMITS = {"nodes": 60, "seed": 3}


@pytest.mark.parametrize(("game", "moves"), GAMES.items())
def test_a_review_is_the_command_s(game, moves, tmp_path, monkeypatch, capsys):
    path = tmp_path / "game.txt"
    path.write_text(f"game: {game}\n{moves}\n")
    flags = ["--nodes", "60", "--seed", "3", "--level", "5", "--format", "json"]
    monkeypatch.setattr(sys, "argv", ["solver", "analyze", "game", str(path), *flags])
    with pytest.raises(SystemExit):
        main.main()
    (printed,) = json.loads(capsys.readouterr().out)
    assert solver.review(path, level=5, **LIMITS).as_json() == printed
    for record in (moves.replace(" ", "\r\n"), solver.Position(moves, game)):
        review = solver.review(record, game=game, level=5, **LIMITS)
        assert review.as_json()["turns"] == printed["turns"]
        assert moves.split()[-1].split("/")[0] in str(review)


def test_a_summary_is_the_command_s_though_each_review_chose_a_level(tmp_path):
    weak = "a1 i1,i5 a5,e1 e9,i3 a3,c1 g1,g7 c7,b1 h1,h6 b6,d1 f1,f8 d8,a2 i2,i4"
    strong = "b3 e4,g2 e6,f4 f5,h3 c2,h2 d2,g6 d7,f7 c6,d5"
    (path := tmp_path / "games.pgn").write_text(f"{weak} *\n\n{strong} *\n")
    reviews = [solver.review(each, **LIMITS) for each in solver.read_games(path)]
    assert len({each.as_json()["level"] for each in reviews}) > 1
    flags = "--nodes", "60", "--seed", "3", "--summary", "--format", "json"
    assert solver.summarize(reviews) == json.loads(output("analyze", "game", path, *flags))


def test_one_game_of_several_is_chosen():
    two = '[White "Ann"]\n1. e5 c4,g4 *\n\n[White "Bob"]\n1. e4 *\n'
    with pytest.raises(solver.BadInput, match="2 games; choose one with `select`"):
        solver.review(two)
    for select in (2, "last"):
        assert solver.review(two, select=select, nodes=10).as_json()["players"]["white"] == "Bob"


@pytest.mark.parametrize(
    ("record", "keywords", "message"),
    [
        ("e5 e5", {}, "e5 is occupied"),
        (5, {}, "record must be a str"),
        (__file__, {}, "give the file as Path"),
        (Path("no-such-file"), {}, "no-such-file: cannot read"),
        ("e5", {"level": 9}, "level: .*9.* is out of range"),
        ("e5", {"select": 3}, "no game 3"),
        (solver.Position("e5"), {"game": "complexity"}, "the input is catchup"),
    ],
)
def test_bad_arguments_are_named(record, keywords, message):
    with pytest.raises(solver.BadInput, match=message):
        solver.review(record, **keywords)
