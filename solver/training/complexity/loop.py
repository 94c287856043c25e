"""The training loop: self-play and a fit make one generation."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.core.errors import BadInput
from solver.core.seeds import derive_seed
from solver.games.complexity.model import Model
from solver.games.complexity.rules import Complexity
from solver.games.registry import read_game
from solver.parallel.pool import Pool

from ..folder import Progress, results_by_seed
from .fitting import BATCH_SIZE, Floats, fit, predict, untrained
from .folder import Folder, Generation
from .selfplay import SelfPlay

_EPOCHS = 3
_HELD_OUT_SHARE = 0.05
_LARGEST_WINDOW = 500_000  # Samples, of a kilobyte each.


class _Samples(NamedTuple):
    features: NDArray[np.float16]
    labels: Floats


def begin(folder: Folder, start: Model | None) -> None:
    """Stores generation 0: the parameters of `start`, or untrained ones."""
    parameters = (
        _parameters_of(start) if start else untrained(derive_seed(folder.plan.seed, "weights"))
    )
    folder.write_model(0, _as_model(folder, parameters))


def train(folder: Folder, pool: Pool, progress: Progress) -> Iterator[Generation]:
    """Makes the generations that the folder lacks, and gives each once it is stored."""
    plan = folder.plan
    folder.write()
    window: dict[int, _Samples] = {}
    while (number := len(folder.history) + 1) <= plan.generations:
        model, started = folder.model(number - 1), time.perf_counter()
        if not folder.games_file(number).exists():
            _run_self_play(folder, number, model, pool, progress)
        played = time.perf_counter()
        window = _training_window(folder, number, model, window)
        features, labels = (np.concatenate(parts) for parts in zip(*window.values(), strict=True))
        new = len(window[number].labels)
        unseen = math.ceil(_HELD_OUT_SHARE * new)
        before = _parameters_of(model)
        steps = math.ceil(_EPOCHS * len(labels) / BATCH_SIZE)
        with progress(f"generation {number}: fit", steps) as stepped:
            seed = derive_seed(plan.seed, number, "fit")
            after = fit(before, features[unseen:], labels[unseen:], steps, seed, stepped)
        folder.write_model(number, _as_model(folder, after))
        held_out = features[:unseen].astype(np.float32)
        error = round(math.sqrt(np.mean((predict(after, held_out) - labels[:unseen]) ** 2)), 4)
        seconds = round(played - started, 1), round(time.perf_counter() - played, 1)
        folder.history.append(Generation(number, plan.games, new, error, *seconds))
        folder.write()
        yield folder.history[-1]


def _parameters_of(model: Model) -> Floats:
    return np.frombuffer(model.parameters, dtype="<f4").astype(np.float32)


def _as_model(folder: Folder, parameters: Floats) -> Model:
    return Model.of_board(folder.plan.board, parameters.astype("<f4").tobytes())


def _run_self_play(
    folder: Folder, number: int, model: Model, pool: Pool, progress: Progress
) -> None:
    plan, label = folder.plan, f"generation {number}: self-play"
    seeds = [derive_seed(plan.seed, number, "self-play", game) for game in range(plan.games)]
    folder.write_games(number, results_by_seed(pool, SelfPlay(plan, model), seeds, progress, label))


def _training_window(
    folder: Folder, number: int, model: Model, known: dict[int, _Samples]
) -> dict[int, _Samples]:
    """The samples of the later two thirds of the generations, newest first."""
    window: dict[int, _Samples] = {}
    for generation in range(number, number // 3, -1):
        if sum(len(each.labels) for each in window.values()) >= _LARGEST_WINDOW:
            break
        if folder.games_file(generation).exists():
            window[generation] = known.get(generation) or _load_samples(folder, generation, model)
    return window


def _load_samples(folder: Folder, generation: int, model: Model) -> _Samples:
    features, labels, games = [], [], folder.games(generation)
    try:
        for played in games:
            if not isinstance(game := read_game(played.spec), Complexity):
                raise ValueError
            network = model.network(game)
            for lists, label in zip(played.positions, played.labels, strict=True):
                features.append(np.frombuffer(network.features(lists), dtype=np.float32))
                labels.append(label)
        if len(labels) < 2 or not all(-10 < label < 10 for label in labels):
            raise ValueError
    except (BadInput, ValueError):
        raise BadInput(f"{folder.games_file(generation)}: the file is damaged") from None
    return _Samples(np.array(features, dtype=np.float16), np.array(labels, dtype=np.float32))
