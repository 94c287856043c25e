"""Which turns were played in a position in some games, and how those games ended."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from solver.core.game import Game, Move, Position, Side, Winner
from solver.games.catchup.rules import CatchupPosition
from solver.games.catchup.states import Mirrors, State
from solver.records.record import Record


@dataclass(frozen=True, slots=True)
class PlayedGame:
    """What a tally needs of a record. It is small, so that many games can be kept."""

    game: Game
    players: Mapping[Side, str]
    winner: Winner | None
    turns: Mapping[int, tuple[Side, State, int]]
    """By the number of stones on the board: the mover, the position, and the turn's stones."""

    @staticmethod
    def of(record: Record) -> PlayedGame:
        turns = {
            _count_stones(at.state): (at.layout.side, at.state, at.game.cells.of_move(turn))
            for at, turn in zip(record.positions, record.turns, strict=False)
            if isinstance(at, CatchupPosition)
        }
        return PlayedGame(record.root.position.game, record.players, record.winner, turns)


class PlayedTurn(NamedTuple):
    move: Move
    games: int
    white_wins: int
    draws: int
    black_wins: int
    played_as: tuple[Move, ...] = ()
    """The turn as those games have it, which may be any of its mirror images."""

    def wins(self, side: Side) -> int:
        return self.white_wins if side is Side.WHITE else self.black_wins

    @property
    def score(self) -> float | None:
        """White's share of the points, in the games that have a result."""
        finished = self.white_wins + self.draws + self.black_wins
        return (self.white_wins + self.draws / 2) / finished if finished else None


def played_turns(position: Position, games: Iterable[PlayedGame]) -> list[PlayedTurn]:
    """The commonest first. Mirror images and transpositions count as one, as in the book."""
    if not isinstance(position, CatchupPosition):
        return []
    game, side = position.game, position.layout.side
    key, to_position = game.board.canonical(position.state)
    mirrored, mirrors = game.board.mirrored, Mirrors(game, position.state)
    ended: defaultdict[Move, Counter[Winner | None]] = defaultdict(Counter)
    written: defaultdict[Move, set[Move]] = defaultdict(set)
    for each in games:
        found = each.turns.get(_count_stones(key))
        if each.game != game or not found or found[0] is not side:
            continue
        _, state, turn = found
        its_key, to_state = game.board.canonical(state)
        if its_key == key:
            stones = (bit for bit in game.cells.bit.values() if mirrored(to_state, bit) & turn)
            images = mirrors.images(mirrored(to_position, sum(stones)))
            move = min(map(game.cells.write, images))
            ended[move][each.winner] += 1
            written[move].add(game.cells.write(turn))
    turns = (
        PlayedTurn(
            move,
            count.total(),
            count[Winner.WHITE],
            count[Winner.DRAW],
            count[Winner.BLACK],
            tuple(sorted(written[move])),
        )
        for move, count in ended.items()
    )
    return sorted(turns, key=lambda turn: (-turn.games, turn.move))


def _count_stones(state: State) -> int:
    return (state[0] | state[1]).bit_count()
