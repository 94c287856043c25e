"""variant.json, which holds a report's plan beside the folders of its tournaments."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path

import msgspec

from solver import __version__
from solver.core.errors import BadInput, located
from solver.core.kinds import SEED
from solver.games.registry import read_game
from solver.io.reading import read_text
from solver.io.stored_json import parse_stored
from solver.io.writing import replacing
from solver.tournament.openings import Openings

from .plan import GAME_COUNT, Plan, Variant

FORMAT = 1
PLAN_FILE = "variant.json"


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


def holds_report(folder: Path) -> bool:
    return (folder / PLAN_FILE).exists()


def write_plan(folder: Path, plan: Plan) -> None:
    stored = {
        "format": FORMAT,
        "version": __version__,
        "variants": [{"game": each.game.spec, "ladder": each.ladder} for each in plan.variants],
        **{key: getattr(plan, key) for key in ("engine", "nodes", "games", "seed")},
        "openings": asdict(plan.openings),
        "skip": sorted(plan.skip),
    }
    with replacing(folder / PLAN_FILE) as stream:
        print(json.dumps(stored, indent=2), file=stream)


def read_plan(folder: Path) -> Plan:
    if not holds_report(folder):
        raise BadInput(f"{folder} holds no report on variants: it has no {PLAN_FILE}")
    with located(str(folder / PLAN_FILE)):
        stored = parse_stored(read_text(str(folder / PLAN_FILE)), _Stored, FORMAT)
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
        )
