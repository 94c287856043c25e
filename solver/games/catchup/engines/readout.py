"""Makes an analysis of what a search has found. Nothing here changes the search."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from solver.core.engine import Analysis, Candidate
from solver.core.game import Side, Winner

from ..states import LOSS, WIN, State, after
from .budget import Budget
from .root import Proofs, Root

LINES_FOR = 50  # Candidates further down show only their own move.


@dataclass(frozen=True, slots=True)
class Finding:
    """What is estimated of one turn and its mirror images, for the mover."""

    turn: int
    rank: tuple[float, ...] = (-math.inf,)
    """Orders the turns that have the same proof."""
    chance: float | None = None
    margin: float | None = None
    visits: Mapping[int, float] = field(default_factory=dict)
    """For each of the images."""


def listed(root: Root, proofs: Proofs, findings: Iterable[Finding]) -> list[Finding]:
    """The `findings`, one for each set of mirror images, filled up to the number wanted and ranked.
    There is always one, and it is not needlessly lost. The turns that were asked about stay."""
    key = root.mirrors.key
    known = {key(each.turn): each for each in findings}
    for turn in (*(turn for turn, proof in proofs.turns.items() if proof == WIN), *root.asked):
        known.setdefault(key(turn), Finding(turn))
    hopeful = sum(proofs.of(turn) != LOSS for turn in known)
    for turn in root.legal_turns():
        if len(known) >= root.top and (hopeful or proofs.of_root == LOSS):
            break
        hopeful += key(turn) not in known and proofs.of(turn) != LOSS
        known.setdefault(key(turn), Finding(turn))
    order = sorted(known.values(), key=lambda each: (proofs.of(each.turn), each.rank), reverse=True)
    asked = set(map(key, root.asked))
    return [each for at, each in enumerate(order) if at < root.top or key(each.turn) in asked]


def line_from(root: Root, turn: int, likely_turn: Callable[[State], int]) -> list[int]:
    line, state = [turn], root.after(turn)
    while state[2] and (reply := likely_turn(state)):
        line.append(reply)
        state = after(root.game, state, reply)
    return line


def analysis_of(
    root: Root,
    proofs: Proofs,
    budget: Budget,
    list_findings: Callable[[], Sequence[Finding]],
    line_of: Callable[[int], list[int]],
) -> Analysis:
    """The findings are as `listed` gives them. Listing them comes after the search's time."""
    seconds, candidates = budget.seconds, list[Candidate]()
    for finding in list_findings():
        images = root.mirrors.images(finding.turn)
        asked = [turn for turn in root.asked if turn in images]
        has_line = root.wants_report and (len(candidates) < LINES_FOR or asked)
        line = line_of(finding.turn) if has_line else [finding.turn]
        for turn in images if root.lists_all else asked or [finding.turn]:
            # Where its images are listed too, each has its own visits, so that they still add up.
            visits = finding.visits.get(turn, 0) if root.lists_all else sum(finding.visits.values())
            mirrored = [root.mirrors.mirrored(images[turn], each) for each in line]
            candidates.append(_candidate(root, proofs.of(turn), finding, mirrored, visits))
    return Analysis(
        root.position,
        best=candidates[0].move,
        score=candidates[0].score,
        winner=_winner(root.side, proofs.of_root),
        nodes=budget.nodes,
        seconds=seconds,
        candidates={root.side: tuple(candidates)},
        margin=candidates[0].margin,
    )


def _candidate(
    root: Root, proof: int, finding: Finding, line: list[int], visits: float
) -> Candidate:
    write, winner = root.game.cells.write, _winner(root.side, proof)
    estimate = None if finding.chance is None else root.side.share(finding.chance)
    _, *images = root.mirrors.images(line[0])
    return Candidate(
        move=write(line[0]),
        score=winner.score if winner else estimate,
        winner=winner,
        visits=round(visits),
        line=tuple(map(write, line)),
        margin=None if finding.margin is None else root.side.sign * finding.margin + 0.0,
        same_as=tuple(sorted(map(write, images))),
        asked=line[0] in root.asked,
    )


def _winner(side: Side, proof: int) -> Winner | None:
    return Winner.of(side if proof == WIN else side.other) if proof else None
