"""Distillation: a large teacher learns from self-play, and a model learns from the teacher.

The teacher's labels have less noise than self-play's, and there is no end to them, so the model
sees many times the positions that were played, and above all those that only a search meets.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import count

import numpy as np
import torch
from torch import Tensor

from solver.core.seeds import derive_seed
from solver.games.catchup.model import Model
from solver.games.catchup.rules import RULE_NAMES, Catchup

from .dense import Batch, ReplayBuffer, encode, encoder
from .samples import SAMPLE, Samples, by_phase, drawn
from .student import Student
from .teacher import Teacher

_LARGEST_SMALL_BOARD = 5
_LARGE_BOARD_EVERY = 10  # Steps. Large boards have twice the rows, and so batches of their own.
_ENCODED_AT_ONCE = 1 << 15
_TEACHER_PACE, _STUDENT_PACE = 0.5, 0.15
_USES_OF_A_LABEL = 4
_BATCHES_REMEMBERED = 500
_STARTS_PER_POSITION = 0.16
_ROUNDED_FROM, _ROUNDED_BY = 0.85, 0.98  # Shares of the fit.


def by_board(samples: Samples) -> list[Samples]:
    """Those of the small boards and those of the large, leaving out a kind that has none."""
    is_large = samples["size"] > _LARGEST_SMALL_BOARD
    return [part for part in (samples[~is_large], samples[is_large]) if len(part)]


def board_for(step: int, kinds: int) -> int:
    """Which of `by_board`'s parts that step learns from."""
    return kinds - 1 if step % _LARGE_BOARD_EVERY == _LARGE_BOARD_EVERY - 1 else 0


def buffer_of(samples: Samples, device: str, threads: int) -> ReplayBuffer:
    buffer = ReplayBuffer(len(samples), encode(samples[np.argsort(samples["size"])[-1:]]), device)
    chunks = np.array_split(samples, 1 + len(samples) // _ENCODED_AT_ONCE)
    with ThreadPoolExecutor(threads) as executor:
        for batch in executor.map(encode, chunks):
            buffer.add(batch)
    return buffer


def fit_teacher(
    teacher: Teacher, buffers: list[ReplayBuffer], batch_size: int, shares: Iterable[float]
) -> Iterator[Tensor]:
    """Takes a step for each of the `shares` of the fit that are done, and gives its losses."""
    for step, done in enumerate(shares):
        board = board_for(step, len(buffers))
        batch = buffers[board].draw(batch_size >> board)
        yield teacher.step(batch, _TEACHER_PACE * min(1.5 * (1 - done), 1))


class SideLines:
    """Makes positions without end, the same number for each phase, by playing on from samples."""

    def __init__(self, samples: Samples, model: Model, phases: int, length: int) -> None:
        self._starts = [part if len(part) else samples for part in by_phase(samples, phases)]
        self._net, self._length = cache(model.net), length

    def __call__(self, seed: int) -> Batch:
        random, wanted = np.random.default_rng(seed), 1 + int(_STARTS_PER_POSITION * self._length)
        starts = np.frombuffer(b"".join(drawn(of, wanted, random) for of in self._starts), SAMPLE)
        variants, lines = 8 * starts["size"] + starts["rules"], [starts.tobytes()]
        for variant in np.unique(variants).tolist():
            game, chosen = Catchup(variant // 8, RULE_NAMES[variant % 8]), variants == variant
            lines += [
                encoder(game.size).side_lines(self._net(game), starts[chosen].tobytes(), seed)
            ]
        found = np.frombuffer(b"".join(lines), SAMPLE)
        parts = [part if len(part) else found for part in by_phase(found, len(self._starts))]
        places = [np.resize(random.permutation(len(part)), self._length) for part in parts]
        return encode(np.concatenate([part[at] for part, at in zip(parts, places, strict=True)]))


def _ahead(source: SideLines, executor: ThreadPoolExecutor, depth: int) -> Iterator[Batch]:
    """The source's batches, with so many being made while the GPU works."""
    seed, waiting = int(torch.randint(1 << 62, ())), deque[Future[Batch]]()
    for number in count():
        waiting.append(executor.submit(source, derive_seed(seed, number)))
        if len(waiting) > depth:
            yield waiting.popleft().result()


def distil(
    teacher: Teacher,
    student: Student,
    samples: Samples,
    batch_size: int,
    threads: int,
    shares: Iterable[float],
) -> Iterator[Tensor]:
    """Takes a step for each of the `shares` of the fit that are done, and gives its losses."""
    device, phases = teacher.parameters.device.type, len(student.parameters)
    with ThreadPoolExecutor(threads) as executor:
        sources = [
            _ahead(SideLines(part, student.model(), phases, batch_size >> board), executor, threads)
            for board, part in enumerate(by_board(samples))
        ]
        buffers: dict[int, list[ReplayBuffer]] = {}
        steps_on = [0] * len(sources)
        for step, done in enumerate(shares):
            board = board_for(step, len(sources))
            length = batch_size >> board
            if steps_on[board] % _USES_OF_A_LABEL == 0:
                rows = next(sources[board]).rows.to(device)
                labelled = Batch(rows, teacher.judge(rows).as_targets())
                if board not in buffers:
                    capacity = _BATCHES_REMEMBERED * length >> 2 * board
                    buffers[board] = [
                        ReplayBuffer(capacity, labelled, device) for _ in range(phases)
                    ]
                for phase, buffer in enumerate(buffers[board]):
                    buffer.add(Batch(*(each.chunk(phases)[phase] for each in labelled)))
            steps_on[board] += 1
            batches = [buffer.draw(length) for buffer in buffers[board]]
            yield student.step(batches, _STUDENT_PACE * (1 - done), rounded_share(done))


def rounded_share(done: float) -> float:
    """Of the weights, when that share of a fit is done."""
    return (done - _ROUNDED_FROM) / (_ROUNDED_BY - _ROUNDED_FROM)
