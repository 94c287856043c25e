"""A proof's folder: what is to be proven, a ledger of the attempts, and at last `proof.csv`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from solver.core.errors import BadInput, located
from solver.core.game import Side
from solver.core.kinds import NODE_COUNT
from solver.games.catchup.notation import Layout, write_layout
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.catchup.states import LOSS, UNKNOWN, WIN, after
from solver.games.registry import read_game
from solver.io.csv_tables import CsvWriter, read_csv
from solver.io.reading import read_lines
from solver.io.run_folder import RunKind
from solver.io.writing import replacing

from . import verify
from .attempts import Attempt, Candidate
from .graph import Row

LEDGER, STRATEGY = "ledger.txt", "proof.csv"
PROOF = RunKind("proof", "proof", 1, (LEDGER, STRATEGY))
_RESULTS = {WIN: "win", LOSS: "loss", UNKNOWN: "open"}
_PROOFS = {name: proof for proof, name in _RESULTS.items()}


class Stored(Struct):
    game: str
    position: str
    leaf_nodes: int
    seconds: float = 0


def read_question(folder: Path) -> tuple[Stored, CatchupPosition]:
    with PROOF.reading(folder, Stored) as stored:
        NODE_COUNT.read(str(stored.leaf_nodes))
        return stored, provable(read_game(stored.game).read_position(stored.position))


def provable(position: object) -> CatchupPosition:
    if not isinstance(position, CatchupPosition):
        raise BadInput("only Catchup can be proven; for Complexity, analyse with the engine regret")
    if not position.movers:
        raise BadInput("the game is over, so there is nothing to prove")
    return position


class Ledger:
    """A line for each attempt, which is only ever added to. Sets of cells are in hexadecimal."""

    def __init__(self, folder: Path, game: Catchup) -> None:
        self._path, self._game = folder / LEDGER, game

    def attempts(self) -> Iterator[Attempt]:
        """Also drops a last line that a kill has cut short."""
        data = self._path.read_bytes() if self._path.exists() else b""
        whole = data[: data.rfind(b"\n") + 1]
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                yield self._read(line.decode())
            except (ValueError, KeyError, OverflowError):
                raise BadInput(f"{self._path}: line {number} is damaged") from None
        if whole != data:
            os.truncate(self._path, len(whole))

    def add(self, attempt: Attempt) -> None:
        mine, theirs, stones = attempt.state
        words = [f"{mine:x} {theirs:x} {stones} {_RESULTS[attempt.proof]} {attempt.nodes}"]
        if attempt.proof == WIN:
            words.append(f"{attempt.turn:x} {attempt.zone:x}")
        elif attempt.proof == UNKNOWN:
            guesses = [(0, attempt.chance, attempt.cost), *attempt.candidates]
            words += [f"{turn:x} {chance:.4f} {cost:.3g}" for turn, chance, cost in guesses]
        with self._path.open("a") as file:
            file.write(" ".join(words) + "\n")

    def _read(self, line: str) -> Attempt:
        mine, theirs, stones, result, nodes, *rest = line.split()
        state = int(mine, 16), int(theirs, 16), int(stones)
        self._game.board.decided(state)  # This and `after` refuse what breaks the rules.
        attempt = Attempt(state, _PROOFS[result], int(nodes))
        if attempt.proof == WIN:
            turn, zone = (int(word, 16) for word in rest)
            after(self._game, state, turn)
            return attempt._replace(turn=turn, zone=zone)
        if attempt.proof == LOSS:
            return attempt
        (_, chance, cost), *candidates = (
            Candidate(int(turn, 16), float(chance), float(cost))
            for turn, chance, cost in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
        )
        for candidate in candidates:
            after(self._game, state, candidate.turn)
        return attempt._replace(chance=chance, cost=cost, candidates=tuple(candidates))


def write_strategy(folder: Path, game: Catchup, winner: Side, rows: Iterable[Row]) -> None:
    with replacing(folder / STRATEGY) as stream:
        writer = CsvWriter(stream)
        writer.write_header(verify.Row._fields)
        for (mine, theirs, stones), turn, is_leaf in rows:
            white, black = (mine, theirs) if winner is Side.WHITE else (theirs, mine)
            position = write_layout(Layout(white, black, winner, stones), game.cells)
            row = verify.Row(position, game.cells.write(turn), "yes" if is_leaf else "no")
            writer.write([row._asdict()])


def read_strategy(folder: Path) -> list[verify.Row]:
    if not (folder / STRATEGY).exists():
        raise BadInput(
            f"{folder} has no {STRATEGY} yet; finish the proof with solver prove `resume`"
        )
    with located(str(folder / STRATEGY)):
        rows = read_csv(read_lines(folder / STRATEGY, lambda _: None), verify.Row._fields)
        return [verify.Row(*(row[name] or "" for name in verify.Row._fields)) for _, row in rows]
