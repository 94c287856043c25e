"""The analysis of a position, as the public API shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from solver.analysis.running import (
    DEFAULT_TOP,
    TOP,
    RunningAnalysis,
    seed_or_drawn,
)
from solver.core import engine as inner
from solver.core.errors import located
from solver.core.kinds import NODE_COUNT, SEED, THREAD_COUNT
from solver.core.options import Duration
from solver.games.registry import DEFAULT_ENGINE, GAMES, read_engine

from .arguments import checked, text
from .games import Position, Side, Winner, mover_of, unwrap, winner_name, wrap

__all__ = ["Analysis", "Candidate", "analyze"]


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A move that the search considered."""

    move: str
    score: float | None
    """White's expected result after it. None if it was never searched."""
    winner: Winner | None
    """Set only when proven."""
    visits: int
    probability: float
    """Its weight in the side's mixed strategy, in a simultaneous turn."""
    line: tuple[str, ...]
    """The expected continuation, starting with the move."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What `analyze` found. `str` gives the text that `solver analyze position` prints."""

    position: Position
    best: str | None
    """The move to play. In a simultaneous turn it is drawn from the side's strategy."""
    score: float | None
    """White's expected result, whoever is to move. None from an engine that has no opinion."""
    winner: Winner | None
    """Set only when proven."""
    candidates: Mapping[Side, tuple[Candidate, ...]]
    """Each mover's moves, best first."""
    strategies: Mapping[Side, Mapping[str, float]]
    """In a simultaneous turn, every move that a side plays with a probability above 0."""
    horizon: int | None
    """The turns ahead that the strategies were solved for. None if they were only sampled."""
    gap: float | None
    """How far the strategies can be from perfect play, in the game cut at `horizon`."""
    nodes: int
    seconds: float
    _inner: inner.Analysis = field(repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        """The object that `solver analyze position --format json` prints."""
        return GAMES[self._inner.position.game.name].renderer.as_json(self._inner)

    def __str__(self) -> str:
        return GAMES[self._inner.position.game.name].renderer.as_text(self._inner, False)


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
    root = unwrap(position)
    spec = read_engine(text("engine", engine), root.game)
    seconds = checked("time", time, Duration(allow_infinite=True))
    limit = inner.Limit(seconds, checked("nodes", nodes, NODE_COUNT))
    threads = checked("threads", threads, THREAD_COUNT)
    seed = seed_or_drawn(checked("seed", seed, SEED))
    with located("candidates"):
        listed = [candidates] if isinstance(candidates, str) else candidates
        turns = tuple(root.read_turn(text("each", turn)) for turn in listed)
    focus = inner.Focus(checked("top", str(top), TOP), turns)
    if not root.movers:
        return _public(inner.Analysis.of_finished(root))
    mover = root.movers[0] if side is None else mover_of(root, side)
    with RunningAnalysis.open(spec, root.game, limit, threads=threads, seed=seed) as running:
        return _public(running.search(root, mover, focus=focus))


def _public(analysis: inner.Analysis) -> Analysis:
    certificate = analysis.certificate
    return Analysis(
        position=wrap(analysis.position),
        best=analysis.best,
        score=analysis.score,
        winner=winner_name(analysis.winner),
        candidates={
            side.value: tuple(map(_candidate, analysis.candidates.get(side, ())))
            for side in analysis.position.movers
        },
        strategies={
            side.value: {str(move): weight for move, weight in strategy.items()}
            for side, strategy in analysis.strategies.items()
        },
        horizon=certificate.horizon if certificate else None,
        gap=certificate.gap if certificate else None,
        nodes=analysis.nodes or 0,
        seconds=analysis.seconds,
        _inner=analysis,
    )


def _candidate(candidate: inner.Candidate) -> Candidate:
    return Candidate(
        move=candidate.move,
        score=candidate.score,
        winner=winner_name(candidate.winner),
        visits=candidate.visits,
        probability=candidate.probability,
        line=candidate.line or (candidate.move,),
    )
