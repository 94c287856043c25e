"""One search call: what it was asked, what it may still spend, and the analysis it ends in."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain, combinations
from math import comb
from typing import TYPE_CHECKING

from solver.core.engine import Analysis, Candidate, Control, Focus, Limit
from solver.core.game import Position, Side, Winner

from ..native import native_module
from ..rules import CatchupPosition
from .mirrors import Mirrors

if TYPE_CHECKING:
    from ..native._native import State, Step

WIN, UNKNOWN, LOSS = 1, 0, -1
_UNLIMITED = 2**53
_LINES_FOR = 50  # Candidates further down show only their own move.


@dataclass(frozen=True, slots=True)
class Finding:
    """What is known of one turn, for the mover."""

    chance: float | None = None
    visits: int = 0
    proof: int = UNKNOWN
    merit: float = -math.inf
    """Orders the turns that have the same proof."""
    margin: float | None = None


class SearchContext:
    def __init__(
        self,
        position: Position,
        side: Side,
        limit: Limit,
        control: Control,
        focus: Focus,
        read_out: Callable[[SearchContext], Analysis],
    ) -> None:
        """`read_out` makes an analysis. It may not disturb the search if that `is_interim`."""
        assert isinstance(position, CatchupPosition)
        self._started = time.perf_counter()
        self._deadline = self._started + limit.seconds(position, side)
        self._first_node = control.nodes
        self._node_limit = limit.nodes or _UNLIMITED
        self._ended: float | None = None
        self._control = control
        self.stop = control.stop
        self._cells = position.game.cells
        self._board = position.game.board
        self._make_step = native_module(position.game.size).Step
        self.position, self.side, self.root = position, side, position.state
        self.empties = position.empty.bit_count()
        self.mirrors = Mirrors(position)
        self.turn_count = self.count_turns(self.root)
        self.lists_all = focus.top is None
        self.wants_report = focus.top != 0
        self.top = min(max(self.turn_count if focus.top is None else focus.top, 1), self.turn_count)
        self.asked = list(dict.fromkeys(self._cells.of_move(turn[side]) for turn in focus.turns))
        self.proof = UNKNOWN
        self.turn_proofs: dict[int, int] = {}
        self.depth: int | None = None
        self.is_interim = False
        self._read_out = read_out

    @property
    def nodes(self) -> int:
        return self._control.nodes - self._first_node

    @property
    def breadth(self) -> int:
        """How many of the best turns are sure to hold `top` that are not mirror images."""
        return min((self.top - 1) * (1 + len(self.mirrors.symmetries)) + 1, self.turn_count)

    @property
    def going(self) -> bool:
        return (
            not self._control.stopped
            and self.nodes < self._node_limit
            and time.perf_counter() < self._deadline
        )

    def step(self, nodes: int = _UNLIMITED, share: float = 1) -> Step:
        """The budget for the next piece of work: `nodes`, within a share of what is left."""
        nodes = max(min(nodes, int(share * (self._node_limit - self.nodes))), 0)
        seconds = share * (self._deadline - time.perf_counter())
        step: Step = self._make_step(self._control, seconds, nodes)
        return step

    def after(self, turn: int, state: State | None = None) -> State:
        state = state or self.root
        return state[1], state[0] | turn, self._board.stones_after(state, turn)

    def decided(self, state: State) -> int:
        return self._board.decided(state)

    def count_turns(self, state: State) -> int:
        empties = (self._cells.full ^ state[0] ^ state[1]).bit_count()
        return sum(comb(empties, stones + 1) for stones in range(state[2]))

    def legal_turns(self) -> Iterator[int]:
        """Longest first."""
        mine, theirs, stones = self.root
        empty = [bit for bit in self._cells.bit.values() if not bit & (mine | theirs)]
        for count in range(stones, 0, -1):
            yield from map(sum, combinations(empty, count))

    def prove_root(self, proof: int, winning_turn: int = 0) -> None:
        self.proof = proof or self.proof
        if winning_turn:
            self.prove_turn(winning_turn, WIN)

    def prove_turn(self, turn: int, proof: int) -> None:
        if proof:
            self.turn_proofs |= dict.fromkeys(self.mirrors.images(turn), proof)
        if proof == WIN:
            self.proof = WIN
        elif self.proof == UNKNOWN and len(self.turn_proofs) == self.turn_count:
            self.proof = LOSS

    def proof_of(self, turn: int) -> int:
        return LOSS if self.proof == LOSS else self.turn_proofs.get(turn, UNKNOWN)

    def unproven_of_interest(self) -> list[int]:
        """The turns that must be proven too, once the position is, if the limits allow. Those
        that were asked about come first."""
        if self.proof == LOSS or not self.going:
            return []
        turns = dict.fromkeys(chain(self.asked, self.legal_turns() if self.lists_all else ()))
        return [turn for turn in turns if turn not in self.turn_proofs]

    def report(self, activity: str = "", milestone: bool = False) -> None:
        self._control.report(lambda: replace(self._so_far(), activity=activity), milestone)

    def _so_far(self) -> Analysis:
        """Reading out records proofs, which would steer the search, so it works on a copy."""
        interim = copy(self)
        interim.is_interim, interim.turn_proofs = True, dict(self.turn_proofs)
        interim.top = min(self.top, _LINES_FOR)
        return self._read_out(interim)

    def end_search(self) -> None:
        """Listing every turn comes after this, outside the limits."""
        self._ended = time.perf_counter()

    def ranked(self, findings: Mapping[int, Finding]) -> list[int]:
        """The turns to list, best first. There is always one, and it is not needlessly lost.
        Unless all are listed, mirror images are listed once, as the one that was asked about."""
        kind = int if self.lists_all else self.mirrors.key
        turns: dict[int, int] = {}
        for turn in chain(findings, self.turn_proofs, self.asked):
            turns.setdefault(kind(turn), turn)
        turns |= {kind(turn): turn for turn in reversed(self.asked)}
        hopeful = sum(self.proof_of(turn) != LOSS for turn in turns.values())
        for turn in self.legal_turns():
            if len(turns) >= self.top and (hopeful or self.proof == LOSS):
                break
            hopeful += kind(turn) not in turns
            turns.setdefault(kind(turn), turn)

        def key(turn: int) -> tuple[int, float]:
            finding = findings.get(self._searched_image(turn, findings), Finding())
            return -self.proof_of(turn), -finding.merit

        order = sorted(dict.fromkeys([*turns.values(), *self.asked]), key=key)
        return order[: self.top] + [turn for turn in order[self.top :] if turn in self.asked]

    def _searched_image(self, turn: int, findings: Mapping[int, Finding]) -> int:
        """Of the turn and its mirror images, the one whose finding stands for them all."""
        if not self.mirrors.symmetries:
            return turn
        known = [image for image in self.mirrors.images(turn) if image in findings]
        return max(known, key=lambda image: findings[image].merit, default=turn)

    def conclude(
        self,
        findings: Mapping[int, Finding],
        likely_turn: Callable[[State], int],
        heat: Sequence[float] = (),
        notes: tuple[str, ...] = (),
    ) -> Analysis:
        for turn, finding in findings.items():
            self.prove_turn(turn, finding.proof)
        candidates = [
            self._candidate(turn, findings, likely_turn if self._shows_line(rank, turn) else None)
            for rank, turn in enumerate(self.ranked(findings))
        ]
        shares = {name: heat[bit.bit_length() - 1] for name, bit in self._cells.bit.items() if heat}
        return Analysis(
            self.position,
            best=candidates[0].move,
            score=candidates[0].score,
            winner=self._winner(self.proof),
            nodes=self.nodes,
            seconds=(self._ended or time.perf_counter()) - self._started,
            candidates={self.side: tuple(candidates)},
            heat={name: share for name, share in shares.items() if share > 0},
            notes=notes,
            margin=candidates[0].margin,
            depth=self.depth,
        )

    def _shows_line(self, rank: int, turn: int) -> bool:
        return self.wants_report and (rank < _LINES_FOR or turn in self.asked)

    def _candidate(
        self, turn: int, findings: Mapping[int, Finding], likely_turn: Callable[[State], int] | None
    ) -> Candidate:
        searched = self._searched_image(turn, findings)
        finding, winner = findings.get(searched, Finding()), self._winner(self.proof_of(turn))
        score = None if finding.chance is None else self.side.share(finding.chance)
        line = [turn]
        if likely_turn:
            symmetry = self.mirrors.images(searched)[turn]
            line = [
                self.mirrors.mirrored(symmetry, each) for each in self._line(searched, likely_turn)
            ]
        sign = 1 if self.side is Side.WHITE else -1
        _, *images = self.mirrors.images(turn)
        return Candidate(
            move=self._cells.write(turn),
            score=winner.score if winner else score,
            winner=winner,
            # Where its images are listed too, each has its own, so that they still add up.
            visits=(findings.get(turn, Finding()) if self.lists_all else finding).visits,
            line=tuple(map(self._cells.write, line)),
            margin=None if finding.margin is None else sign * finding.margin + 0.0,
            same_as=tuple(sorted(map(self._cells.write, images))),
            asked=turn in self.asked,
        )

    def _winner(self, proof: int) -> Winner | None:
        return Winner.of(self.side if proof == WIN else self.side.other) if proof else None

    def _line(self, turn: int, likely_turn: Callable[[State], int]) -> list[int]:
        line, state = [turn], self.after(turn)
        while state[2] and (reply := likely_turn(state)):
            line.append(reply)
            state = self.after(reply, state)
        return line
