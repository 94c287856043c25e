"""`solver verify`"""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from functools import cache
from pathlib import Path
from random import Random

import click
from tqdm import tqdm

from solver.core.engine import Control, Engine, Limit
from solver.core.errors import Failure
from solver.core.game import Position
from solver.core.kinds import SEED
from solver.core.options import Integer
from solver.games.catchup.rules import Catchup
from solver.games.registry import create_engine, read_engine
from solver.io.terminal import counted
from solver.proofs.folder import STRATEGY, read_question, read_strategy
from solver.proofs.verify import Adviser, Checked, FaultyProof, Verifier

from . import options
from .output import results_to

_SIDES = {"W": "white", "B": "black"}
_NODES_FOR_A_REPLY, _MIN_NODES_FOR_A_WIN = 5000, 200_000
_MAX_LEAVES = 10**9
# Each costs about twice what its leaf did, and no number of them makes the check complete.
_SPOT_CHECKS = 100


def _read_leaves(text: str) -> int:
    return _MAX_LEAVES if text.lower() == "all" else Integer(0, _MAX_LEAVES).read(text)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--leaves",
    type=options.Read("n|all", _read_leaves),
    help="How many leaves to check, drawn at random. Default: all, but no more large ones once "
    f"{_SPOT_CHECKS} could only be spot-checked.",
)
@click.option(
    "--seed", type=options.Read("n", SEED.read), help="Draws the same leaves and replies again."
)
@options.format_option("text", "json")
@options.output_option
def command(
    folder: Path, leaves: int | None, seed: int | None, form: str, output: Path | None
) -> None:
    """Check the proof in DIR, with rules and a solver that share no code with the prover."""
    stored, position = read_question(folder)
    rows, game, random, fault = read_strategy(folder), position.game, Random(seed), None
    verifier = Verifier(game.size, game.rules, str(position))
    with results_to(output, str(folder / STRATEGY)) as stream:
        try:
            verifier.check_rows(rows)
            drawn, advise = verifier.draw_leaves(leaves, random), _adviser(game, stored.leaf_nodes)
            with tqdm(drawn, unit=" leaves", leave=False, disable=not sys.stderr.isatty()) as bar:
                verifier.check_leaves(bar, advise, random, leaves or _SPOT_CHECKS)
        except FaultyProof as error:
            fault = str(error)
        if form == "json":
            winner = None if fault else _SIDES[verifier.checked.winner or ""]
            found = asdict(verifier.checked) | {"winner": winner, "fault": fault}
            verdict = {"valid": not fault, "complete": not fault and verifier.checked.is_complete}
            claim = {"game": game.spec, "position": str(position)}
            print(json.dumps(verdict | claim | found), file=stream)
        elif not fault:
            print("\n".join(_describe_check(position, verifier.checked)), file=stream)
    if fault:
        raise Failure(f"the proof fails its check at {fault}")


def _adviser(game: Catchup, leaf_nodes: int) -> Adviser:
    """A function that asks our engine for a position's best move and any proven winner."""

    @cache
    def engine() -> Engine:
        return create_engine(read_engine("auto:book=none", game), game)

    def advise(text: str, should_win: bool) -> tuple[str, str | None]:
        position = game.read_position(text)
        nodes = max(leaf_nodes, _MIN_NODES_FOR_A_WIN) if should_win else _NODES_FOR_A_REPLY
        analysis = engine().search(position, position.movers[0], Limit(nodes=nodes), Control())
        return analysis.best or "", analysis.winner.value[0].upper() if analysis.winner else None

    return advise


def _describe_check(position: Position, checked: Checked) -> list[str]:
    winner = _SIDES[checked.winner or ""].capitalize()
    trusted = checked.leaves - checked.leaves_checked - checked.leaves_probed
    lines = [
        f"Verified: {winner} wins."
        if checked.is_complete
        else f"No fault found in {winner}'s win.",
        f"In {position.game.spec}, from {position}",
        f"Rows found legal: all {checked.rows:,}.",
        f"Replies found covered: all {checked.replies:,}.",
        f"Leaves solved again: {checked.leaves_checked:,} of {checked.leaves:,}.",
    ]
    if checked.leaves_probed:
        followed = f"{counted(checked.lines_solved, 'line')} from them ended in wins"
        lines.append(
            f"Leaves only spot-checked, as too large: {checked.leaves_probed:,}; {followed}."
        )
    if trusted:
        hint = "" if checked.leaves_probed else "; --leaves all tries them too"
        lines.append(f"Leaves taken on trust: {trusted:,}{hint}.")
    return lines
