"""A game's `levels.json`: the fitted numbers behind its levels. `training/levels` makes it."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from msgspec import Struct, json


class ChanceFit(Struct):
    """The logarithms of the weights of the engine's win chance and of its margin."""

    levels: list[list[float]]
    """Four rows, with a value for each level below the top: the win chance's weight, how that
    changes with the empty cells, and the same two for the margin."""
    variants: dict[str, list[float]]
    """For a game's spec, what is added to the two weights."""


class SkillFit(Struct):
    """What a move gives away at each level from 1 to 8."""

    means: list[float]
    deviations: list[float]
    """The standard deviation of a mean over n moves is this, divided by the root of n."""
    variants: dict[str, list[float]]
    """For a game's spec, the factors on those figures at the lowest and at the top level."""


class LevelData(Struct):
    rungs: list[tuple[float, str]]
    """Engine specs that lie between the whole levels, each with its level."""
    chances: ChanceFit
    skill: SkillFit


def path_of(game_name: str) -> Path:
    return Path(__file__).with_name(game_name) / "levels.json"


@cache
def level_data(game_name: str) -> LevelData:
    return json.decode(path_of(game_name).read_bytes(), type=LevelData)
