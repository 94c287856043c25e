"""The samples that a generation's fit learns from."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from .folder import Folder
from .samples import Samples, by_phase

_HELD_OUT_SHARE = 0.04
_LARGEST = 12_000_000  # Samples, of 208 bytes each.
OVERLAP = 0.04  # Of the board. Neighbouring phases must agree where a search passes between them.


def split(samples: Samples) -> tuple[Samples, Samples]:
    """A generation's samples that are held out, and the others."""
    held_out = math.ceil(_HELD_OUT_SHARE * len(samples))
    return samples[:held_out], samples[held_out:]


@dataclass
class Window:
    """The later two thirds of the generations, since the others played too weakly."""

    folder: Folder
    _by_generation: dict[int, list[Samples]] = field(default_factory=dict)

    def move(self, number: int, new: Samples) -> None:
        """Takes in that generation's samples."""
        head_start = self.folder.plan.head_start
        too_weak = max(math.ceil((head_start + number) / 3) - head_start, 0)
        known, self._by_generation = self._by_generation, {number: self._by_phase(new)}
        for earlier in range(number - 1, too_weak, -1):
            if sum(len(part) for each in self._by_generation.values() for part in each) >= _LARGEST:
                break
            if earlier in known:
                self._by_generation[earlier] = known[earlier]
            elif self.folder.has_samples(earlier):
                self._by_generation[earlier] = self._by_phase(self.folder.samples(earlier)[0])

    def samples(self, phase: int) -> tuple[Samples, int]:
        """The newest first, and how many are of the newest generation."""
        parts = [each[phase] for each in self._by_generation.values()]
        return np.concatenate(parts), len(parts[0])

    def _by_phase(self, samples: Samples) -> list[Samples]:
        return by_phase(split(samples)[1], self.folder.plan.phases, OVERLAP)
