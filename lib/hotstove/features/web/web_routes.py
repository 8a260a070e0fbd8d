"""The page's own routes."""

from typing import TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from hotstove.base.errors import UsageError
from hotstove.core.storage.store import Store
from hotstove.features.web import lesson_actions, overview, page, review_actions
from hotstove.features.web.lesson_actions import LessonRequest
from hotstove.features.web.undo import Done
from hotstove.learning.review_queue import NotWaiting

T = TypeVar("T")


class ReviewRequest(msgspec.Struct):
    id: str
    text: str | None = None  # A rewording, or for a contradiction the id of the lesson to keep.


class UndoRequest(msgspec.Struct):
    id: str


def _page(request: Request, _: bytes, store: Store, now: float) -> Response:
    projects = [each.project for each in overview.stores(request.app.state.directory)]
    return HTMLResponse(page.render(store, now, projects))


def _opening(request: Request, _: bytes, store: Store, now: float) -> Response:
    return HTMLResponse(page.render_part("opening.html", store, told=overview.told(store, now)))


def _projects(request: Request, _: bytes, store: Store, now: float) -> Response:
    rows = overview.project_rows(request.app.state.directory, now)
    return HTMLResponse(page.render_part("project_list.html", store, rows=rows))


def _revision(request: Request, _: bytes, store: Store, now: float) -> Response:
    return JSONResponse({"revision": overview.revision(store)})


def _review(request: Request, body: bytes, store: Store, now: float) -> Response:
    verdict = _decoded(body, ReviewRequest)
    if not (action := review_actions.ACTIONS.get(request.path_params["action"])):
        raise HTTPException(404)
    try:
        return _answer(request, store, action(store, verdict.id, verdict.text, now))
    except NotWaiting as error:
        cause = (
            "That is no longer waiting for a decision." if repr(verdict.id) in error.cause else error.cause
        )
        return JSONResponse({"error": cause, "gone": True}, 409)


def _lessons(request: Request, body: bytes, store: Store, now: float) -> Response:
    if (action := request.path_params["action"]) not in lesson_actions.ACTIONS:
        raise HTTPException(404)
    return _answer(request, store, lesson_actions.act(store, action, _decoded(body, LessonRequest), now))


def _undo(request: Request, body: bytes, store: Store, now: float) -> Response:
    request.app.state.undo.run(store, _decoded(body, UndoRequest).id, now)
    return _answer(request, store, Done("Undone."))


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The request cannot be read: {error}.", "Send it as one JSON object.") from error


def _answer(request: Request, store: Store, done: Done) -> Response:
    key = request.app.state.undo.keep(store, done.undo) if done.undo else None
    return JSONResponse({"message": done.message, "undo": key})


ROUTES = (
    ("GET", "/", _page),
    ("GET", "/opening", _opening),
    ("GET", "/projects", _projects),
    ("GET", "/revision", _revision),
    ("POST", "/review/{action}", _review),
    ("POST", "/lessons/{action}", _lessons),
    ("POST", "/undo", _undo),
)
WITHOUT_TOKEN = ("/",)
