"""The board's HTTP server."""

from __future__ import annotations

import os
import secrets
import socket
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from solver.core.errors import BadInput
from solver.io.reading import MAX_FILE_BYTES

from .assets import MEDIA_TYPES, assets
from .chooser import GameChooser
from .endpoints import Endpoints
from .engines import EnginePool
from .guard import Guard
from .jobs import EXPECTED_ERRORS, Job, JobResponse, error_json
from .store import Store

MAX_REQUEST_BYTES = 32 << 20
_SHUTDOWN_SECONDS = 3


class BoardServer(uvicorn.Server):
    """Listens on loopback from the start. `serve_forever` answers, until a signal or `stop`."""

    def __init__(
        self, chooser: GameChooser, engines: EnginePool, store: Store, port: int = 0
    ) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            reason = os.strerror(error.errno or 0).lower()
            raise BadInput(f"`port`: cannot listen on port {port}: {reason}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, secret = self._socket.getsockname()[1], secrets.token_urlsafe(16)
        self.url = f"http://127.0.0.1:{port}/{secret}/"
        self._endpoints = Endpoints(chooser, engines, store)
        self._jobs: set[Job] = set()
        routes = [
            Route("/api/read", self._handle_upload, methods=["POST"]),
            Route("/api/{name}", self._handle_call, methods=["POST"]),
            Route("/{path:path}", _serve_asset),
        ]
        app = Starlette(routes=[Mount(f"/{secret}", routes=routes)])
        config = uvicorn.Config(
            Guard(app, port, secret),
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)

    def serve_forever(self) -> None:
        self.run([self._socket])

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for job in self._jobs:  # Their responses would never end.
            job.cancel()
        self._endpoints.trainer.stop_restocking()
        await super().shutdown(sockets)

    async def _handle_call(self, request: Request) -> Response:
        name, endpoints = request.path_params["name"], self._endpoints
        if name not in endpoints.calls and name not in endpoints.jobs:
            raise HTTPException(404)
        shape = (endpoints.calls.get(name) or endpoints.jobs[name])[0]
        try:
            asked = msgspec.json.decode(await _read_body(request, MAX_REQUEST_BYTES), type=shape)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise HTTPException(400, str(error)) from None
        if name in endpoints.jobs:
            return JobResponse(partial(endpoints.jobs[name][1], asked), self._jobs)
        return await _json_response(partial(endpoints.calls[name][1], asked))

    async def _handle_upload(self, request: Request) -> Response:
        """The body is a file as it was saved, so the rules to read it by are in the query."""
        data, game = await _read_body(request, MAX_FILE_BYTES), request.query_params.get("game", "")
        return await _json_response(partial(self._endpoints.upload, data, game))


async def _json_response(call: Callable[[], object]) -> Response:
    """The call's value as JSON, or its expected error, which the page then shows."""
    try:
        answer = {"value": await run_in_threadpool(call)}
    except EXPECTED_ERRORS as error:
        answer = error_json(error)
    return Response(msgspec.json.encode(answer), media_type="application/json")


async def _read_body(request: Request, largest: int) -> bytes:
    """The request's body. Checking its stated length is enough, as the HTTP parser enforces it."""
    if "content-length" not in request.headers or "transfer-encoding" in request.headers:
        raise HTTPException(411)
    if int(request.headers["content-length"]) > largest:
        raise HTTPException(413, f"it is larger than the limit of {largest >> 20} MiB")
    try:
        return await request.body()
    except ClientDisconnect:
        raise HTTPException(400) from None


async def _serve_asset(request: Request) -> Response:
    path = request.path_params["path"] or "board.html"
    if path not in assets():
        raise HTTPException(404)
    return Response(assets()[path], media_type=MEDIA_TYPES[PurePosixPath(path).suffix])
