"""Building the trigger index. Hooks import this only when the index is stale."""

import io
from typing import Any

import msgspec

from hotstove.base import faults
from hotstove.base.errors import HotstoveError
from hotstove.base.globs import expand_braces
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import fold, one_line
from hotstove.model.lesson import CONFIDENCES, Lesson, Match, from_sources
from hotstove.model.moment import POST_TOOL
from hotstove.recall.index import INDEXES, Index, index_name
from hotstove.recall.matching import CUE, keys_of
from hotstove.recall.ranking import THRIFT
from hotstove.shell.commands import invocations
from hotstove.store import WATCH, Store, lessons, mined
from hotstove.store.config import flatten

_HOOK_SETTINGS = ("learn.", "watch.reEdits", "friction.")


def rebuild(store: Store, stamp: str) -> Index:
    """`stamp` is taken before the sources are read, so a change made meanwhile is noticed next time."""
    store.prepare()
    listed, problems = lessons.survey(store) if store.config.learn.enabled else ([], [])
    listed = mined.up_to_date(store, listed)
    if problems:
        faults.log("lessons", HotstoveError(problems[0], "Mend it in an editor."))
    header = {
        "stamp": stamp,
        "settings": {
            name: value for name, value in flatten(store.config).items() if name.startswith(_HOOK_SETTINGS)
        }
        | {THRIFT: store.history.get(THRIFT, int) or 0},
        "watched": any(not name.startswith(".") for name in (store.folder / WATCH).names()),
    }
    data = compile_index(
        [lesson for lesson in listed if from_sources(lesson, store.config.learn.sources)], header
    )
    (store.folder / INDEXES).write(index_name(store), data)
    return Index(io.BytesIO(data))


def compile_index(listed: list[Lesson], header: dict[str, Any]) -> bytes:
    filed: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for lesson in listed:
        entry = compile_entry(lesson)
        for on in lesson.trigger.on:
            for key in dict.fromkeys(_keys(entry, on)):
                filed.setdefault((on, key), []).append(entry)
    body, offsets = bytearray(), dict[str, dict[str, int]]()
    for (event, key), entries in filed.items():
        offsets.setdefault(event, {})[key] = len(body)
        body += msgspec.json.encode(entries) + b"\n"
    events = {}
    for event, keys in offsets.items():
        events[event] = ["".join(sorted({key[0] for key in keys})), len(body)]
        body += msgspec.json.encode(keys) + b"\n"
    return msgspec.json.encode(header | {"size": len(body), "events": events}) + b"\n" + body


def compile_entry(lesson: Lesson) -> dict[str, Any]:
    trigger = lesson.trigger
    entry = {
        "id": lesson.id,
        "text": one_line(scrub(lesson.lesson))[:LINE_CHARS],
        "match": compile_match(trigger.match),
        "budget": trigger.budget,
        "trust": CONFIDENCES.index(lesson.confidence),
        "score": lesson.score,
        "source": lesson.source,
    }
    if trigger.returns or trigger.precursors:
        entry |= {"returns": trigger.returns, "precursors": trigger.precursors, "attempts": trigger.attempts}
        entry |= {"weight": lesson.weight, "last_seen": lesson.last_seen}
        entry |= {"taught_by": lesson.evidence[0].ref} if lesson.evidence else {}
    return entry


def compile_match(match: Match) -> dict[str, Any]:
    """Only the categories that are set, each in the form in which it is compared."""
    compiled = {
        "terms": [" ".join(folded) for term in match.terms if (folded := fold(scrub(term)).split())],
        "commands": [list((invocations(scrub(command)) or [(command,)])[0]) for command in match.commands],
        "paths": [each for glob in match.paths for each in expand_braces(scrub(glob).replace("\\", "/"))],
        "tools": [tool.lower() for tool in match.tools],
        "errors": match.errors,
    }
    return {name: value for name, value in compiled.items() if value}


def _keys(entry: dict[str, Any], event: str) -> list[str]:
    if "returns" in entry and event != "session-start":
        return [CUE + cue for cue in entry["returns"] + entry["precursors"]]
    needs_a_call = entry["match"].keys() - {"terms"}
    return [] if needs_a_call and event != POST_TOOL else keys_of(entry["match"])
