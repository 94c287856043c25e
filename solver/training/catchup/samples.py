"""Samples from self-play, as an array."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

SAMPLE = np.dtype(  # As in sample.h.
    [
        ("stones", "<u8", (2, 2)),
        ("final_largest", "<u8", (2, 2)),
        ("value", "<f4"),
        ("policy_weight", "<f4"),
        *((name, "u1") for name in ("size", "rules", "left", "placed", "grew", "exact", "won")),
        ("unused", "u1"),  # In games. Training folders store the name.
        ("policy", "u1", 128),
    ]
)
Samples = NDArray[np.void]


def drawn(samples: Samples, count: int, random: np.random.Generator) -> bytes:
    rows = samples.view(np.dtype((np.void, SAMPLE.itemsize)))  # Copied whole, not field by field.
    return rows.take(random.integers(len(rows), size=count)).tobytes()
