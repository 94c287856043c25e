"""What every engine owes its caller, and how the players play."""

from collections import Counter
from random import Random
from threading import Thread

import pytest

from solver.core.engine import Control, Limit
from solver.core.game import Side, Winner
from tests.games.complexity import reference
from tests.games.complexity.positions import (
    MIXED,
    analyse,
    engine_for,
    last_turns,
    open_position,
    position_of,
)

SEARCHERS = ["auto", "auto:model=none", "regret", "mcts", "mcts:model=none"]
ENGINES = [*SEARCHERS, "greedy", "random"]


def play(engine, position, side, **limits):
    return engine.search(position, side, Limit(**limits), Control())


def scores_against(position, side, strategy):
    rules, lists = reference.Rules.of(position.game.spec), reference.lists_of(position)
    scores = reference.scores_against(rules, lists, side.value, strategy, 1)
    return {move: side.share(score) for move, score in scores.items()}


@pytest.mark.parametrize("spec", ENGINES)
def test_a_seed_fixes_the_search_whatever_came_before(spec):
    position = position_of(MIXED)
    engine = engine_for(spec, position)

    def answers():
        engine.new_game(5)
        found = [play(engine, position, side, nodes=3000) for side in (*Side, *Side)]
        return [(each.best, each.score, each.nodes) for each in found]

    assert answers() == answers()


@pytest.mark.parametrize("spec", [*SEARCHERS, "greedy"])
def test_being_asked_for_one_side_changes_nothing_for_the_other(spec):
    position = position_of(MIXED)
    engine = engine_for(spec, position)
    for seed in range(10):
        engine.new_game(seed)
        alone = play(engine, position, Side.BLACK, nodes=300).best
        engine.new_game(seed)
        play(engine, position, Side.WHITE, nodes=300)
        assert play(engine, position, Side.BLACK, nodes=300).best == alone


@pytest.mark.parametrize("spec", SEARCHERS)
def test_the_node_limit_is_kept(spec):
    position = position_of(MIXED)
    assert 2000 <= play(engine_for(spec, position), position, Side.WHITE, nodes=2000).nodes <= 2001


@pytest.mark.parametrize("spec", SEARCHERS)
def test_a_reused_control_gives_each_search_its_whole_node_limit(spec):
    position, control = position_of(MIXED), Control()
    engine, found = engine_for(spec, position), []
    for _ in range(2):
        engine.new_game(1)
        analysis = engine.search(position, Side.WHITE, Limit(nodes=2000), control)
        found.append((analysis.best, analysis.score, analysis.nodes))
    assert found[0] == found[1]
    assert control.nodes >= 4000


@pytest.mark.parametrize(("name", "key"), [("mcts", "exploration=0.5"), ("auto", "spread=0.5")])
def test_a_spec_can_tune_the_search(name, key):
    position = position_of(MIXED)
    plain, changed = (
        play(engine_for(spec, position), position, Side.WHITE, nodes=2000)
        for spec in (name, f"{name}:tune.{key}")
    )
    assert plain.score != changed.score


@pytest.mark.parametrize(
    "spec", [f"{name}:threads={n}" for name in ("auto", "regret", "mcts") for n in (1, 3)]
)
def test_an_endless_search_stops_with_a_legal_move(spec):
    position = open_position("complexity:turns=100,start=a1D+b1D+d4U+c4U,walls=a2+b2+c1", 60, 1)
    engine, found = engine_for(spec, position), []
    control = Control(lambda make, milestone: control.stop())
    search = Thread(
        target=lambda: found.append(engine.search(position, Side.BLACK, Limit(), control)),
        daemon=True,
    )
    search.start()
    search.join(60)
    assert found[0].best in set(position.legal_moves(Side.BLACK))


@pytest.mark.parametrize("spec", SEARCHERS)
def test_a_search_stopped_before_it_starts_still_moves(spec):
    position, control = position_of(MIXED), Control()
    control.stop()
    analysis = engine_for(spec, position).search(position, Side.WHITE, Limit(), control)
    assert analysis.best in set(position.legal_moves(Side.WHITE))


@pytest.mark.parametrize(
    "spec", ["auto:contempt=0", "auto:model=none,contempt=0,punish=0", "regret"]
)
@pytest.mark.parametrize("side", Side)
def test_the_moves_played_are_mixed_so_that_no_reply_exploits_them(spec, side):
    position = position_of(MIXED, "complexity:turns=7")
    engine = engine_for(spec, position)
    played = Counter(play(engine, position, side).best for _ in range(600))
    replies = scores_against(position, side.other, {move: n / 600 for move, n in played.items()})
    assert max(replies.values()) <= side.other.share(0.4) + 0.06


def test_mcts_nears_the_equilibrium_and_claims_no_certificate():
    position = position_of(MIXED, "complexity:turns=7")
    analysis = analyse("mcts", position, nodes=100_000)
    best = [max(scores_against(position, s, analysis.strategies[s.other]).values()) for s in Side]
    assert sum(best) - 1 < 0.04
    assert analysis.score == pytest.approx(0.4, abs=0.02)
    assert (analysis.certificate, analysis.winner) == (None, None)


def test_mcts_sees_past_the_next_turn():
    position = position_of("2U,1R,2U,1U,1R/1D,1L,2R,2R,1R", "complexity:turns=7")
    assert abs(analyse("regret:horizon=1", position).score - 0.701294) > 0.05
    assert analyse("mcts:model=none", position, nodes=150_000).score == pytest.approx(
        0.701294, abs=0.025
    )


def test_mcts_goes_on_when_its_memory_is_full():
    assert analyse("mcts:model=none,memory=1", position_of(MIXED), nodes=30_000).nodes == 30_000


@pytest.mark.parametrize("side", Side)
def test_greedy_makes_the_best_reply_to_chance(side):
    position = position_of(MIXED)
    scores = scores_against(position, side, dict.fromkeys(position.legal_moves(side.other), 1 / 50))
    best = analyse("greedy", position, side=side).best
    assert scores[best] == pytest.approx(max(scores.values()))


def test_the_tank_counter_takes_forced_wins_and_keeps_sure_draws():
    kinds = Counter()
    for position in last_turns():
        replies = list(position.legal_moves(Side.BLACK))
        lines = [scores_against(position, Side.WHITE, {reply: 1}) for reply in replies]
        rows = {move: [line[move] for line in lines] for move in lines[0]}
        sure = max(map(min, rows.values()))
        if sure == 0 or sure != min(max(line.values()) for line in lines):
            continue
        analysis = play(
            engine_for("auto:model=none,contempt=0,punish=0", position), position, Side.WHITE
        )
        assert min(rows[analysis.best]) == sure
        assert (analysis.winner is Winner.WHITE) == (sure == 1) == (min(rows[analysis.best]) == 1)
        kinds[sure] += 1
    assert set(kinds) == {0.5, 1}


@pytest.mark.parametrize(
    ("spec", "least"), [("auto", 0.85), ("regret", 0.6), ("mcts:model=none", 0.7)]
)
def test_the_searchers_beat_chance(spec, least):
    start, random, points = position_of("-/-"), Random(3), 0
    engine = engine_for(spec, start)
    for side in [*Side] * 15:
        position = start
        while position.movers:
            move = play(engine, position, side, nodes=500).best
            reply = position.random_move(side.other, random)
            position = position.after({side: move, side.other: reply})
        points += side.share(position.winner.score)
    assert points / 30 >= least
