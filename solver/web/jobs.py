"""Work that runs on a thread for as long as the page that asked for it listens."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread

from msgspec import json
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from solver.core.errors import BadInput, Failure

from .views import Json

EXPECTED_ERRORS = (BadInput, Failure, MemoryError)


def error_json(error: BaseException) -> Json:
    """The error as a message for a person, without the backticks that mark settings."""
    return {"error": str(error).replace("`", "") or "out of memory"}


class Job:
    def __init__(self, tell: Callable[[Json], object] = lambda message: None) -> None:
        self.tell = tell
        """Sends the page a message, which replaces any that it has not read yet."""
        self.cancelled = Event()
        self._stop: Callable[[], object] | None = None
        self._lock = Lock()  # No late stop may hit the engine's next job.

    def cancel(self) -> None:
        with self._lock:
            self.cancelled.set()
            if self._stop:
                self._stop()

    def stops_with(self, stop: Callable[[], object] | None) -> None:
        """Has `stop` called on cancelling, and at once if that has happened."""
        with self._lock:
            self._stop = stop
            if stop and self.cancelled.is_set():
                stop()


class JobResponse(Response):
    """Sends a job's messages as lines of JSON, and cancels the job when the page stops reading."""

    def __init__(self, work: Callable[[Job], object], running: set[Job]) -> None:
        self._work, self._running = work, running
        self._message: Json | None = None
        self._done = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def post(message: Json | None) -> None:
            self._message, self._done = message or self._message, message is None
            news.set()

        def tell(message: Json | None) -> None:
            with suppress(RuntimeError):  # The server has shut down.
                loop.call_soon_threadsafe(post, message)

        job = Job(tell)
        self._running.add(job)
        hang_up = asyncio.ensure_future(receive())  # The body has been read, so no more is due.
        hang_up.add_done_callback(lambda _: job.cancel())
        Thread(target=self._run, args=(job, tell), daemon=True).start()
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            more = True
            while more:
                await news.wait()
                news.clear()
                message, more, self._message = self._message, not self._done, None
                body = json.encode(message) + b"\n" if message else b""
                await send({"type": "http.response.body", "body": body, "more_body": more})
        finally:
            hang_up.cancel()
            self._running.discard(job)

    def _run(self, job: Job, tell: Callable[[Json | None], None]) -> None:
        try:
            self._work(job)
        except EXPECTED_ERRORS as error:
            tell(error_json(error))
        except Exception:
            tell({"error": "an internal error; the terminal has the details"})
            raise
        finally:
            tell(None)
