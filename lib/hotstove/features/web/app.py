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
from hotstove.core import extensions
from hotstove.core.storage import projects
from hotstove.core.storage.projects import open_store
from hotstove.core.storage.store import Store
from hotstove.features.web import page
from hotstove.features.web.origin_check import OriginCheck
from hotstove.learning import review_queue

BODY_BYTES = 64 * KB
Handler = Callable[[Request, bytes, Store, float], Response]


class ReviewRequest(msgspec.Struct):
    id: str
    text: str | None = None  # A rewording, or for a contradiction the id of the lesson to keep.


def create_app(directory: str, token: str) -> Starlette:
    """A request is about the project of `directory`, unless `?project=KEY` names another."""
    routes: list[tuple[str, str, Handler]] = [("GET", "/", _page), ("POST", "/review/{action}", _review)]
    routes += [route for feature in extensions.modules("web_routes") for route in feature.ROUTES]
    app = Starlette(
        routes=[Route(path, _endpoint(handler), methods=[method]) for method, path, handler in routes],
        middleware=[Middleware(OriginCheck)],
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
        verdict = msgspec.json.decode(body, type=ReviewRequest)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The request cannot be read: {error}.", 'Send {"id": ...} as JSON.') from error
    match request.path_params["action"]:
        case "accept":
            message = f"Kept: {review_queue.accept(store, verdict.id, now, verdict.text).text}"
        case "dismiss":
            review_queue.dismiss(store, verdict.id, now)
            message = "Dismissed. It will not come up again."
        case "settle":
            forgotten = review_queue.settle(store, verdict.id, verdict.text or "", now)
            message = f"Settled. To undo: hotstove restore {forgotten.id}"
        case _:
            raise HTTPException(404)
    return JSONResponse({"message": message})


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
    return [own, *(each for each in projects.known_stores() if each.project.key != own.project.key)]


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
