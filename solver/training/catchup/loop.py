"""The training loop: self-play, a fit and a gating match make one generation."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from importlib.util import find_spec
from typing import TypeVar

import numpy as np

from solver.core.seeds import derive_seed
from solver.games.catchup.model import Model
from solver.parallel.pool import Job, Pool
from solver.stats.match import share_estimate

from .calibration import fit_calibration
from .fitting import BATCH_SIZE, PARTS, Gradient, fit, gradient_on_cpu, measure
from .folder import Folder, Generation
from .games import Gate, SelfPlay
from .layout import Floats, layout_of
from .optimiser import Optimiser
from .samples import Samples

R = TypeVar("R")
Progress = Callable[[str, int], AbstractContextManager[Callable[[], object]]]
"""Opens a phase with a name and a number of steps, and gives what to call after each."""

_USES_OF_A_SAMPLE = 5
_FIRST_PACE = 0.7
_HEAD_START = 60  # Generations: a trained model is not shaken up like a new one.
_FEWEST_STEPS = 100
_HELD_OUT_SHARE = 0.04
_LARGEST_WINDOW = 3_000_000  # Samples, of 208 bytes each.


def begin(folder: Folder, start: Model | None) -> None:
    """Stores generation 0."""
    folder.write_model(0, start or layout_of(folder.plan.shape).as_model(_untrained(folder)))
    folder.write()


def _untrained(folder: Folder) -> Floats:
    return layout_of(folder.plan.shape).untrained(derive_seed(folder.plan.seed, "weights"))


def _gradient_on_gpu() -> Gradient | None:
    if not find_spec("torch"):
        return None
    import torch

    from .network import gradient_on

    return gradient_on("cuda") if torch.cuda.is_available() else None


def train(folder: Folder, pool: Pool, threads: int, progress: Progress) -> Iterator[Generation]:
    """Makes the generations that the folder lacks, and gives each once it is stored."""
    if not folder.history and not folder.plan.start:  # Format 1 may have stopped before storing it.
        begin(folder, None)
    folder.write()
    window: dict[int, Samples] = {}
    with ThreadPoolExecutor(min(threads, PARTS)) as executor:
        gradient = _gradient_on_gpu() or gradient_on_cpu(executor)
        while len(folder.history) < folder.plan.generations:
            folder.history.append(_Round(folder, pool, progress).run(gradient, window))
            folder.write()
            yield folder.history[-1]


class _Round:
    def __init__(self, folder: Folder, pool: Pool, progress: Progress) -> None:
        self._folder, self._plan, self._pool, self._progress = folder, folder.plan, pool, progress
        self._number = len(folder.history) + 1
        self._holder = folder.model(folder.best)

    def run(self, gradient: Gradient, window: dict[int, Samples]) -> Generation:
        """`window` keeps the samples that later generations will want too."""
        optimiser, is_new = self._optimiser()
        if not self._folder.has_samples(self._number):
            self._play()
        samples, games, nodes, play_seconds = self._folder.samples(self._number)
        started = time.perf_counter()
        unseen = math.ceil(_HELD_OUT_SHARE * len(samples))
        self._move_window(window, samples)
        seen = np.concatenate(list(window.values()))[unseen:]
        # A new network has to catch up with the model that played all those games.
        uses = _USES_OF_A_SAMPLE * (2 * len(seen) if is_new else len(samples))
        averaged = self._fit(optimiser, gradient, seen, uses, is_new)
        losses = measure(self._plan.shape, averaged, samples[:unseen])
        self._folder.write_fit(self._number, optimiser)
        fitted = time.perf_counter()
        gate_games, gate_wins = self._gate(optimiser.layout.as_model(averaged))
        return Generation(
            self._number,
            games,
            nodes,
            len(samples),
            value_loss=round(losses.value, 4),
            policy_loss=round(losses.policy, 4),
            gate_games=gate_games,
            gate_wins=gate_wins,
            # A short match cannot see a small gain, so only a model that is surely worse fails it.
            promoted=share_estimate(gate_wins / gate_games, gate_games).high >= 0.5,
            play_seconds=round(play_seconds, 1),
            fit_seconds=round(fitted - started, 1),
            gate_seconds=round(time.perf_counter() - fitted, 1),
        )

    def _optimiser(self) -> tuple[Optimiser, bool]:
        """And whether its network is untrained, as it is if it cannot take the best model's
        weights. It then learns from that model's games until it is as strong."""
        if stored := self._folder.fit(self._number - 1):
            return stored, False
        layout = layout_of(self._plan.shape)
        taken = layout.taking(self._holder) if self._folder.best or self._plan.start else None
        return Optimiser(
            layout, _untrained(self._folder) if taken is None else taken
        ), taken is None

    def _gate(self, model: Model) -> tuple[int, int]:
        """Plays the match, and stores the model as its games calibrate it. Gives games and wins."""
        gate = Gate(self._plan.mix(), self._plan.nodes, model, self._holder)
        pairs = self._results("gate", gate, math.ceil(self._plan.gate_games / 2))
        forecasts = [forecast for pair in pairs for forecast in pair.forecasts]
        calibration = fit_calibration(forecasts, 2 * len(pairs), self._holder.calibration)
        self._folder.write_model(self._number, replace(model, calibration=calibration))
        return 2 * len(pairs), sum(pair.wins for pair in pairs)

    def _play(self) -> None:
        started = time.perf_counter()
        model = self._holder if self._folder.best or self._plan.start else None
        job = SelfPlay(self._plan.mix(), self._plan.nodes, model)
        games = self._results("self-play", job, self._plan.games)
        seconds = time.perf_counter() - started
        self._folder.write_samples(self._number, games, self._plan.nodes, seconds)

    def _results(self, phase: str, job: Job[int, tuple[int, R]], tasks: int) -> list[R]:
        """In an order that does not depend on the pool."""
        seeds = (derive_seed(self._plan.seed, self._number, phase, task) for task in range(tasks))
        results = []
        with (
            self._progress(f"generation {self._number}: {phase}", tasks) as stepped,
            closing(self._pool.map(job, seeds)) as finished,
        ):
            for seeded in finished:
                results.append(seeded)
                stepped()
        return [result for _, result in sorted(results, key=lambda seeded: seeded[0])]

    def _fit(
        self, optimiser: Optimiser, gradient: Gradient, samples: Samples, uses: int, is_new: bool
    ) -> Floats:
        steps = max(uses // BATCH_SIZE, _FEWEST_STEPS)
        seed = derive_seed(self._plan.seed, self._number, "fit")
        age = 1 if is_new else self._number + (_HEAD_START if self._plan.start else 0)
        with self._progress(f"generation {self._number}: fit", steps) as stepped:
            return fit(optimiser, gradient, samples, steps, _FIRST_PACE / age**0.5, seed, stepped)

    def _move_window(self, window: dict[int, Samples], new: Samples) -> None:
        """The later two thirds of the generations, newest first: the others played too weakly."""
        known = dict(window)
        window.clear()
        window[self._number] = new
        for generation in range(self._number - 1, math.ceil(self._number / 3), -1):
            if sum(map(len, window.values())) >= _LARGEST_WINDOW:
                break
            if generation in known:
                window[generation] = known[generation]
            elif self._folder.has_samples(generation):
                window[generation] = self._folder.samples(generation)[0]
