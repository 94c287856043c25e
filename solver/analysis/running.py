"""The running analysis: an engine that searches on a thread, and says what it has found so far."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Condition, RLock, Thread
from time import perf_counter

from solver.core.engine import PLAY, Analysis, Control, Engine, EngineFault, Focus, Limit
from solver.core.errors import BadInput, Failure
from solver.core.game import Game, Position, Side
from solver.core.kinds import SEED, EngineSpec
from solver.core.options import Integer
from solver.core.threads import usable_cores
from solver.games.registry import create_engine

DEFAULT_SECONDS = 2.0
DEFAULT_TOP = 5
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.01, 0.2  # Seconds between two values. The pauses grow.
_SEARCH_PER_REPORT = 50  # However long a value takes to make, the search gets this much more time.
_POLL_SECONDS = 0.1  # A signal that lands on another thread does not wake a waiting main thread.


class _CandidateCountType:
    """How many candidates to list. `all` gives None."""

    def read(self, text: str) -> int | None:
        return None if text.strip().lower() == "all" else Integer(1, 10**9).read(text)


TOP = _CandidateCountType()


def seed_or_drawn(seed: int | None) -> int:
    """The seed that was given, or a random one for None."""
    return secrets.randbelow(SEED.high + 1) if seed is None else seed


class RunningAnalysis:
    """Owns an engine, and runs one search at a time. Any thread may call any method.

    Iterating gives ever better values for the present position, and ends with the search's result.
    Only the newest value is kept, so a slow reader skips some and never holds the search up.
    """

    def __init__(self, engine: Engine, game: Game, limit: Limit) -> None:
        """`limit` holds for each search that is given none of its own."""
        self.game, self.limit = game, limit
        self._engine: Engine | None = engine
        self._search: _Search | None = None
        self._changed = Condition()
        self._steering = RLock()
        self._interrupted_twice = False

    @staticmethod
    def open(
        spec: EngineSpec,
        game: Game,
        limit: Limit | None = None,
        *,
        default_time: float = DEFAULT_SECONDS,
        threads: int | None = None,
        seed: int | None = None,
    ) -> RunningAnalysis:
        """Sets up an engine. The spec's own keys come before `limit` and `threads`.

        A node limit defaults to one thread, which makes a seeded search repeatable.
        """
        limit = spec.limit(limit or Limit(), default_time)
        threads = threads or (usable_cores() if limit.nodes is None else 1)
        running = RunningAnalysis(create_engine(spec, game, threads), game, limit)
        try:
            running.new_game(seed)
        except BaseException:
            running.close()
            raise
        return running

    def new_game(self, seed: int | None = None) -> None:
        """Ends any search, and forgets what the engine has learned."""
        with self._steering:
            self._end_search_and_get_engine().new_game(seed_or_drawn(seed))

    def start(
        self,
        position: Position,
        side: Side | None = None,
        limit: Limit | None = None,
        focus: Focus = PLAY,
        live: bool = True,
    ) -> None:
        """Ends any search, and begins one for `side`, by default the first mover.

        The engine keeps its tree. Unless the search is `live`, its only value is its result.
        """
        if position.game != self.game:
            raise BadInput(f"this analysis is of {self.game.spec}, not {position.game.spec}")
        search = _Search(position, side, limit or self.limit, focus, live, self._changed)
        with self._steering:
            with self._changed:  # From here on, nobody hears of the earlier position.
                earlier, self._search = self._search, search
            try:
                if earlier:
                    earlier.end()
                search.begin(self._require_engine())
            except BaseException as error:
                search.finish(error)
                raise

    def search(
        self,
        position: Position,
        side: Side | None = None,
        limit: Limit | None = None,
        focus: Focus = PLAY,
    ) -> Analysis:
        """Runs a whole search and returns its result: `start`, and then `result`."""
        self.start(position, side, limit, focus, live=False)
        return self.result()

    def move_to(self, position: Position | str) -> None:
        """Analyse another position of the game in the same way, keeping what has been learned."""
        if not isinstance(position, Position):
            position = Position(position, self.game)
        last = self._current_search()
        side = last.side if last.side in position.movers else None
        self.start(position, side, last.limit, replace(last.focus, turns=()), last.live)

    def stop(self) -> None:
        """Ask the search to end, without waiting. It still gives a result."""
        if search := self._search:
            search.control.stop()

    @property
    def stopped(self) -> bool:
        return self._current_search().control.stopped

    @property
    def nodes(self) -> int:
        """The count so far, which is fresher than that of `latest`."""
        return self._current_search().control.nodes

    @property
    def latest(self) -> Analysis | None:
        """The newest value for the present position, or None before the first."""
        return search.latest if (search := self._search) else None

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the search has ended, after waiting at most `seconds` for that."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._search or self._search.done, seconds)

    def result(self) -> Analysis:
        """Wait for the search to end. Ctrl-C stops it."""
        *_, last = self._iter_analyses(only_result=True)
        return last

    def __iter__(self) -> Iterator[Analysis]:
        return self._iter_analyses(only_result=False)

    def _iter_analyses(self, only_result: bool) -> Iterator[Analysis]:
        given = None
        while True:
            try:
                search, value, done = self._wait_for_update(given, only_result)
            except KeyboardInterrupt:
                self._interrupted_twice = self.stopped
                self.stop()
                raise
            if search.error:
                raise search.error
            if value is not None and value is not given:
                yield (given := value)
            if done and search is self._search:
                return

    def _wait_for_update(
        self, given: Analysis | None, only_result: bool
    ) -> tuple[_Search, Analysis | None, bool]:
        with self._changed:
            while not (search := self._current_search()).done and (
                only_result or search.latest is None or search.latest is given
            ):
                self._changed.wait(_POLL_SECONDS)
            return search, search.latest, search.done

    def close(self) -> None:
        """End the search, and release the engine's memory and processes."""
        with self._steering:
            if self._engine:
                engine, self._engine = self._end_search_and_get_engine(), None
                engine.close()

    def __enter__(self) -> RunningAnalysis:
        return self

    def __exit__(self, *_: object) -> None:
        if self.wait(0) or not self._interrupted_twice:  # A second Ctrl-C waits for nothing.
            self.close()

    def __del__(self) -> None:
        self.stop()

    def _current_search(self) -> _Search:
        assert self._search is not None, "no search has been started"
        return self._search

    def _require_engine(self) -> Engine:
        if self._engine is None:
            raise Failure("the analysis is closed")
        return self._engine

    def _end_search_and_get_engine(self) -> Engine:
        if self._search:
            self._search.end()
        return self._require_engine()


class _Search:
    """One call of the engine. Python hears no signal while its main thread is in C, so the call
    gets a thread of its own."""

    def __init__(
        self,
        position: Position,
        side: Side | None,
        limit: Limit,
        focus: Focus,
        live: bool,
        changed: Condition,
    ) -> None:
        self.position, self.side, self.limit = position, side, limit
        self.focus, self.live = focus, live
        self.control = Control(self._publish_if_due if live else None)
        self.latest: Analysis | None = None
        self.error: BaseException | None = None
        self.done = False
        self._changed = changed
        self._started = self._next_report = 0.0

    def begin(self, engine: Engine) -> None:
        if not self.position.movers:
            self.finish(Analysis.of_finished(self.position))
            return
        self._started = perf_counter()
        self._next_report = self._started + _SHORTEST_PAUSE
        Thread(target=self._run, args=(engine,), daemon=True).start()

    def _run(self, engine: Engine) -> None:
        side = self.side or self.position.movers[0]
        try:
            self.finish(engine.search(self.position, side, self.limit, self.control, self.focus))
        except EngineFault as fault:
            self.finish(Failure(f"the engine failed: {fault}"))
        except BaseException as error:
            self.finish(error)

    def _publish_if_due(self, make: Callable[[], Analysis], milestone: bool) -> None:
        before = perf_counter()
        if before < self._next_report and not milestone:
            return
        analysis, now = make(), perf_counter()
        pause = min(max((now - self._started) / 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        self._next_report = now + max(pause, _SEARCH_PER_REPORT * (now - before))
        with self._changed:
            self.latest = _with_defaults(analysis)
            self._changed.notify_all()

    def finish(self, outcome: Analysis | BaseException) -> None:
        with self._changed:
            if isinstance(outcome, Analysis):
                self.latest = _with_defaults(outcome)
            else:
                self.error = outcome
            self.done = True
            self.control.watcher = None  # Breaks a cycle, so that memory goes at once.
            self._changed.notify_all()

    def end(self) -> None:
        """Stops the search, and waits until it has finished."""
        with self._changed:
            if not self.done:
                self.control.stop()
            while not self.done:
                self._changed.wait(_POLL_SECONDS)


def _with_defaults(analysis: Analysis) -> Analysis:
    """The analysis, with the node count and candidate lists that a plain engine leaves out."""
    candidates = {side: analysis.candidates.get(side, ()) for side in analysis.position.movers}
    return replace(analysis, nodes=analysis.nodes or 0, candidates=candidates)
