"""Lets in only requests from the board's own page.

Any site that a person visits can make their browser call a port on loopback. The secret stops it
from being answered, the check of `Host` stops DNS rebinding, and that of `Origin` backs up both.
"""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_HTTP_PORT = 80


class Guard:
    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        """`secret` must be the first part of every path."""
        self._app, self._secret = app, secret.encode()
        ending = "" if port == _HTTP_PORT else f":{port}"
        self._hosts = (f"127.0.0.1{ending}", f"localhost{ending}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._reason_to_refuse(scope)
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _reason_to_refuse(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self._hosts:
            return "The board answers only at 127.0.0.1 and localhost, on its own port."
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            return "The board answers only its own page."
        if not secrets.compare_digest(scope["raw_path"][1:].partition(b"/")[0], self._secret):
            return "Open the whole address that `solver board` printed. Each run has its own."
        return None
