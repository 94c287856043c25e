"""`measure.py FOLDER [FLAG...]` measures how far Catchup's verdicts hold, for docs/review.md.

The flags go to `solver analyze game`. The games are kept in FOLDER, so a second run only reviews.
"""

import json
import math
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median

import solver

GAMES = 20
OPENING_TURNS = 2  # Random ones, or games would repeat. Their verdicts do not count.
ENDGAME_CELLS = 14
MIDDLE_GAME_CELLS = range(25, 46)
LONG_SECONDS = 5
PLANTED_LOSS = 0.4
GRAVE = {"mistake", "blunder"}


def empty_cells(position):
    return str(position).count(".")


def chance(score, side):
    return score if side == "white" else 1 - score


def review(moves, seed, flags, seconds):
    command = [sys.executable, "-m", "solver", "analyze", "game", "--moves", moves, *flags]
    started = time.perf_counter()
    text = subprocess.check_output([*command, f"--seed={seed}", "--threads=1", "--format=json"])
    seconds.append(time.perf_counter() - started)
    return json.loads(text)[0]["turns"]


def contradictions(reviews):
    """For each verdict in a game's last cells, whether the exact solver disagrees."""

    def winner(position):
        return solver.analyze(position, "alphabeta", time=math.inf, threads=1, top=1).winner

    after = solver.Position()
    for turns in zip(*reviews, strict=True):
        before, after = after, after.play(turns[0]["move"])
        if empty_cells(before) <= ENDGAME_CELLS:
            side, result = turns[0]["player"], winner(after)
            expected = "blunder" if winner(before) == side != result else "best"
            for turn in turns:
                advice = winner(before.play(turn["best"])) if expected == "blunder" else side
                yield (turn["verdict"], turn["score"], advice) != (
                    expected,
                    result == "white",
                    side,
                )


def plant(moves, scores, random):
    """A game with a random move in its middle, if a long search says that the move loses much."""
    position, open_positions = solver.Position(), []
    for move, score in zip(moves.split(), scores.split(), strict=True):
        (side,) = position.movers
        if empty_cells(position) in MIDDLE_GAME_CELLS and 0.45 < chance(float(score), side) < 0.9:
            open_positions.append(position)
        position = position.play(move)
    if not open_positions:
        return None
    position = random.choice(open_positions)
    (side,), move = position.movers, position.random_move(random=random)
    long = solver.analyze(position, time=LONG_SECONDS, threads=1, candidates=[move])
    (played,) = (each for each in long.candidates[side] if each.move == move)
    if (loss := chance(long.score, side) - chance(played.score, side)) < PLANTED_LOSS:
        return None
    turn, position = len(position.history), position.play(move)
    while position.movers:
        position = position.play(solver.analyze(position, nodes=300, top=1).best)
    return {"moves": " ".join(position.history), "index": turn, "loss": loss}


def planted_games(games, path):
    planted = json.loads(path.read_text()) if path.exists() else []
    random, supply = Random(len(planted)), cycle(games)
    while len(planted) < GAMES:
        game = next(supply)
        planted += filter(None, [plant(game["moves"], game["move_scores"], random)])
        path.write_text(json.dumps(planted))
    return planted


def main(folder, *flags):
    settings = {"games": GAMES, "openings": f"random:{OPENING_TURNS}", "jobs": 1}
    games = solver.run_tournament(["auto"], **settings, out=folder, resume=True).table()
    seconds, agreed, wrong = [], [], []
    reviews = [[review(game["moves"], seed, flags, seconds) for seed in (1, 2)] for game in games]
    Path(folder, "reviews.json").write_text(json.dumps(reviews))
    for pair in reviews:
        verdicts = [{each["verdict"] for each in turns} for turns in zip(*pair, strict=True)]
        blunders = [both for both in verdicts[OPENING_TURNS:] if "blunder" in both]
        agreed += [both <= GRAVE for both in blunders]
        wrong += contradictions(pair)
    print(f"Seconds a game: median {median(seconds):.1f}, at most {max(seconds):.1f}")
    print(f"Blunders that the other seed calls a mistake or worse: {sum(agreed)} of {len(agreed)}")
    print(f"Endgame verdicts that the solver contradicts: {sum(wrong)} of {len(wrong)}", flush=True)
    found = [
        review(game["moves"], 1, flags, seconds)[game["index"]]["verdict"]
        for game in planted_games(games, Path(folder, "planted.json"))
    ]
    counts = ", ".join(f"{found.count(verdict)} {verdict}" for verdict in sorted(set(found)))
    print(f"Planted moves: {counts}. The slowest of all reviews took {max(seconds):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
