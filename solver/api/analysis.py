"""The analysis of a position in the public API."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal

from solver.analysis.running import DEFAULT_SECONDS, DEFAULT_TOP, TOP, RunningAnalysis
from solver.core.arguments import checked, text
from solver.core.engine import Analysis, Candidate, Focus, Limit
from solver.core.errors import located
from solver.core.game import Game
from solver.core.game import Side as Mover
from solver.core.kinds import NODE_COUNT, SEED, THREAD_COUNT
from solver.core.options import Duration
from solver.games.registry import DEFAULT_ENGINE, read_engine

from .games import Position, Side

__all__ = ["Analysis", "Candidate", "RunningAnalysis", "analyze", "start_analysis"]


def analyze(
    position: Position | str = "start",
    engine: str = DEFAULT_ENGINE,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    top: int | Literal["all"] = DEFAULT_TOP,
    candidates: Iterable[str] = (),
    side: Side | None = None,
) -> Analysis:
    """Search `position` until a limit or a proof, as `solver analyze position` does.

    `side` says whose move `best` is in a simultaneous turn; the default is White's.
    """
    root, mover, focus = _read_search_arguments(position, side, top, candidates)
    with open_engine(root.game, engine, time, nodes, threads, seed, DEFAULT_SECONDS) as running:
        return running.search(root, mover, focus=focus)


def start_analysis(
    position: Position | str = "start",
    engine: str = DEFAULT_ENGINE,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    top: int | Literal["all"] = DEFAULT_TOP,
    candidates: Iterable[str] = (),
    side: Side | None = None,
) -> RunningAnalysis:
    """As `analyze`, but it returns at once. Without a limit it runs until a proof or a stop."""
    root, mover, focus = _read_search_arguments(position, side, top, candidates)
    running = open_engine(root.game, engine, time, nodes, threads, seed, math.inf)
    running.start(root, mover, focus=focus)
    return running


def open_engine(
    game: Game,
    engine: str,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    default_time: float,
) -> RunningAnalysis:
    return RunningAnalysis.open(
        read_engine(text("engine", engine), game),
        game,
        Limit(
            checked("time", time, Duration(allow_infinite=True)),
            checked("nodes", nodes, NODE_COUNT),
        ),
        default_time=default_time,
        threads=checked("threads", threads, THREAD_COUNT),
        seed=checked("seed", seed, SEED),
    )


def _read_search_arguments(
    position: Position | str, side: Side | None, top: int | str, candidates: Iterable[str]
) -> tuple[Position, Mover | None, Focus]:
    root = position if isinstance(position, Position) else Position(position)
    with located("candidates"):
        listed = [candidates] if isinstance(candidates, str) else candidates
        turns = tuple(root.read_candidate(text("each", turn)) for turn in listed)
    mover = root.mover(side) if side is not None and root.movers else None
    return root, mover, Focus(checked("top", str(top), TOP), turns)
