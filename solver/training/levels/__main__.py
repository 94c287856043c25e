"""Fits a game's level model, and writes the weights to its `levels.json`.

    python -m solver.training.levels GAME FOLDER

The games are kept under FOLDER. After a change to an engine, start with an empty one.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from tqdm import tqdm

import solver.games
from solver.analysis.review.level_model import Weights
from solver.core.game import Game, Side
from solver.games.game_loop import play_game
from solver.games.registry import GAMES, read_game
from solver.records.record import Record

from .self_play import chosen_moves, players, self_play

GAMES_A_LEVEL = {
    "catchup": (400, 400, 600, 1000, 800, 1200, 300, 30),
    "complexity": (400, 400, 500, 400, 300, 24, 16),
}
TURNS_A_LEVEL = {
    "catchup": (1200, 1200, 1800, 3000, 2400, 3600, 1000, 1000),
    "complexity": (500,) * 7,
}
MOST_UNEVEN_GAMES = 100
RIDGE = 0.5
SMOOTHNESS = 30.0  # Ties each level's weights to the next one's, so that they share their games.
NEWTON_STEPS = 15

Inputs = Sequence[float]


@dataclass
class Samples:
    """Of one level. Each result is White's."""

    positions: list[tuple[Inputs, float]] = field(default_factory=list)
    secret_moves: list[tuple[Inputs, float]] = field(default_factory=list)
    skills: list[Inputs] = field(default_factory=list)


def collect(folder: Path, game: Game, level: int, games: int, turns: int) -> Samples:
    features, seated = GAMES[game.name].level_features(game), players(game, level)
    samples, random = Samples(), Random(level)
    records = self_play(folder, game, level, games)
    share = turns / sum(len(record.turns) for record in records)
    for record in records:
        assert record.winner
        chosen = range(record.opening_turns, len(record.turns))
        for index in (index for index in chosen if random.random() < share):
            position, moves = record.positions[index], record.moves(index)
            samples.skills += filter(
                None, (features.of_skill(position, *each) for each in moves.items())
            )
            seen = record.positions[index : index + 1 + (len(moves) == 1)]
            samples.positions += [
                (features.of_position(each), record.winner.score) for each in seen if each.movers
            ]
            if len(moves) == 1 or level > len(features.quick_levels):
                continue
            for side, move in moves.items():
                inputs = features.of_secret_move(position, side, move)
                samples.secret_moves.append((inputs, record.winner.score))
            # A review also scores moves that the level would never choose.
            side = random.choice(position.movers)
            move = position.random_move(side, random)
            played = play_game(position.after(moves | {side: move}), seated, random.getrandbits(48))
            inputs = features.of_secret_move(position, side, move)
            samples.secret_moves.append((inputs, played.winner.score))
    return samples


def uneven_skills(game: Game, level: int, games: int) -> list[Inputs]:
    """The level's moves against other levels. Self-play hardly shows a lopsided position."""
    features, random = GAMES[game.name].level_features(game), Random(level)
    own = players(game, level)
    others = [players(game, each + 1) for each in range(len(features.quick_levels))]
    skills: list[Inputs] = []
    for _ in range(games):
        side, seed = random.choice(list(Side)), random.getrandbits(48)
        seated = random.choice(others) | {side: own[side]}
        record = Record.leading_to(play_game(game.start(), seated, seed).position)
        skills += [
            features.of_skill(position, side, move) for position, move in chosen_moves(record, side)
        ]
    return [each for each in skills if each]


def fit_results(levels: Sequence[Sequence[tuple[Inputs, float]]]) -> list[list[float]]:
    """A logistic regression for each level."""
    if not levels[0]:
        return []
    width = len(levels[0][0][0])
    steps = np.diff(np.eye(len(levels)), axis=0)
    penalty = np.kron(SMOOTHNESS * steps.T @ steps + RIDGE * np.eye(len(levels)), np.eye(width))
    data = [(np.array([x for x, _ in each]), np.array([y for _, y in each])) for each in levels]
    weights = np.zeros(len(levels) * width)
    for _ in range(NEWTON_STEPS):
        gradient, curvature = penalty @ weights, penalty.copy()
        for level, (inputs, results) in enumerate(data):
            own = slice(level * width, (level + 1) * width)
            chances = 1 / (1 + np.exp(-inputs @ weights[own]))
            gradient[own] += inputs.T @ (chances - results)
            curvature[own, own] += (inputs.T * chances * (1 - chances)) @ inputs
        weights -= np.linalg.solve(curvature, gradient)
    return _rounded(weights.reshape(len(levels), width))


def fit_skill(levels: Sequence[Sequence[Inputs]]) -> list[list[float]]:
    """A multinomial regression of the level on a move, with every level equally likely."""
    inputs = np.array([each for level in levels for each in level], dtype=float)
    sizes = np.array([len(level) for level in levels])
    truth = np.repeat(np.eye(len(levels)), sizes, axis=0)
    weight = np.repeat(sizes.mean() / sizes, sizes)[:, None]
    weights = np.zeros((len(levels), inputs.shape[1]))
    for _ in range(NEWTON_STEPS):
        scores = inputs @ weights.T
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        gradient = (weight * (odds - truth)).T @ inputs + 4 * RIDGE * weights
        spread = (np.sqrt(weight) * odds)[:, :, None] * inputs[:, None, :]
        flat = spread.reshape(len(inputs), -1)
        curvature = 4 * RIDGE * np.eye(weights.size) - flat.T @ flat
        for level in range(len(levels)):
            own = slice(level * inputs.shape[1], (level + 1) * inputs.shape[1])
            curvature[own, own] += (inputs.T * weight[:, 0] * odds[:, level]) @ inputs
        weights -= 0.7 * np.linalg.solve(curvature, gradient.ravel()).reshape(weights.shape)
    return _rounded(weights)


def _rounded(weights: Any) -> list[list[float]]:
    return [[round(float(each), 3) for each in row] for row in weights]


def write(name: str, levels: Sequence[Samples]) -> None:
    modelled = levels[: len(GAMES[name].level_features(read_game(name)).quick_levels)]
    weights = Weights(
        fit_results([each.positions for each in modelled]),
        fit_results([each.secret_moves for each in modelled]),
        fit_skill([each.skills for each in levels]),
    )
    text = (
        json.dumps({"format": 1, **weights._asdict()}).replace("], ", "],\n").replace("[[", "[\n[")
    )
    (Path(solver.games.__file__).parent / name / "levels.json").write_text(text + "\n")


def main(name: str, folder: str) -> None:
    game, levels = read_game(name), []
    for level, games in enumerate(tqdm(GAMES_A_LEVEL[name], unit="level"), start=1):
        turns = TURNS_A_LEVEL[name][level - 1]
        levels.append(collect(Path(folder, "fit"), game, level, games, turns))
        levels[-1].skills += uneven_skills(game, level, min(games, MOST_UNEVEN_GAMES))
    write(name, levels)


if __name__ == "__main__":
    main(*sys.argv[1:])
