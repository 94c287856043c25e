"""What a training run is asked to do. Reading this needs no NumPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from solver.core.errors import BadInput, located
from solver.core.kinds import SEED
from solver.core.options import Choice, Integer, ValueType
from solver.games.catchup.model import Shape
from solver.games.catchup.native.constants import MAX_PHASES
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.games.registry import read_game


@dataclass(frozen=True)
class _OneOf:
    numbers: tuple[int, ...]

    def read(self, text: str) -> int:
        return int(Choice(tuple(map(str, self.numbers))).read(text))


COUNTS: dict[str, ValueType[int]] = {
    "seed": SEED,
    "generations": Integer(1, 9999),
    "games": Integer(2, 100_000),
    "nodes": Integer(10, 20_000),
    "gate_games": Integer(2, 100_000),
    "rounds": Integer(0, 8),
    "width": _OneOf((32, 64)),
    "context": _OneOf((32, 64)),
    "phases": Integer(1, MAX_PHASES),
}
AFTER_A_START = {"games": 16_000, "nodes": 600}
"""The defaults with a trained model, which smaller generations would make worse."""
_IF_NOT_STORED = {"width": 32, "context": 64, "phases": 1, "start": None}
_GAMES_BY_SIZE = {2: 0.2, 3: 1, 4: 3.8, 5: 83, 6: 8, 7: 4}
_GAMES_BY_RULES = dict(zip(RULE_NAMES, (84, 11, 5), strict=True))


@dataclass(frozen=True)
class Plan:
    seed: int
    generations: int = 20
    games: int = 1500
    """Of self-play, in each generation."""
    nodes: int = 400
    """For a stone that gets a full search, and for a turn of the gating match."""
    gate_games: int = 100
    rounds: int = 3
    width: int = 32
    context: int = 32
    phases: int = 1
    variants: tuple[Catchup, ...] = ()
    """Played equally often. With none, every size and rule is, the usual ones most."""
    start: str | None = None
    """Names the model that is generation 0. With none, that is untrained."""

    @property
    def shape(self) -> Shape:
        return Shape(self.rounds, self.width, self.context)

    @property
    def head_start(self) -> int:
        """How many generations the starting model counts as."""
        return 60 if self.start else 0

    def mix(self) -> dict[Catchup, float]:
        return dict.fromkeys(self.variants, 1.0) or {
            Catchup(size, rules): by_size * by_rules
            for size, by_size in _GAMES_BY_SIZE.items()
            for rules, by_rules in _GAMES_BY_RULES.items()
        }

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "variants": [game.spec for game in self.variants]}

    @staticmethod
    def of_json(stored: Mapping[str, Any]) -> Plan:
        stored = {**_IF_NOT_STORED, **stored}
        if missing := {field.name for field in fields(Plan)} - stored.keys():
            raise BadInput(f"the field {min(missing)} is missing")
        if not isinstance(stored["variants"], list) or not isinstance(stored["start"], str | None):
            raise BadInput("a field of the plan has the wrong type")
        counts = {}
        for name, reader in COUNTS.items():
            with located(name):
                counts[name] = reader.read(str(stored[name]))
        variants = tuple(read_variant(str(spec)) for spec in stored["variants"])
        return Plan(**counts, variants=variants, start=stored["start"])


def read_variant(spec: str) -> Catchup:
    game = read_game(spec)
    if not isinstance(game, Catchup):
        raise BadInput(f"a run trains one game, and {spec} is not Catchup")
    return game
