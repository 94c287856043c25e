"""Samples from self-play, as an array."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from solver.games.catchup.native import constants as c

SAMPLE = np.dtype(  # The stored form of C's `Sample`.
    [
        ("stones", "<u8", (2, 2)),
        ("final_largest", "<u8", (2, 2)),
        ("value", "<f4"),
        ("policy_weight", "<f4"),
        *((name, "u1") for name in ("size", "rules", "left", "placed", "grew", "exact", "won")),
        ("unused", "u1"),  # The guide's ease. Training folders store the name.
        ("policy", "u1", c.SAMPLE_MOVES),
    ]
)
Samples = NDArray[np.void]
_BITS_SET = np.array([number.bit_count() for number in range(1 << 16)], dtype=np.uint8)


def drawn(samples: Samples, count: int, random: np.random.Generator) -> bytes:
    rows = samples.view(np.dtype((np.void, SAMPLE.itemsize)))  # Copied whole, not field by field.
    return rows.take(random.integers(len(rows), size=count)).tobytes()


def count_cells(samples: Samples) -> NDArray[np.int32]:
    size = samples["size"].astype(np.int32)
    return 3 * size * (size - 1) + 1


def count_stones(samples: Samples) -> NDArray[np.int32]:
    words = np.ascontiguousarray(samples["stones"]).view(np.uint16)
    stones: NDArray[np.int32] = _BITS_SET[words].sum(axis=(1, 2), dtype=np.int32)
    return stones


def by_phase(samples: Samples, phases: int, overlap: float = 0) -> list[Samples]:
    """The samples of each phase, with those that miss it by at most `overlap` of the cells."""
    cells, stones = count_cells(samples), count_stones(samples)

    def phase_at(more: float) -> NDArray[np.float64]:
        filled = c.BOARD_PARTS * (stones + more * cells) - c.FIRST_PHASED_PART * cells
        exact: NDArray[np.float64] = filled * phases // (c.PHASED_PARTS * cells)
        return exact.clip(0, phases - 1)

    first, last = phase_at(-overlap), phase_at(overlap)
    return [samples[(first <= phase) & (phase <= last)] for phase in range(phases)]
