"""The training loop: self-play, a fit and a gating match make one generation."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from typing import TypeVar

from solver.core.seeds import derive_seed
from solver.games.catchup.model import Model
from solver.parallel.pool import Job, Pool
from solver.stats.match import share_estimate

from ..folder import Progress, results_by_seed
from .calibration import fit_calibration
from .fitting import BATCH_SIZE, PARTS, Gradient, fit, gradient_on_cpu, measure
from .folder import Folder, Generation
from .games import Gate, SelfPlay
from .layout import Floats, layout_of
from .optimiser import Optimiser
from .window import Window, split

R = TypeVar("R")

_EPOCHS, _SETTLED_EPOCHS = 4, 2  # A trained network soon learns the noise of its samples.
_FIRST_LEARNING_RATE = 0.7
_MIN_STEPS = 100
_SETTLED = 30  # Generations, after which a model changes less from learning than from noise.


def begin(folder: Folder, start: Model | None) -> None:
    """Stores generation 0."""
    layout, phases = layout_of(folder.plan.shape), folder.plan.phases
    folder.write_model(0, start or layout.as_model(*[_untrained(folder)] * phases))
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
    window = Window(folder)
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

    def run(self, gradient: Gradient, window: Window) -> Generation:
        optimisers, is_new = self._optimisers()
        if not self._folder.has_samples(self._number):
            self._play()
        samples, games, nodes, play_seconds = self._folder.samples(self._number)
        started = time.perf_counter()
        window.move(self._number, samples)
        averaged = self._fit(optimisers, gradient, window, is_new)
        losses = measure(self._plan.shape, averaged, split(samples)[0])
        self._folder.write_fit(self._number, optimisers)
        fitted = time.perf_counter()
        gate_games, gate_wins = self._gate(layout_of(self._plan.shape).as_model(*averaged))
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

    def _optimisers(self) -> tuple[list[Optimiser], bool]:
        """For each phase, and whether their networks are untrained, as they are if they cannot take
        the best model's weights. They then learn from that model's games until they are as strong.
        """
        if stored := self._folder.fit(self._number - 1):
            return stored, False
        layout, phases, holder = layout_of(self._plan.shape), self._plan.phases, self._holder
        is_trained = self._folder.best or self._plan.start
        nearest = ((2 * phase + 1) * holder.phases // (2 * phases) for phase in range(phases))
        taken = [layout.taking(holder, phase) if is_trained else None for phase in nearest]
        starts = (_untrained(self._folder) if each is None else each for each in taken)
        return [Optimiser(layout, start) for start in starts], taken[0] is None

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

    def _results(self, name: str, job: Job[int, tuple[int, R]], tasks: int) -> list[R]:
        seeds = [derive_seed(self._plan.seed, self._number, name, task) for task in range(tasks)]
        label = f"generation {self._number}: {name}"
        return results_by_seed(self._pool, job, seeds, self._progress, label)

    def _fit(
        self, optimisers: list[Optimiser], gradient: Gradient, window: Window, is_new: bool
    ) -> list[Floats]:
        age = 1 if is_new else self._number + self._plan.head_start
        pace, averaged = _FIRST_LEARNING_RATE / age**0.5, []
        epochs = _SETTLED_EPOCHS if age > _SETTLED else _EPOCHS
        is_settled = age > _SETTLED and self._number > 1
        last = self._folder.model(self._number - 1) if is_settled else None
        for phase, optimiser in enumerate(optimisers):
            samples, newest = window.samples(phase)
            if not len(samples):  # On a tiny board, no game may have reached this phase.
                averaged.append(optimiser.parameters)
                continue
            # A new network has to catch up with the model that played all those games.
            uses = epochs * (2 * len(samples) if is_new else newest)
            steps = max(uses // BATCH_SIZE, _MIN_STEPS)
            seed = derive_seed(self._plan.seed, self._number, "fit", phase)
            name = f"generation {self._number}: fit {phase + 1} of {len(optimisers)}"
            earlier = optimiser.layout.taking(last, phase) if last else None
            with self._progress(name, steps) as stepped:
                averaged += [fit(optimiser, gradient, samples, steps, pace, seed, stepped, earlier)]
        return averaged
