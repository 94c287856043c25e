"""Values against known ones, and certificates against a plain search."""

from dataclasses import replace

import pytest

from solver.core.engine import Control, Focus, Limit
from solver.core.game import Side, Winner
from tests.games.complexity import reference
from tests.games.complexity.positions import (
    BLACK_CORNERED,
    ISAS,
    MIXED,
    VARIANTS,
    analyse,
    engine_for,
    last_turns,
    open_position,
    position_of,
)

ROUNDING = 5e-7
SPEED_SUITE = [
    line.split("\t")
    for line in (reference.DATA / "complexity-speed.tsv").read_text().splitlines()[1:]
]


def assert_value(analysis, horizon, score):
    assert analysis.certificate.horizon == horizon
    assert 0 <= analysis.certificate.gap <= 0.001
    assert abs(analysis.score - score) <= analysis.certificate.gap + ROUNDING


def test_known_values(isa):
    for case in reference.known("complexity-values.jsonl"):
        position = position_of(case["position"], case["game"])
        analysis = analyse(f"regret:horizon={case['horizon']}", position)
        assert_value(analysis, case["horizon"], case["score"])


@pytest.mark.parametrize("engine", ["regret", "auto", "regret:threads=3", "regret:memory=1"])
def test_the_speed_suite(engine):
    for text, score in SPEED_SUITE:
        assert_value(analyse(engine, position_of(text), depth=2), 2, float(score))


def assert_certified(analysis):
    """The strategies are no more exploitable than the gap says, and each listed score is right."""
    rules = reference.Rules.of(analysis.position.game.spec)
    lists, certificate = reference.lists_of(analysis.position), analysis.certificate
    scores = {
        side: reference.scores_against(
            rules, lists, side.value, analysis.strategies[side.other], certificate.horizon
        )
        for side in Side
    }
    upper, lower = max(scores[Side.WHITE].values()), min(scores[Side.BLACK].values())
    assert upper - lower <= certificate.gap + 1e-9
    assert (
        lower - certificate.gap / 2 - 1e-9 <= analysis.score <= upper + certificate.gap / 2 + 1e-9
    )
    assert certificate.gap <= 0.001
    for side, candidates in analysis.candidates.items():
        assert sum(analysis.strategies[side].values()) == 1
        best_first = sorted(scores[side].values(), reverse=side is Side.WHITE)
        for candidate, expected in zip(candidates, best_first, strict=False):
            assert candidate.score == pytest.approx(scores[side][candidate.move], abs=1e-4)
            assert candidate.score == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("engine", ["regret", "auto"])
def test_exploitability_over_one_turn(engine):
    for case in reference.known("complexity-values.jsonl")[::3]:
        position = position_of(case["position"], case["game"])
        assert_certified(analyse(engine, position, depth=1))


@pytest.mark.parametrize(
    ("spec", "text", "top"),
    [(VARIANTS[4], "1U,1R/2R,1U", 8), (VARIANTS[5], "1R,2L/1L,2D", None)],
)
def test_exploitability_over_two_turns(spec, text, top):
    analysis = analyse("regret:horizon=2", position_of(text, spec), top=top)
    assert len(analysis.candidates[Side.BLACK]) == (top or 7 * analysis.position.turn + 8)
    assert len(analysis.strategies[Side.WHITE]) > 2
    assert_certified(analysis)


@pytest.mark.parametrize("text", [SPEED_SUITE[0][0], SPEED_SUITE[4][0]])
def test_horizon_three_is_the_matrix_game_of_its_subgames(text):
    position = position_of(text)
    analysis = analyse("regret:horizon=3", position)
    engine = engine_for("regret:horizon=2", position)

    def score_after(moves):
        after = position.after(moves)
        if after.winner:
            return after.winner.score
        return engine.search(after, Side.WHITE, Limit(), Control()).score

    for side in Side:
        replies = analysis.strategies[side.other].items()
        best = max(
            side.share(
                sum(odds * score_after({side: move, side.other: to}) for to, odds in replies)
            )
            for move in position.legal_moves(side)
        )
        assert side.share(best) == pytest.approx(analysis.score, abs=2e-4)


def test_threads_and_a_small_table_keep_the_value_at_horizon_three():
    position = position_of(SPEED_SUITE[5][0])
    alone = analyse("regret:horizon=3", position)
    for options in ("threads=4", "memory=1"):
        other = analyse(f"regret:horizon=3,{options}", position)
        assert other.certificate.horizon == 3
        assert abs(other.score - alone.score) <= other.certificate.gap + alone.certificate.gap


def test_every_build_gives_the_same_answer(monkeypatch):
    answers = set()
    for isa in ISAS:
        monkeypatch.setenv("SOLVER_ISA", isa)
        for engine in ("regret", "mcts"):
            found = analyse(engine, position_of(MIXED), nodes=5000)
            answers.add(
                repr((engine, found.nodes, found.score, found.strategies, found.candidates))
            )
    assert len(answers) == 2


def test_unfinished_is_the_chance_of_an_open_game():
    position = position_of(SPEED_SUITE[0][0])
    analysis = analyse("regret:horizon=1", position)
    white, black = analysis.strategies.values()
    expected = sum(
        white[one] * black[other]
        for one in white
        for other in black
        if position.after({Side.WHITE: one, Side.BLACK: other}).movers
    )
    assert 0 < expected < 1
    assert analysis.certificate.unfinished == pytest.approx(expected)


def test_a_named_candidate_is_scored_however_bad():
    position = position_of(MIXED)
    every = analyse("regret:horizon=2", position, top=None).candidates
    worst = {side: every[side][-1] for side in Side}
    turn = {side: worst[side].move for side in Side}
    listed = analyse("regret:horizon=2", position, top=1, turns=(turn,)).candidates
    for side in Side:
        assert listed[side][1:] == (replace(worst[side], asked=True),)


def test_the_horizon_stops_at_the_turn_limit():
    analysis = analyse("regret:horizon=5", position_of(MIXED, "complexity:turns=7"))
    assert_value(analysis, 1, 0.4)
    assert (analysis.certificate.unfinished, analysis.winner) == (0, None)
    assert analysis.notes == ("The turn limit cuts horizon 5 to 1.",)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [({"nodes": 1}, "The node limit was reached"), ({"time": 1e-9}, "Time ran")],
)
def test_an_unsolved_horizon_gives_the_deepest_solved(limits, cause):
    analysis = analyse("regret:horizon=9", position_of(MIXED), **limits)
    assert_value(analysis, 1, 0.4)
    assert analysis.notes[0].startswith(cause)
    assert analysis.notes[0].endswith("before horizon 9 was solved; this is horizon 1.")


def test_only_a_forced_result_has_a_winner():
    seen = set()
    for position in last_turns():
        rules, lists = reference.Rules.of(position.game.spec), reference.lists_of(position)
        whites, blacks = map(reference.moves, lists)
        rows = [[reference.after(rules, lists, w, b, 1) for b in blacks] for w in whites]
        sure = max(map(min, rows)), min(map(max, zip(*rows, strict=True)))
        forced = {(1, 1): Winner.WHITE, (0, 0): Winner.BLACK, (0.5, 0.5): Winner.DRAW}.get(sure)
        assert analyse("regret", position).winner is forced
        seen.add(forced)
    assert seen == {None, *Winner}


@pytest.mark.parametrize("engine", ["regret", "auto"])
def test_deepening_stops_at_a_forced_win(engine):
    analysis = analyse(engine, position_of("1L,2L/1R,2L", BLACK_CORNERED))
    assert (analysis.winner, analysis.score, analysis.certificate.horizon) == (Winner.WHITE, 1, 2)
    assert_certified(analysis)


def test_an_open_game_is_no_proven_draw():
    analysis = analyse("regret:horizon=2", position_of("-/-"))
    assert (analysis.score, analysis.winner) == (0.5, None)


@pytest.mark.parametrize("turns", [100, 99])
def test_the_longest_lists_keep_a_small_gap(turns):
    position = open_position(f"complexity:turns={turns}", turns - 1, seed=turns)
    engine = engine_for("regret:memory=1", position)
    analysis = engine.search(position, Side.WHITE, Limit(), Control(), Focus(None))
    assert analysis.certificate.gap <= 0.001
    assert len(analysis.candidates[Side.WHITE]) == 7 * turns + 1
