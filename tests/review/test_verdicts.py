"""Verdicts, against the plain reference rules and against an engine whose opinions are scripted."""

import re
from random import Random

import pytest

from solver.analysis.review.verdicts import Verdict
from solver.analysis.review.wording import story
from solver.core.engine import Analysis, Candidate, Engine
from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from tests.games.catchup import reference
from tests.games.complexity import reference as tanks
from tests.games.complexity.positions import BLACK_CORNERED, MIXED, position_of
from tests.review.games import record_of, reviewed, sample


def random_endgame(seed, rules="standard"):
    """The states of a random finish, and its record."""
    random = Random(seed)
    states, turns = [reference.close_endgame(random, 3, rules, 7)], []
    while states[-1].stones:
        turns.append(random.choice(states[-1].turns()))
        states.append(states[-1].after(turns[-1]))
    moves = " ".join(map(reference.write_turn, turns))
    return states, record_of(f"game: {states[0].spec}\nposition: {states[0]}\n{moves}")


@pytest.mark.parametrize("engine", ["auto", "mcts", "alphabeta"])
def test_endgame_verdicts_are_exact(engine):
    blunders = 0
    for seed in range(12):
        states, record = random_endgame(seed, ["standard", "classic", "lead"][seed % 3])
        review = reviewed(record, engine, nodes=10**6)
        for each, before, after in zip(review.judgements, states, states[1:], strict=False):
            threw = reference.winner(before) == before.mover != reference.winner(after)
            assert each.verdict is (Verdict.BLUNDER if threw else Verdict.BEST)
            assert each.loss == threw
            assert each.comparison.played.winner == reference.winner(after)
            if threw:
                assert each.comparison.best.move in reference.winning_turns(before)
                assert "lost the proven win" in each.why
            blunders += threw
    assert blunders >= 5


def test_the_reasons_are_true():
    told = {"three stones": 0, "punishes": 0, "into one of": 0}
    for seed in range(80):
        states, record = random_endgame(seed)
        for each in reviewed(record, "alphabeta", nodes=10**6).judgements:
            before, after = states[each.number - 1 : each.number + 1]
            best = before.after(each.comparison.best.move.split(","))
            if "three stones" in each.why:
                assert after.stones == 3 > best.stones
            if reply := re.search(r"(?:it|,) with (\S*\d)", each.why):
                assert reply[1] in reference.winning_turns(after)
            if join := re.search(r"would have joined .* into one of (\d+)", each.why):
                assert int(join[1]) in best.groups(before.mover)
            told = {phrase: count + (phrase in each.why) for phrase, count in told.items()}
    assert min(told.values()) >= 3


class Scripted(Engine):
    """For each list of moves, the candidates of its first, second, ... search."""

    def __init__(self, script):
        self.script, self.searched = script, []

    def new_game(self, seed):
        pass

    def search(self, position, side, limit, control, focus=None):
        moves = " ".join(position.history)
        answers = self.script.get(moves, [[Candidate("a1", 0.5)]])
        listed = answers[min(self.searched.count(moves), len(answers) - 1)]
        self.searched.append(moves)
        best = listed[0]
        return Analysis(position, best.move, best.score, best.winner, candidates={side: listed})


def first_turn(*searches, **later):
    engine = Scripted({"": searches} | {move: [listed] for move, listed in later.items()})
    return reviewed(record_of("e5"), engine).judgements[0], engine.searched


@pytest.mark.parametrize(
    ("loss", "verdict"),
    [
        *[(0, "best"), (0.049, "good"), (0.051, "inaccuracy"), (0.119, "inaccuracy")],
        *[(0.121, "mistake"), (0.249, "mistake"), (0.251, "blunder")],
    ],
)
def test_the_verdict_follows_the_loss(loss, verdict):
    judgement, _ = first_turn([Candidate("d4", 0.6), Candidate("e5", 0.6 - loss)])
    assert (judgement.verdict, judgement.loss) == (verdict, pytest.approx(loss))


def test_a_suspected_mistake_is_searched_again_and_so_is_its_rival():
    suspicion = [Candidate("d4", 0.8), Candidate("e5", 0.4)]
    judgement, searched = first_turn(suspicion, [Candidate("e5", 0.4), Candidate("d4", 0.39)])
    assert judgement.verdict is Verdict.BEST
    assert searched == ["e5", "", "d4", ""]


def test_a_close_call_is_settled_by_a_long_search():
    close, settled = ([Candidate("d4", best), Candidate("e5", 0.5)] for best in (0.8, 0.52))
    assert first_turn(close, close, settled)[0].verdict is Verdict.GOOD


def test_a_move_that_the_next_turn_liked_less_gets_a_long_search():
    blind, wiser = [Candidate("e5", 0.5)], [Candidate("d4", 0.5), Candidate("e5", 0.1)]
    judgement, _ = first_turn(blind, wiser, e5=[Candidate("a1", 0.1)])
    assert judgement.verdict is Verdict.BLUNDER


def test_a_drop_that_no_move_explains_gets_a_second_look():
    blind = [Candidate("a1", 0.9), Candidate("a2", 0.9)]
    script = {
        "": [[Candidate("e5", 0.5)]],
        "e5": [blind, [Candidate("d4", 0.5), Candidate("a1", 0.9)]],
    }
    reply = reviewed(record_of("e5 a1"), Scripted(script)).judgements[1]
    assert (reply.verdict, reply.comparison.best.move) == (Verdict.BLUNDER, "d4")


def test_visits_left_by_the_next_turns_search_do_not_hide_a_mistake():
    listed = [Candidate("e5", 0.35, visits=900), Candidate("d4", 0.5, visits=200)]
    judgement, _ = first_turn([*listed, Candidate("a1", 0.9, visits=2)])
    assert (judgement.verdict, judgement.comparison.best.move) == (Verdict.MISTAKE, "d4")


def test_a_move_is_not_blamed_for_a_loss_that_its_rival_shares():
    lost = [Candidate("a1", 0.0, Winner.BLACK)]
    listed = [Candidate("d4", 0.6), Candidate("e5", 0.5)]
    assert first_turn(listed, e5=lost, d4=lost)[0].verdict is Verdict.BEST
    judgement, _ = first_turn(listed, e5=lost)
    assert judgement.verdict is Verdict.BLUNDER
    assert "proven win" not in judgement.why


def test_a_move_is_not_blamed_when_every_reply_that_was_tried_loses():
    won = [[Candidate("i1", 1.0, Winner.WHITE)]]
    script = {
        "": [[Candidate("d4", 0.6), Candidate("e5", 0.3)]],
        "e5": [[Candidate("a2", 0.3), Candidate("a1", 0.4)]],
    }
    engine = Scripted(script | {"e5 a1": won, "e5 a2": won})
    first, second = reviewed(record_of("e5 a1"), engine).judgements
    assert (first.verdict, second.verdict) == (Verdict.BEST, Verdict.BEST)
    assert first.comparison.played.winner is None


def test_a_position_whose_tried_moves_all_lose_is_reviewed_and_not_called_proven():
    replies = [Candidate("a1"), Candidate("a2", 1.0, Winner.WHITE)]
    judgement, _ = first_turn([Candidate("d4", 0.6), Candidate("e5", 0.3)], e5=replies)
    played = judgement.comparison.played
    assert (judgement.verdict, played.score, played.winner) == (Verdict.BEST, 1, None)


@pytest.mark.parametrize("nodes", [5, 50])
def test_a_lost_endgame_is_reviewed_under_a_small_limit(nodes):
    assert len(reviewed(record_of(sample("table.txt")), nodes=nodes).judgements) == 20


def test_a_win_that_is_only_unproven_is_not_called_lost():
    judgement, _ = first_turn([Candidate("d4", 1.0, Winner.WHITE), Candidate("e5", 0.97)])
    assert judgement.verdict is Verdict.GOOD


def test_the_story_says_when_the_game_was_decided():
    won = [Candidate("a1", 1.0, Winner.WHITE)]
    engine = Scripted({"e5 a2": [won], "e5 a2 a1": [won]})
    told = story(reviewed(record_of("e5 a2 a1 resign"), engine))
    assert "After turn 2 it was a proven win for White" in told


@pytest.mark.parametrize("moves", ["e5 c4,g4", "1U@1/1D@1"])
def test_an_engine_without_scores_is_refused(moves):
    with pytest.raises(BadInput, match="does not score moves"):
        reviewed(record_of(moves), "greedy")


def last_turn(spec, position, white, black):
    record = record_of(f"game: {spec}\nposition: {position}\n{white}/{black}")
    return reviewed(record, nodes=10**5).judgements


def test_a_simultaneous_move_is_judged_against_the_strategy_and_not_the_reply():
    spec = "complexity:turns=7"
    rules, lists = tanks.Rules.of(spec), tanks.lists_of(MIXED)
    faults = 0
    for move in tanks.moves(lists[0])[::4]:
        (white, _), (again, _) = (last_turn(spec, MIXED, move, black) for black in ("1U@1", "2L@4"))
        replies = white.comparison.replies.items()
        score = sum(odds * tanks.after(rules, lists, move, reply, 1) for reply, odds in replies)
        assert white.loss == again.loss == pytest.approx(0.4 - score, abs=0.003)
        faults += "Against Black's" in white.why
    assert faults >= 3


def test_a_forced_win_is_kept_only_if_it_stands_against_every_reply():
    spec, text = f"{BLACK_CORNERED},turns=4", "2L,1U,2L/2R,1R,2L"
    rules, lists = tanks.Rules.of(spec), tanks.lists_of(text)
    replies = list(position_of(text, spec).legal_moves(Side.BLACK))
    verdicts = set()
    for move in tanks.moves(lists[0]):
        results = {reply: tanks.after(rules, lists, move, reply, 1) for reply in replies}
        white, black = last_turn(spec, text, move, max(results, key=results.get))
        assert white.verdict is (Verdict.BEST if min(results.values()) == 1 else Verdict.BLUNDER)
        assert black.verdict is Verdict.BEST
        verdicts.add(white.verdict)
    assert len(verdicts) == 2
