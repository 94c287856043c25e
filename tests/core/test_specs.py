import math

import pytest

from solver.core.engine import Limit
from solver.core.errors import BadInput
from solver.core.options import Duration
from solver.core.specs import split_spec
from solver.games.registry import GameSpec, read_engine, read_game


@pytest.mark.parametrize(
    ("spec", "parts"),
    [
        ("MCTS", ("mcts", {})),
        ("mcts: Time = 0.2 ,name=Fast", ("mcts", {"time": "0.2", "name": "Fast"})),
        ('mcts:name="a, ""b""",nodes=3', ("mcts", {"name": 'a, "b"', "nodes": "3"})),
        ('ugi:option.Hash=8,cmd=x "a,b" c=d', ("ugi", {"option.Hash": "8", "cmd": 'x "a,b" c=d'})),
    ],
)
def test_specs_are_split(spec, parts):
    assert split_spec(spec) == parts


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("catchup:size=5,SIZE=5", "given twice"),
        ("catchup:size", "expected key=value"),
        ('catchup:rules="lead', "quotes"),
        ("catchup:size=8", "it must be 2 to 7"),
        ("catchup:size=five", "not a whole number"),
        ("catchup:sise=4", "did you mean size?"),
        ("catchup:rules=clasic", "did you mean classic?"),
        ("ketchup", "did you mean catchup?"),
    ],
)
def test_bad_game_specs_name_the_cause(spec, cause):
    with pytest.raises(BadInput) as error:
        read_game(spec)
    assert cause in str(error.value)


def test_a_spec_reads_back_to_the_same_game():
    game = read_game("catchup:rules=LEAD,size=3")
    assert game.spec == "catchup:size=3,rules=lead"
    assert read_game(game.spec) == game != read_game()


def test_the_input_fills_in_a_spec_but_may_not_contradict_it():
    shown = GameSpec.read("catchup:size=3")
    merged = GameSpec.read("catchup:rules=lead").merged(shown)
    assert merged.create().spec == "catchup:size=3,rules=lead"
    with pytest.raises(BadInput, match="input has size=3, but the game has size=4"):
        GameSpec.read("catchup:size=4").merged(shown)


@pytest.mark.parametrize(
    ("text", "seconds"), [("0.5", 0.5), ("200ms", 0.2), ("2M", 120), ("1e-2", 0.01), ("3 s", 3)]
)
def test_times_are_read(text, seconds):
    assert Duration().read(text) == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["-1", "0", "nan", "", "5 parsecs", "inf", "1e999"])
def test_bad_times_are_refused(text):
    with pytest.raises(BadInput):
        Duration().read(text)


@pytest.mark.parametrize(
    ("spec", "flags", "limit"),
    [
        ("random", Limit(), Limit(time=2)),
        ("random", Limit(nodes=5), Limit(nodes=5)),
        ("random:nodes=7", Limit(), Limit(nodes=7)),
        ("random:nodes=7", Limit(time=1, nodes=5), Limit(time=1, nodes=7)),
        ("random:time=inf", Limit(time=1), Limit(time=math.inf)),
    ],
)
def test_an_engines_keys_override_the_flags(spec, flags, limit):
    assert read_engine(spec, read_game()).limit(flags, default_time=2) == limit
