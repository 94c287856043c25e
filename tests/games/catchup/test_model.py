"""The learned evaluator as players meet it: its file, its symmetry and its search."""

import hashlib
import struct
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from solver.core.engine import Control, Limit
from solver.core.errors import BadInput
from solver.core.game import Side
from solver.core.isa import available_isas
from solver.games.catchup.model import SHIPPED, Model, Shape, read_model, shipped_model
from solver.games.catchup.native import native_module
from tests.commands import analyze, refusal
from tests.games.catchup import reference
from tests.games.catchup.searching import RULES, engine_for, position_of, search

FORMAT_1 = Path(__file__).parents[2] / "compatibility" / "release-0.1.0" / "model.net"
MIDDLE_GAME = "e5 d6,f5 e6,f4 d4,e3,e7 c4,d5 f7,g3,g4"


def random_state(random, size, rules):
    state = reference.State(size, rules)
    for _ in range(random.randrange(len(state.empty) // 3)):
        state = state.after(random.sample(state.empty, random.randint(1, state.stones)))
    return state


def judged(state, model=None):
    """The value, and the prior of each empty cell by name."""
    position = position_of(state, state.spec)
    value, priors, _, _ = (
        (model or shipped_model(position.game)).net(position.game).evaluate(position.state)
    )
    bits = position.game.cells.bit
    return value, {name: priors[bits[name].bit_length() - 1] for name in state.empty}


def images(size):
    """A flip and a sixth of a turn, from the board as drawn. They give all twelve symmetries."""
    names = {
        (row - size + 1, 2 * place - len(row_names) + 1): name
        for row, row_names in enumerate(reference.rows(size))
        for place, name in enumerate(row_names)
    }
    yield {name: names[y, -x] for (y, x), name in names.items()}
    yield {name: names[(x + y) // 2, (x - 3 * y) // 2] for (y, x), name in names.items()}


@pytest.mark.parametrize("size", range(2, 8))
def test_a_turned_or_flipped_position_is_judged_exactly_alike(size):
    random = Random(size)
    for rules in RULES * 3:
        state = random_state(random, size, rules)
        value, priors = judged(state)
        assert sum(priors.values()) == pytest.approx(1, abs=1e-4)
        for image in images(size):
            white, black = (frozenset(map(image.get, side)) for side in (state.white, state.black))
            twin = reference.State(size, rules, white, black, state.mover, state.stones)
            moved = {image[name]: prior for name, prior in priors.items()}
            assert judged(twin) == (value, pytest.approx(moved, rel=1e-4))


@pytest.mark.parametrize("shape", [Shape(3, 32, 64), Shape(2, 64, 32), Shape(2, 64, 64)])
@pytest.mark.parametrize("size", [3, 5, 7])
def test_every_build_judges_alike_even_with_wild_weights(size, shape, monkeypatch):
    random, shipped = Random(1), shipped_model()
    wild = Model(shape, random.randbytes(2 * native_module(size).parameter_count(shape)))
    states = [random_state(random, size, rules) for rules in RULES * 4]
    answers = []
    for isa in available_isas():
        monkeypatch.setenv("SOLVER_ISA", isa)
        answers.append([judged(state, model) for state in states for model in (shipped, wild)])
    assert all(answer == answers[0] for answer in answers)
    assert all(0 <= value <= 1 for value, _ in answers[0])


def test_the_shipped_model_knows_who_wins_close_endgames():
    random, right = Random(3), 0
    for rules in RULES * 20:
        state = reference.close_endgame(random, 3, rules, 6)
        right += (judged(state)[0] > 0.5) == (reference.winner(state) == state.mover)
    assert right >= 50


def test_the_shipped_model_beats_playouts_with_a_tenth_of_the_simulations():
    wins = 0
    for seed, side in enumerate([*Side] * 5):
        position = position_of(["e5", "d4", "c3", "d5", "b2"][seed // 2])
        engines = {side: ("net", 200), side.other: ("mcts", 2000)}
        while position.movers:
            (mover,) = position.movers
            move = search(position, *engines[mover], top=0, seed=seed).best
            position = position.after({mover: move})
        wins += position.winner == side.value
    assert wins >= 8


def test_the_chances_that_it_reports_come_true():
    """Its favourites win about as often as it says. The raw means would be 12 points too modest."""
    random, surprises = Random(1), []
    for _ in range(100):
        position, scores = position_of(reference.State(5, "standard"), "catchup"), []
        engine = engine_for(position, "auto:memory=4")
        while True:
            (mover,) = position.movers
            analysis = engine.search(position, mover, Limit(nodes=200), Control())
            if analysis.winner:
                break
            scores.append(analysis.score)
            move = position.random_move(mover, random) if len(scores) < 3 else analysis.best
            position = position.after({mover: move})
        surprises += [
            (analysis.winner.score - score) * (1 if score > 0.5 else -1)
            for score in scores[2:]
            if 0.15 < abs(score - 0.5) < 0.4
        ]
    assert abs(sum(surprises) / len(surprises)) < 0.07


def test_any_number_of_threads_share_one_tree():
    position = position_of("e5 c4,g4 d6,f3")
    engine = engine_for(position, "auto:threads=24,book=none")
    alone, together = (search(position, each, 12_000) for each in ("net", engine))
    assert engine.tree.forest.threads == 24
    assert together.nodes == 12_000
    assert together.score == pytest.approx(alone.score, abs=0.1)


def test_a_model_of_the_first_format_still_gives_its_answers():
    value, priors = judged(reference.State(5, "standard").after(["e5"]), read_model(FORMAT_1))
    assert value == pytest.approx(0.3655956, abs=1e-6)
    assert priors["d4"] == pytest.approx(0.0326652, abs=1e-6)


@pytest.mark.parametrize(("rules", "file"), [("standard", "standard.net"), ("lead", "default.net")])
def test_a_named_model_is_the_one_that_plays(rules, file):
    words = "e5", "--game", f"catchup:rules={rules}", "--nodes", 200
    named, shipped, other = (
        analyze(*words, "--engine", engine)["candidates"]
        for engine in (f'net:model="{SHIPPED.with_name(file)}"', "net", f'net:model="{FORMAT_1}"')
    )
    assert named == shipped != other


def test_a_model_is_written_as_it_was_read():
    for path in (SHIPPED, FORMAT_1):
        assert read_model(path).as_bytes() == path.read_bytes()


def with_header(data, *fields):
    body = data[:8] + struct.pack(f"<{len(fields)}I", *fields) + data[8 + 4 * len(fields) : -32]
    return body + hashlib.sha256(body).digest()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a model file"),
        (lambda data: b"PK\3\4" + data, "not a model file"),
        (lambda data: data[:5], "cut short"),
        (lambda data: data[:5000], "cut short: 5,000 of"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\n", "checksum"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "checksum"),
        (lambda data: with_header(data, 3, 3), "later release"),
        (lambda data: with_header(data, 0, 3), "header"),
        (lambda data: with_header(data, 1, 2**32 - 1), "header"),
        (lambda data: with_header(data, 2, 8 | 3 << 16), "cut short"),
        (lambda data: with_header(data, 2, 3 | 5 << 16), "cut short"),
        (lambda data: with_header(data, 2, 3 | 6 << 16), "header"),
        (lambda data: with_header(data, 2, 3, 48), "header"),
        (lambda data: with_header(data, 2, 3, 32, 4), "header"),
        (lambda data: with_header(data, 2, 3, 32, 64, 0), "header"),
    ],
)
def test_a_spoilt_model_is_refused_with_the_cause(spoil, cause):
    with pytest.raises(BadInput, match=cause):
        Model.of_bytes(spoil(SHIPPED.read_bytes()))


@pytest.mark.parametrize("command", [("analyze", "position", "--engine"), ("tournament", "random")])
def test_a_missing_model_is_named_before_any_work(command, tmp_path):
    assert "model no.net: cannot read it" in refusal(*command, "net:model=no.net", cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_longer_search_is_surer_of_the_same_mean_up_to_a_limit():
    model = replace(shipped_model(), calibration=2)
    assert model.chance(0.75, 1000) == pytest.approx(0.9, abs=0.001)  # Odds of 3, squared.
    short, usual, long, endless = (model.chance(0.6, n) for n in (0, 1000, 30_000, 10**9))
    assert 0.6 < short < usual < long == endless
