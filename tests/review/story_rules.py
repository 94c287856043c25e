"""What every review must keep to, checked from its JSON and its text alone, and games to try."""

import re
from dataclasses import replace
from random import Random

from solver.analysis.review.data import review_as_json
from solver.analysis.review.skill import quick_engine
from solver.analysis.review.text import review_as_text
from solver.core.game import Side, Winner
from solver.games.game_loop import Player, play_game
from solver.games.registry import read_game
from solver.records.record import Record

GRADES = ("best", "good", "inaccuracy", "mistake", "blunder")
FAULTS = GRADES[2:]
ENDINGS = ("whole", "resigned", "cut", "set up", "on time")
STYLES = {
    "catchup": (
        *("random", "greedy", "sparring:level=3", "sparring:level=5", "sparring:level=7"),
        *("policy", "alphabeta:depth=1,nodes=2000", "mcts:nodes=200,playouts=uniform"),
    ),
    "complexity": (
        *("random", "greedy", "mcts:model=none,nodes=15", "regret:horizon=1", "auto:nodes=30"),
    ),
}


def varied_game(spec, ending, seed):
    """A game between two players of any style, which ends as `ending` says."""
    game, random = read_game(spec), Random(f"{spec} {ending} {seed}")
    players = {side: Player(*quick_engine(random.choice(STYLES[game.name]), game)) for side in Side}
    positions = Record.leading_to(play_game(game.start(), players, seed).position).positions
    stop = random.randrange(1, len(positions) - 1) if len(positions) > 2 else 0
    if ending == "whole":
        return Record.leading_to(positions[-1])
    if ending == "set up":
        start = game.read_position(str(positions[stop]))
        return Record.leading_to(start.play(" ".join(positions[-1].history[stop:])))
    record = Record.leading_to(positions[stop])
    if ending == "cut":
        return record
    cause = "resign" if ending == "resigned" else "timeout"
    return replace(record, winner=Winner.of(random.choice(list(Side))), cause=cause)


def own(side, score):
    return score if side == "white" else 1 - score


def shown(chance):
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


def proof(turn, prefix=""):
    """The mover's proven result, if there is one."""
    return own(turn["player"], turn[f"{prefix}score"]) if turn[f"{prefix}proven"] else None


def breaches(review):
    game, text = review_as_json(review), " ".join(review_as_text(review).split())
    rules = (move_rules(game, text), story_rules(game, review), lesson_rules(game, text))
    return [name for each in rules for name, holds in each if not holds]


def move_rules(game, text):
    chances, in_turns = game["chances"], game["game"].startswith("catchup")
    for turn in game["turns"]:
        number, side, move = turn["number"], turn["player"], turn["practical"]
        before, after = own(side, move["best_score"]), own(side, move["score"])
        grade = GRADES.index(move["verdict"])
        yield f"{number}: the loss is the fall", abs(move["loss"] - (before - after)) < 1e-9
        yield f"{number}: the best move is the best", (grade == 0) == (move["best"] == turn["move"])
        yield f"{number}: best play's loss is not negative", turn["loss"] >= 0
        if in_turns:
            yield f"{number}: the graph shows the move's chance", move["score"] == chances[number]
        if grade >= 2 and move["loss"]:
            yield (
                f"{number}: a fault starts on the graph",
                move["best_score"] == chances[number - 1],
            )
        by_loss = sum(move["loss"] >= least for least in (0.05, 0.12, 0.25))
        if proof(turn) == 1:
            yield f"{number}: keeping a win is at worst an inaccuracy", grade <= 2
        elif proof(turn, "best_") == 1 and (proof(turn) == 0 or "lost the proven" in turn["why"]):
            yield f"{number}: giving a win away is at least a mistake", grade >= 3
        else:
            yield f"{number}: the verdict follows the loss", max(grade - 1, 0) == by_loss
        named = rf"(?:{number} {side.title()}|Turn {number}, {side.title()} played) {turn['move']}"
        told = set(re.findall(rf"\b{named}:? ({'|'.join(GRADES)})", text))
        yield f"{number}: one verdict is shown", told == {move["verdict"]}


def story_rules(game, review):
    headline, loser, decided, end = (
        game["headline"],
        game["loser"],
        game["decided_at"],
        review.outlooks[-1],
    )
    if game["winner"] is None and end.winner in ("white", "black"):
        yield "a proven end has a loser", loser == Side(end.winner).other
    if game["winner"] is None and not 0.1 <= game["chances"][-1] <= 0.9:
        yield "a decided end has a loser", loser is not None
    yield "only a deciding turn is called so", bool(decided) == ("was decided in" in headline)
    if review.record.positions[-1].winner and game["game"].startswith("complexity"):
        last = len(review.record.turns)
        pattern = rf"(last turn, {last}, was|in turn {last}\b.*) (a|an) (guess|error)|neither a"
        is_told = (
            re.search(pattern, headline) or f"guess decided the game in turn {last}" in headline
        )
        yield "the last turn is a guess or an error", is_told
    if loser is None:
        yield "without a loser nothing is decided", not decided and not game["guess"]
        return
    chances = [own(loser, each) for each in game["chances"]]
    moves = {turn["number"]: turn for turn in game["turns"] if turn["player"] == loser}
    if end.winner == loser or (not end.winner and chances[-1] >= 0.45):
        yield "a game that was not lost on the board has no deciding turn", not decided
    if guess := game["guess"]:
        number = guess["number"]
        yield "a guess is no fault", moves[number]["practical"]["verdict"] not in FAULTS
        yield "the headline tells of the guess", re.search(rf"turn,? {number}\b", headline)
    if decided:
        before, after = chances[decided - 1 : decided + 1]
        yield "the deciding turn is the loser's", decided in moves
        yield "the deciding turn is a fault", moves[decided]["practical"]["verdict"] in FAULTS
        yield "the chance falls at the deciding turn", before - after >= 0.05
        yield "the loser never comes back", max(chances[decided:]) < min(before, 0.5)
        yield "the game was not lost before it", proof(moves[decided], "best_") != 0
        yield "the headline reads the graph", f"from {shown(before)} to {shown(after)}" in headline
        yield "the deciding turn is the first lesson", game["lessons"][0] == decided
    elif "slipped" in headline:
        start = int(re.search(r"before turn (\d+)", headline)[1])
        for number, turn in moves.items():
            is_grave = turn["practical"]["loss"] >= 0.25 and proof(turn, "best_") != 0
            is_final = max(chances[number:]) < min(0.35, chances[number - 1] - 0.05)
            yield (
                f"{number}: no blunder hides in a slip",
                not (number >= start and is_grave and is_final),
            )


def lesson_rules(game, text):
    faults = [turn for turn in game["turns"] if turn["practical"]["verdict"] in FAULTS]
    yield "faults give lessons", len(game["lessons"]) == min(len({t["number"] for t in faults}), 5)

    def is_alive(turn):
        chances = (own(turn["player"], turn["practical"][key]) for key in ("best_score", "score"))
        return (
            proof(turn, "best_") != 0 and proof(turn) != 1 and all(0.2 < c < 0.8 for c in chances)
        )

    lessons = [
        turn
        for number, side in re.findall(r"Lesson \d\. Turn (\d+), (\w+)", text)
        for turn in faults
        if (turn["number"], turn["player"]) == (int(number), side.lower())
    ]
    yield "each lesson is a fault", [turn["number"] for turn in lessons] == game["lessons"]
    if any(map(is_alive, faults)):
        first = lessons[0]
        yield (
            "the first lesson is from a live game",
            proof(first, "best_") != 0 and proof(first) != 1,
        )
    for turn in lessons:
        reasons = turn["reasons"]
        is_over = any(each["text"].startswith("It ended the game") for each in reasons)
        is_last = turn["number"] == game["turns"][-1]["number"]
        goes_on = any(each["reply"] for each in reasons)
        yield f"{turn['number']}: the punishment is shown", goes_on or is_over or is_last
        for reason in (each for each in reasons if each["cells"]):
            is_named = any(re.search(rf"\b{cell}\b", reason["text"]) for cell in reason["cells"])
            yield f"{turn['number']}: {reason['text']} names a cell", is_named
