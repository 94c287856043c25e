"""A set of cells, and so a turn, is an int in the bit layout of board.h. A proof is 1 if the mover
wins, -1 if the mover loses and 0 if unknown. Calls that take `thread` may run at once, each with
its own; no other call on that object may run beside them."""

from array import array
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.core.engine import Control

State: TypeAlias = tuple[int, int, int]
"""The mover's stones, the opponent's, and how many the mover may place."""
Tally: TypeAlias = tuple[float, float, float, int]
"""Visits, the sums of the mover's results and margins over them, and the proof."""
Shape: TypeAlias = tuple[int, int, int]
"""A network's rounds, and the widths of its nodes and its context."""

WON: int
ESTIMATE_PER_LOGIT: int

def parameter_count(shape: Shape, is_format1: bool = False) -> int: ...
def layout(shape: Shape) -> dict[str, Any]:
    """Where each layer is among the parameters: the `Layout` of layout.h."""

class Step:
    def __init__(self, control: Control, seconds: float, nodes: int) -> None: ...

class Board:
    def __init__(self, size: int, rules: int) -> None: ...
    def reading_order(self) -> list[int]: ...
    def groups(self, stones: int) -> list[int]:
        """The connected parts of any set of cells, largest first."""
    def group_sizes(self, stones: int) -> list[int]: ...
    def largest_groups(self, stones: int) -> int: ...
    def stones_after(self, state: State, stones: int) -> int: ...
    def symmetries(self, state: State) -> list[int]:
        """The symmetries that leave the stones as they are, other than the identity."""
    def canonical(self, state: State) -> tuple[State, int]:
        """The one image that stands for all, and the symmetry that leads back from it."""
    def mirrored(self, symmetry: int, cells: int) -> int: ...
    def decided(self, state: State) -> int:
        """The proof if one side wins whoever gets the empty cells."""
    def playouts_won(self, state: State, informed: bool, games: int, seed: int) -> int: ...

class Endgame:
    threads: int
    nodes: int
    def __init__(
        self, board: Board, threads: int, size: int, guide: Net | None = None, per_node: int = 1
    ) -> None:
        """`per_node` of its positions count as one node of a step."""
    def clear(self) -> None: ...
    def grow(self, expected: int, at_most: int) -> bool:
        """Makes room for `expected` more proofs, a part at a time. True while parts remain."""
    def solve(
        self,
        thread: int,
        state: State,
        hint: int,
        step: Step,
        nodes: int,
        is_parallel: bool,
    ) -> tuple[int, int, int, int]:
        """The proof, a winning turn if there is one, the number of turns refuted, and the zone."""
    def guide_samples(self, state: State, model: Net, step: Step, nodes: int, seed: int) -> bytes:
        """Tries a proof, and gives samples for the guide. `model` is the tree search's model."""
    def count_winning_turns(self, state: State, enough: int, step: Step, nodes: int) -> int | None:
        """Counts up to `enough` of them. None if `nodes` or the step did not suffice."""

class Net:
    def __init__(
        self, board: Board, shape: Shape, parameters: array[int], is_format1: bool
    ) -> None: ...
    def evaluate(
        self, state: State, placed: bool = False, grew: bool = False
    ) -> tuple[float, list[float], float, float]:
        """The mover's chance, the prior of each bit, that of ending the turn, and the margin."""

class Learner:
    """`samples` are laid out as in sample.h. Losses are in the order of learner.h."""

    def encode(self, samples: bytes) -> tuple[int, bytearray, bytearray]:
        """The number of rows that a sample has, then the rows and the targets of dense.h."""
    def measure(
        self, shape: Shape, parameters: NDArray[np.float32], samples: bytes
    ) -> dict[str, float]: ...
    def input_products(
        self, shape: Shape, parameters: NDArray[np.float32], samples: bytes
    ) -> bytearray: ...
    def add_gradient(
        self,
        shape: Shape,
        parameters: NDArray[np.float32],
        samples: bytes,
        weights: dict[str, float],
        gradient: NDArray[np.float32],
    ) -> None: ...

class Forest:
    threads: int
    def __init__(
        self,
        board: Board,
        threads: int,
        size: int,
        informed: bool,
        net: Net | None,
        params: dict[str, float],
    ) -> None: ...
    def reset(self, seed: int) -> None: ...
    def prove_with(self, endgame: Endgame | None) -> None:
        """Lets the trees hand their late nodes to the exact search."""
    def ignore_proofs(self) -> None:
        """Lets a guided tree search a decided game for its margin."""
    def anchor(self, state: State, broad: bool = False) -> None: ...
    def search(self, thread: int, state: State, step: Step) -> int: ...
    def self_play(self, endgame: Endgame, cheap: int, full: int, share: float) -> bytes:
        """A game's samples. A `share` of its searches get `full` simulations."""
    def pool(self) -> None: ...
    def tally(self, state: State) -> Tally: ...
    def merit(self, tally: Tally, most_visits: float) -> float: ...
    def ownership(self, state: State) -> list[float]:
        """Each bit's chance to end in the mover's largest group, less the opponent's."""
    def likely_turn(self, state: State) -> int: ...
    def turns(self, state: State, most: int) -> tuple[dict[int, Tally], list[float]]:
        """The best turns, in order, and the heat of each bit."""

class AlphaBeta:
    threads: int
    def __init__(self, board: Board, threads: int, size: int) -> None: ...
    def clear(self) -> None: ...
    def value(self, state: State, stones: int, depth: int, step: Step) -> tuple[int, int] | None:
        """A turn's value and nodes, unless the step ran out."""
    def best_turns(
        self, thread: int, state: State, depth: int, floor: int, most: int, step: Step
    ) -> tuple[dict[int, tuple[int, int]], bool]:
        """The values and nodes of the best in this thread's part, and whether that was finished."""
    def reply(self, state: State) -> int: ...
