"""The broker's routes."""

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hotstove.base.errors import UsageError
from hotstove.core.storage.store import Store
from hotstove.features.friction import broker


def _publish(request: Request, body: bytes, store: Store, now: float) -> Response:
    # No web form can send this type, which shuts out even a browser that names no Origin.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send the message with Content-Type: application/json.")
    broker.publish(store, body, now)
    return Response(status_code=202)


def _messages(request: Request, _: bytes, store: Store, now: float) -> Response:
    inbox = broker.messages(store, request.path_params["branch"], now, _since(request))
    return JSONResponse(msgspec.to_builtins(inbox))


def _log(request: Request, _: bytes, store: Store, now: float) -> Response:
    return JSONResponse(msgspec.to_builtins(broker.log(store, now, _since(request))))


def _since(request: Request) -> int:
    since = request.query_params.get("since", "0")
    if not since.isdecimal() or len(since) > 18:
        raise UsageError("`since` is not a sequence number.", "Give the last_seq of an earlier answer.")
    return int(since)


ROUTES = (
    ("POST", "/publish", _publish),
    ("GET", "/messages/{branch:path}", _messages),
    ("GET", "/log", _log),
)
WITHOUT_TOKEN = [path for _, path, _ in ROUTES]  # The protocol has none.
