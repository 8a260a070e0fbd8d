"""Facts that hold whatever the task, and so open every session.

They are kept in decisions.jsonl, which is never pruned and follows a project to a new remote.
"""

from msgspec import Struct

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.redact import scrub
from hotstove.base.text import one_line
from hotstove.model.lesson import lesson_id
from hotstove.store import Store, decisions
from hotstove.store.decisions import Decision

BLOCK_CHARS = 600  # Half of what may open a session besides lessons.
FACT_CHARS = 300
_HEADING = "hotstove: remembered for this project"


class Fact(Struct):
    id: str
    text: str
    time: float


def facts(store: Store) -> list[Fact]:
    """Oldest first."""
    latest = {each.id: each for each in decisions.read(store) if each.action in ("remember", "unremember")}
    kept = [each for each in latest.values() if each.action == "remember"]
    return [Fact(each.id, one_line(str(each.detail.get("text", ""))), each.time) for each in kept]


def remember(store: Store, text: str, now: float) -> tuple[Fact, bool]:
    """The fact, and whether it is new. One that would not be shown is refused."""
    line = one_line(scrub(text))
    if not line:
        raise UsageError("The fact is empty.", "Give one short line.")
    if len(line) > FACT_CHARS:
        raise UsageError(
            f"The fact has {len(line)} characters, and the limit is {FACT_CHARS}.", "Shorten it."
        )
    fact = Fact(lesson_id(line), line, now)
    with store.lock():
        known = facts(store)
        if same := [each for each in known if each.id == fact.id]:
            return same[0], False
        if (excess := len(_rendered([*known, fact])) - BLOCK_CHARS) > 0:
            raise HotstoveError(
                f"Remembered facts share {BLOCK_CHARS} characters, and this one needs {excess} more.",
                "Drop one with `hotstove remember --remove ID`, or make it a lesson with `hotstove add`.",
            )
        decisions.record(store, Decision("remember", fact.id, now, {"text": line}))
    return fact, True


def remove(store: Store, id: str, now: float) -> Fact:
    """By its id, the start of its id, or its text."""
    with store.lock():
        typed = id.strip()
        matches = [f for f in facts(store) if typed and (f.id.startswith(typed) or f.id == lesson_id(typed))]
        if len(matches) != 1:
            cause = f"{id!r} begins {len(matches)} ids." if matches else f"There is no such fact: {id!r}."
            raise HotstoveError(cause, "`hotstove remember --list` shows every id.")
        decisions.record(store, Decision("unremember", matches[0].id, now))
    return matches[0]


def block(store: Store, room: int) -> str:
    """Whole facts only. All of them fit, unless the facts of two stores were merged."""
    shown = facts(store)
    while shown and len(_rendered(shown)) > min(room, BLOCK_CHARS):
        shown.pop()
    return _rendered(shown) if shown else ""


def _rendered(shown: list[Fact]) -> str:
    return "\n".join([_HEADING, *[f"- {fact.text}" for fact in shown]])
