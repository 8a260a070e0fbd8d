"""Failing forms that pass only while a cure is on. Such a pass must not retire their lessons."""

from msgspec import Struct

from hotstove.core.events import Call
from hotstove.core.storage.store import Store

_NOTE = "cured-forms"


class CuredForm(Struct):
    form: list[str]
    since: float
    until: float | None  # A session that began before this keeps the cure to its end.


def put(store: Store, forms: list[CuredForm]) -> None:
    store.history.put(_NOTE, forms)


def in_force(store: Store, call: Call) -> list[list[str]]:
    """Those that the shell of this call may have had."""
    if not (forms := store.history.get(_NOTE, list[CuredForm])):
        return []
    began = store.history.value("SELECT began FROM shell_sessions WHERE session = ?", call.session) or 0.0
    return [each.form for each in forms if each.since <= call.time and began < (each.until or float("inf"))]
