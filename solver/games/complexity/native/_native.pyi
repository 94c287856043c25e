from collections.abc import Sequence

from solver.core.engine import Control

from ..engines.horizon import Task
from ..notation import Lists, Slot

# A side is 0 for White and 1 for Black. An outcome is 3 * White's tanks left + Black's.

class Rules:
    def __init__(
        self,
        start: bytes,
        walls: int,
        turns: int,
        *,
        pivot: bool,
        follow: bool,
        head_on_harms: bool,
        mutual_draws: bool,
    ) -> None: ...
    def tanks_left(self, orders: Lists) -> tuple[int, int]: ...
    def trace(self, orders: Lists) -> list[tuple[list[int | None], list[tuple[int, int]]]]:
        """For each step played, the tanks before the shots (4 * cell + way, or None once
        destroyed), and each shooter and victim. The lists may differ in length."""
    def line(self, orders: Lists, side: int, slot: Slot) -> bytes:
        """The outcome of one move against each slot of the opponent."""
    def matrix(self, orders: Lists) -> bytearray:
        """Every outcome of the turn, with a row for each of White's slots."""
    def mean_scores(self, orders: Lists, payoffs: bytes) -> list[list[float]]:
        """By side and slot, White's score for that move when the opponent plays at random."""
    def one_turn_strategy(self, orders: Lists, payoffs: bytes, side: int) -> dict[Slot, float]:
        """The odds of a player who looks only one turn ahead."""

def solve_matrix(
    rows: Sequence[Sequence[float]], gap: float, iterations: int, polish: bool
) -> tuple[list[float], list[float], float, float]:
    """Both strategies, what the row player's guarantees, and what the other's concedes."""

class HorizonSolver:
    def __init__(self, rules: Rules, memory: int, threads: int) -> None: ...
    def prepare(self, task: Task, control: Control, seconds: float, nodes: int) -> int:
        """Returns the number of threads that are to call `work` at once."""
    def work(self, thread: int) -> None: ...
    @property
    def finished(self) -> bool: ...
    def interval(self) -> tuple[float, float]: ...
    def open_at_horizon(self) -> float: ...
    def strategy(self, side: int) -> dict[Slot, float]: ...
    def move_intervals(self, side: int) -> dict[Slot, tuple[float, float]]: ...

class Tree:
    def __init__(self, rules: Rules, params: dict[str, float], memory: int) -> None: ...
    def reset(self, orders: Lists, payoffs: bytes, seed: int) -> None: ...
    def search(self, control: Control, seconds: float, nodes: int) -> None: ...
    def value(self) -> float: ...
    def strategy(self, side: int) -> list[float]: ...
    def scores(self, side: int, replies: dict[Slot, float]) -> list[float]: ...
