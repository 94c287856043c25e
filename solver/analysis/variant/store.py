"""variant.json, which holds a report's plan beside the folders of its tournaments."""

from __future__ import annotations

from pathlib import Path

import msgspec

from solver import __version__
from solver.core.errors import BadInput
from solver.core.kinds import SEED
from solver.games.registry import read_game
from solver.io.run_folder import RunKind
from solver.tournament.openings import Openings

from .plan import GAME_COUNT, Plan, Variant

REPORT = RunKind("variant", "report on variants", 2, ("variant-*/*/*",))


class _StoredVariant(msgspec.Struct):
    game: str
    ladder: tuple[str, ...]


class _Stored(msgspec.Struct):
    variants: list[_StoredVariant]
    engine: str
    nodes: int | None
    games: int
    seed: int
    openings: Openings
    skip: frozenset[str]
    has_checks: bool = False


def write_plan(folder: Path, plan: Plan) -> None:
    variants = [{"game": each.game.spec, "ladder": each.ladder} for each in plan.variants]
    fields = {**vars(plan), "variants": variants, "skip": sorted(plan.skip)}
    REPORT.write_state(folder, {"version": __version__, **fields})


def read_plan(folder: Path) -> Plan:
    with REPORT.reading(folder, _Stored) as stored:
        if not all(each.ladder for each in stored.variants):
            raise BadInput("a variant's ladder is empty")
        return Plan(
            tuple(Variant(read_game(each.game), each.ladder) for each in stored.variants),
            stored.engine,
            stored.nodes,
            GAME_COUNT.read(str(stored.games)),
            SEED.read(str(stored.seed)),
            stored.openings,
            stored.skip,
            stored.has_checks,
        )
