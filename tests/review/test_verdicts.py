"""Verdicts, against the plain reference rules and against an engine whose opinions are scripted."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random

import pytest

from solver.analysis.review.alternating import judge_turns
from solver.analysis.review.chances import Chances
from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.searcher import Searcher, Stopped
from solver.analysis.review.story import headline
from solver.analysis.review.text import review_as_text
from solver.analysis.review.verdicts import Verdict
from solver.analysis.review.wording import lead, swing
from solver.cli.review_commands import lesson_commands
from solver.core.engine import Analysis, Candidate, Engine
from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from tests.games.catchup import reference
from tests.games.complexity import reference as tanks
from tests.games.complexity.positions import BLACK_CORNERED, MIXED, position_of
from tests.review.games import record_of, reviewed, running, sample

GRAVE = (Verdict.MISTAKE, Verdict.BLUNDER)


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
            assert each.by_best_play.verdict is (Verdict.BLUNDER if threw else Verdict.BEST)
            assert each.by_best_play.loss == each.gave_up_win == threw
            assert each.comparison.played.winner == reference.winner(after)
            if threw:
                assert each.comparison.best.move in reference.winning_turns(before)
                assert each.verdict in (Verdict.MISTAKE, Verdict.BLUNDER)
            blunders += threw
    assert blunders >= 5


def test_a_turn_starts_where_the_one_before_ended():
    shares, record = [], record_of(sample("table.txt"))
    review = Reviewer(running(record.positions[0].game, nodes=50), shares.append).review(record)
    assert len(review.judgements) == 20
    assert Verdict.BLUNDER in (each.verdict for each in review.chosen_by(Side.WHITE))
    for before, turn in pairwise(review.judgements):
        assert turn.comparison.best.score == before.comparison.played.score
        assert turn.before == pytest.approx(before.after, abs=0 if turn.is_fault else 0.1)
    assert shares == sorted(shares)
    assert (shares[0] > 0, shares[-1]) == (True, 1)


def test_a_review_can_be_stopped():
    record = record_of("e5 c4,g4")
    reviewer = Reviewer(running(record.positions[0].game), lambda share: reviewer.stop())
    with pytest.raises(Stopped):
        reviewer.review(record)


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
        found = best.move, best.score, best.winner, limit.nodes
        return Analysis(position, *found, candidates={side: listed})


def by_best_play(moves, engine, reserve=9):
    record = record_of(moves)
    game = record.positions[0].game
    turns, _ = judge_turns(Searcher(running(game, engine)), Chances(game, 8), record, reserve)
    return [judgement for (judgement,) in turns]


def first_turn(*searches, **later):
    """Unless `later` says otherwise, the position after e5 bears out the last search."""
    played = [Candidate("a1", each.score) for each in searches[-1] if each.move == "e5"]
    script = {"": searches, "e5": [played]} | {move: [listed] for move, listed in later.items()}
    engine = Scripted(script)
    return by_best_play("e5", engine)[0], engine.searched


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


@pytest.mark.parametrize(
    ("after", "row", "told"),
    [
        (0.5502, r"good +4\.9%", "is 55%."),
        (0.53, r"inaccuracy \?! +d4 +[67]\.\d%", "fell from 60% to 53%; d4 was better."),
    ],
)
def test_the_table_shows_the_loss_that_a_verdict_goes_by(after, row, told):
    judgement, _ = first_turn([Candidate("d4", 0.6), Candidate("e5", after)])
    review = reviewed(record_of("e5"), Scripted({}), level=8)
    text = review_as_text(replace(review, turns=[[judgement]], chances=[0.7, after]))
    assert re.search(rf"1 +White +e5 +{row} +{after:.0%}", text)
    assert "a lead grows safer as the board fills" in " ".join(text.split())
    assert "`solver analyze position` assumes best play" in " ".join(text.split())
    assert swing(judgement) == f"White's chance {told}"


def test_a_suspected_mistake_is_searched_again_and_so_is_its_rival():
    suspicion = [Candidate("d4", 0.8), Candidate("e5", 0.4)]
    judgement, searched = first_turn(suspicion, [Candidate("e5", 0.4), Candidate("d4", 0.39)])
    assert judgement.verdict is Verdict.BEST
    assert searched[:5] == ["e5", "", "e5", "d4", ""]


def test_a_close_call_is_settled_by_a_long_search():
    close, settled = ([Candidate("d4", best), Candidate("e5", 0.5)] for best in (0.8, 0.52))
    assert first_turn(close, close, settled)[0].verdict is Verdict.GOOD


def test_a_verdict_that_keeps_changing_is_not_sure():
    grave, slight = ([Candidate("d4", best), Candidate("e5", 0.5)] for best in (0.8, 0.52))
    wavering, steady = (first_turn(grave, second, grave)[0] for second in (slight, grave))
    assert (wavering.verdict, wavering.sure) == (Verdict.BLUNDER, False)
    assert (steady.verdict, steady.sure) == (Verdict.BLUNDER, True)


def test_what_a_later_search_learns_is_backed_up():
    hopeful = [[Candidate("e5", 0.9), Candidate("d4", 0.3)]]
    script = {"": hopeful, "e5": [[Candidate("a1", 0.9)]], "e5 a1": [[Candidate("a2", 0.6)]]}
    for turn in by_best_play("e5 a1", Scripted(script)):
        assert (turn.verdict, turn.comparison.best.score) == (Verdict.BEST, 0.6)


def test_a_drop_that_no_move_explains_gets_a_second_look():
    blind = [Candidate("a1", 0.9), Candidate("a2", 0.9)]
    script = {
        "": [[Candidate("e5", 0.5)]],
        "e5": [blind, [Candidate("d4", 0.5), Candidate("a1", 0.9)]],
    }
    reply = by_best_play("e5 a1", Scripted(script | {"e5 a1": [[Candidate("a2", 0.9)]]}))[1]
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
    assert not judgement.gave_up_win


def test_a_move_is_not_blamed_when_every_reply_that_was_tried_loses():
    won = [[Candidate("i1", 1.0, Winner.WHITE)]]
    script = {
        "": [[Candidate("d4", 0.6), Candidate("e5", 0.3)]],
        "e5": [[Candidate("a2", 0.3), Candidate("a1", 0.4)]],
    }
    engine = Scripted(script | {"e5 a1": won, "e5 a2": won})
    first, second = by_best_play("e5 a1", engine)
    assert (first.verdict, second.verdict) == (Verdict.BEST, Verdict.BEST)
    assert first.comparison.played.winner is None


def test_a_position_whose_tried_moves_all_lose_is_reviewed_and_not_called_proven():
    replies = [Candidate("a1"), Candidate("a2", 1.0, Winner.WHITE)]
    judgement, _ = first_turn([Candidate("d4", 0.6), Candidate("e5", 0.3)], e5=replies)
    played = judgement.comparison.played
    assert (judgement.verdict, played.score, played.winner) == (Verdict.BEST, 1, None)


def test_a_lost_endgame_is_reviewed_under_a_small_limit():
    assert len(reviewed(record_of(sample("table.txt")), nodes=5, level=8).judgements) == 20


def test_a_win_that_is_only_unproven_is_not_called_lost():
    judgement, _ = first_turn([Candidate("d4", 1.0, Winner.WHITE), Candidate("e5", 0.97)])
    assert judgement.verdict is Verdict.GOOD


@pytest.mark.parametrize("moves", ["e5 c4,g4", "1U@1/1D@1"])
def test_an_engine_without_scores_is_refused(moves):
    with pytest.raises(BadInput, match="does not score moves"):
        reviewed(record_of(moves), "greedy")


def last_turn(spec, position, white, black):
    record = record_of(f"game: {spec}\nposition: {position}\n{white}/{black}")
    return reviewed(record, nodes=10**5, level=8).judgements


def test_a_simultaneous_move_is_judged_against_the_strategy_and_not_the_reply():
    spec = "complexity:turns=7"
    rules, lists = tanks.Rules.of(spec), tanks.lists_of(MIXED)
    faults = 0
    for move in tanks.moves(lists[0])[::4]:
        (white, _), (again, _) = (last_turn(spec, MIXED, move, black) for black in ("1U@1", "2L@4"))
        replies = white.comparison.replies.items()
        score = sum(odds * tanks.after(rules, lists, move, reply, 1) for reply, odds in replies)
        assert white.loss == again.loss == pytest.approx(0.4 - score, abs=0.003)
        faults += any("Against Black's" in reason.text for reason in white.reasons)
    assert faults >= 3


def test_a_game_lost_by_a_guess_says_so_with_the_odds():
    spec = "complexity:turns=7"
    rules, lists = tanks.Rules.of(spec), tanks.lists_of(MIXED)
    mixes = last_turn(spec, MIXED, "1U@1", "1U@1")[0].comparison.analysis.strategies
    results = {
        (white, black): tanks.after(rules, lists, white, black, 1)
        for white in mixes[Side.WHITE]
        for black in mixes[Side.BLACK]
    }
    white, black = min(results, key=results.get)
    odds = sum(p for reply, p in mixes[Side.BLACK].items() if results[white, reply] == 0)
    record = record_of(f"game: {spec}\nposition: {MIXED}\n{white}/{black}")
    review = reviewed(record, nodes=10**5, level=8)
    assert review.luck(1) == pytest.approx(-0.4, abs=0.003)
    assert (review.decided_at, review.guess.guess_odds) == (None, pytest.approx(odds, abs=0.02))
    assert f"A guess decided the game in turn 1. White's {white} was sound" in headline(review)
    text = review_as_text(review, partial(lesson_commands, ["--file", "game.txt"]))
    assert "Explore turn 1: solver analyze position --file game.txt --turn 1\n" in text


def test_a_forced_win_is_kept_only_if_it_stands_against_every_reply():
    spec, text = f"{BLACK_CORNERED},turns=4", "2L,1U,2L/2R,1R,2L"
    rules, lists = tanks.Rules.of(spec), tanks.lists_of(text)
    replies = list(position_of(text, spec).legal_moves(Side.BLACK))
    verdicts = set()
    for move in tanks.moves(lists[0]):
        results = {reply: tanks.after(rules, lists, move, reply, 1) for reply in replies}
        white, black = last_turn(spec, text, move, max(results, key=results.get))
        assert white.verdict in (GRAVE if min(results.values()) < 1 else [Verdict.BEST])
        assert black.verdict is Verdict.BEST
        verdicts.add(white.is_fault)
    assert len(verdicts) == 2


def test_a_margin_near_zero_is_even_and_has_no_minus():
    review = reviewed(record_of("game: catchup:size=3\nc3"))
    ((turn,),) = review.turns
    played = replace(turn.comparison.played, margin=-0.04)
    turn = replace(turn, comparison=replace(turn.comparison, played=played))
    text = review_as_text(replace(review, turns=[[turn]]))
    assert "+0.0" in text
    assert "-0.0" not in text
    assert [lead(-0.04, side) for side in Side] == ["even", "even"]
