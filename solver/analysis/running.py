"""The defaults of an analysis, and running its search where Ctrl-C can still be heard."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread

from solver.core.engine import Analysis, Control, Limit
from solver.core.kinds import SEED, EngineSpec
from solver.core.options import Integer
from solver.core.threads import usable_cores

DEFAULT_SECONDS = 2.0
DEFAULT_TOP = 5
_POLL_SECONDS = 0.1


class _Top:
    """How many candidates to list. `all` gives None."""

    def read(self, text: str) -> int | None:
        return None if text.strip().lower() == "all" else Integer(1, 10**9).read(text)


TOP = _Top()


def seed_or_drawn(seed: int | None) -> int:
    return secrets.randbelow(SEED.high + 1) if seed is None else seed


def default_threads(threads: int | None, spec: EngineSpec, limit: Limit) -> int:
    return spec.threads(threads or (usable_cores() if limit.nodes is None else 1))


def search_on_thread(
    search: Callable[[Control], Analysis],
    control: Control,
    meanwhile: Callable[[], object] = lambda: None,
) -> Analysis:
    """Python handles no signal while its main thread is in C, so the search gets another one."""
    result: Future[Analysis] = Future()

    def work() -> None:
        try:
            result.set_result(search(control))
        except BaseException as error:
            result.set_exception(error)

    Thread(target=work, daemon=True).start()
    try:
        while not wait([result], _POLL_SECONDS).done:
            meanwhile()
    except BaseException:
        if not control.stopped:  # If it was, this is a second Ctrl-C, which must not wait.
            control.stop()
            wait([result])
        raise
    return result.result()
