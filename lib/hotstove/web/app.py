"""The routes. Each opens a Store of its own, in a worker thread, since the library blocks."""

import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import closing

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from hotstove.base.errors import HotstoveError, Unavailable, UsageError
from hotstove.base.limits import KB
from hotstove.curation import queue
from hotstove.friction import broker
from hotstove.store import Store, open_store, registry
from hotstove.web import page
from hotstove.web.guard import Guard

BODY_BYTES = 64 * KB
Handler = Callable[[Request, bytes, Store, float], Response]


class Verdict(msgspec.Struct):
    id: str
    text: str | None = None  # A rewording, or for a contradiction the id of the lesson to keep.


def create_app(directory: str, token: str) -> Starlette:
    """A request is about the project of `directory`, unless `?project=KEY` names another."""
    app = Starlette(
        routes=[
            Route("/", _endpoint(_page)),
            Route("/review/{action}", _endpoint(_review), methods=["POST"]),
            Route("/publish", _endpoint(_publish), methods=["POST"]),
            Route("/messages/{branch:path}", _endpoint(_messages)),
            Route("/log", _endpoint(_log)),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers={HTTPException: _refusal, HotstoveError: _refusal, ClientDisconnect: _refusal},
        max_body_size=BODY_BYTES,
    )
    app.state.directory, app.state.token = directory, token
    return app


def _page(request: Request, _: bytes, store: Store, now: float) -> Response:
    return HTMLResponse(page.render(store, now, [each.project for each in _stores(request)]))


def _review(request: Request, body: bytes, store: Store, now: float) -> Response:
    offered = request.headers.get("x-hotstove-token", "")
    if not secrets.compare_digest(offered.encode(), request.app.state.token.encode()):
        raise HTTPException(
            403, "Changes need this run's token. Open the address that hotstove serve printed."
        )
    try:
        verdict = msgspec.json.decode(body, type=Verdict)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The request cannot be read: {error}.", 'Send {"id": ...} as JSON.') from error
    match request.path_params["action"]:
        case "accept":
            message = f"Kept: {queue.accept(store, verdict.id, now, verdict.text).lesson}"
        case "dismiss":
            queue.dismiss(store, verdict.id, now)
            message = "Dismissed. It will not come up again."
        case "settle":
            forgotten = queue.settle(store, verdict.id, verdict.text or "", now)
            message = f"Settled. To undo: hotstove restore {forgotten.id}"
        case _:
            raise HTTPException(404)
    return JSONResponse({"message": message})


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


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    def work(request: Request, body: bytes) -> Response:
        with closing(_chosen_store(request)) as store:
            return handler(request, body, store, time.time())

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(work, request, await request.body())

    return endpoint


def _stores(request: Request) -> list[Store]:
    """The server's own project comes first, even before it has a store."""
    own = open_store(request.app.state.directory)
    return [own, *(each for each in registry.known_stores() if each.project.key != own.project.key)]


def _chosen_store(request: Request) -> Store:
    if not (key := request.query_params.get("project")):
        return open_store(request.app.state.directory)
    for store in _stores(request):
        if store.project.key == key:
            return store
    raise HTTPException(404, "There is no such project on this machine.")


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        text, status, headers = error.detail, error.status_code, error.headers
    else:
        status = 400 if isinstance(error, UsageError) else 503 if isinstance(error, Unavailable) else 409
        text, headers = str(error), None
    if request.method == "GET" and request.url.path == "/":
        return HTMLResponse(page.render_error(text), status)
    return JSONResponse({"error": text}, status, headers)
