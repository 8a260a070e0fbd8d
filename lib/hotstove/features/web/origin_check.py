"""Keeps other web sites out. Any site can make a browser send a request to a loopback port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class OriginCheck:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        reason = objection(Headers(scope=scope))
        app = JSONResponse({"error": reason}, 403) if reason else self._app
        await app(scope, receive, send_with_headers)


def objection(headers: Headers) -> str:
    """The Host check defeats DNS rebinding. It leaves the port open, so that an SSH tunnel works."""
    host = headers.get("host", "").lower()
    name, colon, port = host.partition(":")
    if name not in _NAMES or (colon and not port.isdigit()):
        return "This server answers only as 127.0.0.1 or localhost."
    if any(origin.lower() != f"http://{host}" for origin in headers.getlist("origin")):
        return "This server takes no requests from other origins."
    return ""
