"""The server's frame. Each request opens a Store of its own, in a worker thread, since the library blocks."""

import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import closing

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
from hotstove.core.storage.projects import open_store
from hotstove.core.storage.store import Store
from hotstove.features.web import page
from hotstove.features.web.formatting import in_project
from hotstove.features.web.origin_check import OriginCheck
from hotstove.features.web.overview import stores
from hotstove.features.web.undo import UndoSteps

BODY_BYTES = 64 * KB
Handler = Callable[[Request, bytes, Store, float], Response]


def create_app(directory: str, token: str, private: bool = False) -> Starlette:
    """A request is about the project of `directory`, unless `?project=KEY` names another."""
    routes = []
    for feature in extensions.modules("web_routes"):
        is_open = () if private else getattr(feature, "WITHOUT_TOKEN", ())
        routes += [
            Route(path, _endpoint(handler, needs_token=path not in is_open), methods=[method])
            for method, path, handler in feature.ROUTES
        ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(OriginCheck)],
        exception_handlers={HTTPException: _refusal, HotstoveError: _refusal, ClientDisconnect: _refusal},
        max_body_size=BODY_BYTES,
    )
    app.state.directory, app.state.token, app.state.undo = directory, token, UndoSteps()
    return app


def _endpoint(handler: Handler, needs_token: bool) -> Callable[[Request], Awaitable[Response]]:
    def work(request: Request, body: bytes) -> Response:
        with closing(_chosen_store(request)) as store:
            request.state.project = store.project
            return handler(request, body, store, time.time())

    async def endpoint(request: Request) -> Response:
        if needs_token:
            _check_token(request)
        return await run_in_threadpool(work, request, await request.body())

    return endpoint


def _check_token(request: Request) -> None:
    """It is never a cookie, which a browser would also send to other users' ports on this machine."""
    in_address = request.query_params.get("token", "") if request.method == "GET" else ""
    offered = request.headers.get("x-hotstove-token", in_address)
    if not secrets.compare_digest(offered.encode(), request.app.state.token.encode()):
        raise HTTPException(403, "This needs this run's token. Open the address that hotstove serve printed.")


def _chosen_store(request: Request) -> Store:
    if not (key := request.query_params.get("project")):
        return open_store(request.app.state.directory)
    for store in stores(request.app.state.directory):
        if store.project.key == key:
            return store
    raise HTTPException(404, "There is no such project on this machine.")


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        text, status, headers = error.detail, error.status_code, error.headers
    else:
        status = 400 if isinstance(error, UsageError) else 503 if isinstance(error, Unavailable) else 409
        project = getattr(request.state, "project", None)
        text, headers = in_project(str(error), project) if project else str(error), None
    if request.method == "GET" and request.url.path == "/":
        return HTMLResponse(page.render_error(text, needs_token=status == 403), status)
    return JSONResponse({"error": text}, status, headers)
