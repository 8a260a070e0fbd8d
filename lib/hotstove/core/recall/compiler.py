"""Building the trigger index. Hooks import this only when the index is stale."""

import io
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from hotstove.base import faults
from hotstove.base.errors import HotstoveError, MigrationPending, Unavailable
from hotstove.base.globs import expand_braces
from hotstove.base.limits import KB, LINE_CHARS
from hotstove.base.paths import comparable
from hotstove.base.redact import scrub
from hotstove.base.text import fold, one_line
from hotstove.core import extensions, remembered, repository
from hotstove.core.config import Config, is_user_only
from hotstove.core.hook_event import POST_TOOL, SESSION_START
from hotstove.core.lesson import (
    AVOIDS,
    CONFIDENCES,
    PREFERS,
    REMEMBERED,
    TYPED,
    Lesson,
    Match,
    from_sources,
    with_folder,
)
from hotstove.core.recall.index_file import INDEXES, Index, bucket_of, index_name
from hotstove.core.recall.matching import CUE, keys_of
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.lesson_file import file_owners, location
from hotstove.core.storage.store import Store
from hotstove.shell.commands import invocations

_KEYS_PER_BUCKET = 8
_INACTIVE = "inactive"  # The ids of the written lessons that history.db held back at the last build.
_WORTH_A_CACHE = 100 * KB  # Of lesson files.
Worder = Callable[[Lesson], dict[str, Any]]


def rebuild(files: StoreFiles, stamp: str) -> Index:
    """`stamp` is taken before the sources are read, so a change made meanwhile is noticed next time.

    In a hook this needs only the lesson files: neither history.db nor a folder that takes writes.
    """
    store = Store.of(files)
    with _unless_unwritable(store):
        store.prepare()
    with _cached(store) as word:
        data = _build(store, stamp, word)
    with _unless_unwritable(store):
        (store.folder / INDEXES).write(index_name(store), data)
    return Index(io.BytesIO(data))


@contextmanager
def _unless_unwritable(store: Store) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        if not store.budget:
            raise
        faults.log("index", error)


@contextmanager
def _cached(store: Store) -> Iterator[Worder]:
    stores = list(filter(None, [store, store.machine]))
    places = [location(store, plugin) for plugin in file_owners(store)] + [location(stores[-1], "")]
    paths = {folder.file(name) for folder, name in places}
    if sum(map(os.path.getsize, filter(os.path.isfile, paths))) < _WORTH_A_CACHE:
        yield compile_wording
        return
    from hotstove.core.recall.entry_cache import EntryCache

    cache, is_complete = EntryCache(store, compile_wording), False
    try:
        for each in stores:
            each.parse_entry = cache.parse
        yield cache.word
        is_complete = True
    finally:
        for each in stores:
            each.parse_entry = None
        cache.save(is_complete)


def _listed(store: Store) -> tuple[list[Lesson], list[str], str]:
    """The lessons, the typos in their files, and why only the written ones are there."""
    folder = store.folder / INDEXES
    try:
        listed, typos = repository.with_problems(store, inactive=True)
    except (Unavailable, sqlite3.Error, msgspec.DecodeError) as error:
        written = repository.written_lessons(store)  # If the fault is in a lesson file, this raises it again.
        if not (store.budget or isinstance(error, MigrationPending)):
            raise
        held_back = set((folder.read(_INACTIVE) or b"").decode(errors="replace").split("\n"))
        known = isinstance(error, HotstoveError)
        problem = str(error) if known else "history.db cannot be read. Run `hotstove doctor`."
        return [each for each in written if each.id not in held_back], [], problem
    inactive = "\n".join([each.id for each in listed if each.status != "active"]).encode()
    with suppress(Unavailable):
        if inactive != (folder.read(_INACTIVE) or b""):
            folder.write(_INACTIVE, inactive)
    return listed, typos, ""


def _build(store: Store, stamp: str, word: Worder) -> bytes:
    listed, typos, problem = _listed(store) if store.config.learn.enabled else ([], [], "")
    settings = _public_settings(store) if problem else hook_settings(store)
    if typos:
        faults.log("lessons", HotstoveError(typos[0], "Fix it in an editor."))
    shown = [each for each in listed if each.status == "active" and is_allowed(each, store.config)]
    header = {
        "stamp": stamp,
        "settings": settings,
        "callbacks": {name: extensions.switched_on(name, store) for name in ("on_prompt", "on_tool")},
        "facts": remembered.block(shown),
        "problem": problem,
    }
    return compile_index(shown, header, [each for each in listed if _is_tested(each)], word)


def _is_tested(lesson: Lesson) -> bool:
    """Whether Stop compares it with this project's calls."""
    return bool(lesson.trigger.attempts or (lesson.scope == "machine" and lesson.trigger.returns))


def is_allowed(lesson: Lesson, config: Config) -> bool:
    """The user's own facts are shown whatever learn.sources says."""
    return lesson.source == REMEMBERED or from_sources(lesson, config.learn.sources)


def hook_settings(store: Store) -> dict[str, Any]:
    added = [each.on_index(store) for each in extensions.modules("on_index")]
    return _public_settings(store) | {name: value for values in added for name, value in values.items()}


def compile_index(
    shown: list[Lesson], header: dict[str, Any], with_forms: Sequence[Lesson] = (), word: Worder | None = None
) -> bytes:
    filed: dict[tuple[str, str], list[dict[str, Any]]] = {}
    in_block, rules = {lesson.id for lesson in remembered.in_block(shown)}, []
    for lesson in shown:
        entry = compile_entry(lesson, word)
        if lesson.id in in_block and lesson.source == TYPED:
            rules.append(entry)
        elif remembered.is_fact(lesson) and lesson.source == TYPED:
            # The block is full, so it competes with the other lessons for a line of the opening.
            filed.setdefault((SESSION_START, keys_of({})[0]), []).append(entry | {"match": {}})
        for on in events_of(lesson):
            is_fact = on == SESSION_START and remembered.is_fact(lesson)  # The header has those.
            for key in () if is_fact else dict.fromkeys(_keys(entry, on)):
                filed.setdefault((on, key), []).append(entry)
    body, offsets = bytearray(), dict[str, dict[str, int]]()
    for (event, key), entries in filed.items():
        offsets.setdefault(event, {})[key] = len(body)
        body += msgspec.json.encode(entries) + b"\n"
    events = {}
    for event, keys in offsets.items():
        table = _add_table(body, keys)
        events[event] = ["".join(sorted({key[0] for key in keys})), table]
    header = header | {"events": events, "forms": len(body), "rules": rules}
    body += msgspec.json.encode([_failing_form(lesson) for lesson in with_forms]) + b"\n"
    return msgspec.json.encode(header | {"size": len(body)}) + b"\n" + body


def _add_table(body: bytearray, keys: dict[str, int]) -> int:
    """Returns its offset."""
    buckets: list[dict[str, int]] = [{} for _ in range(1 + len(keys) // _KEYS_PER_BUCKET)]
    for key, offset in keys.items():
        buckets[bucket_of(key, len(buckets))][key] = offset
    starts = []
    for bucket in buckets:
        starts.append(len(body))
        body += msgspec.json.encode(bucket) + b"\n"
    table = len(body)
    body += msgspec.json.encode(starts) + b"\n"
    return table


def events_of(lesson: Lesson) -> list[str]:
    """A folder's opening lesson also comes with the first work there: most sessions begin at the root."""
    trigger = lesson.trigger
    opens_a_folder = (
        lesson.folder and SESSION_START in trigger.on and not trigger.returns and trigger.match == Match()
    )
    return list(dict.fromkeys([*trigger.on, *([POST_TOOL] if opens_a_folder else [])]))


def compile_wording(lesson: Lesson) -> dict[str, Any]:
    """The slow part of an entry."""
    text = one_line(scrub(with_folder(lesson)))[:LINE_CHARS]
    return {"text": text, "match": compile_match(lesson.trigger.match)}


def compile_entry(lesson: Lesson, word: Worder | None = None) -> dict[str, Any]:
    trigger = lesson.trigger
    entry = {
        "id": lesson.id,
        **(word or compile_wording)(lesson),
        "budget": trigger.budget,
        "trust": CONFIDENCES.index(lesson.confidence),
        "score": lesson.score,
        "source": lesson.source,
    }
    if lesson.folder:
        entry["folder"] = comparable(lesson.folder)
    if lesson.scope == "machine":
        entry["machine"] = True
    if advice := _advice(lesson):
        entry["advice"] = scrub(advice)
    if trigger.returns or trigger.precursors:
        entry |= {"returns": trigger.returns, "precursors": trigger.precursors, "attempts": trigger.attempts}
        entry |= {"weight": lesson.weight, "last_seen": lesson.last_seen}
        entry |= {"taught_by": lesson.evidence[0].ref} if lesson.evidence else {}
    return entry


def _advice(lesson: Lesson) -> str:
    """Its tagged commands, in the words by which a lesson's effect is judged. A rewording can drop one."""
    return " ".join(
        f"{lead} `{command}`."
        for prefix, lead in ((PREFERS, "Use"), (AVOIDS, "Never"))
        for tag in lesson.tags
        if tag.startswith(prefix) and fold(command := tag.removeprefix(prefix)) in fold(lesson.text)
    )


def compile_match(match: Match) -> dict[str, Any]:
    """Only the categories that are set, each in the form in which it is compared."""
    compiled = {
        "terms": [" ".join(folded) for term in match.terms if (folded := fold(scrub(term)).split())],
        "commands": [list((invocations(scrub(command)) or [(command,)])[0]) for command in match.commands],
        "paths": [
            comparable(each) for glob in match.paths for each in expand_braces(scrub(glob).replace("\\", "/"))
        ],
        "tools": [tool.lower() for tool in match.tools],
        "errors": match.errors,
    }
    return {name: value for name, value in compiled.items() if value}


def _keys(entry: dict[str, Any], event: str) -> list[str]:
    if "returns" in entry and event != SESSION_START:
        return [CUE + cue for cue in entry["returns"] + entry["precursors"]]
    needs_a_call = entry["match"].keys() - {"terms"}
    return [] if needs_a_call and event != POST_TOOL else keys_of(entry["match"])


def _failing_form(lesson: Lesson) -> dict[str, Any]:
    trigger = lesson.trigger
    return {
        "id": lesson.id,
        "attempts": trigger.attempts,
        "returns": trigger.returns,
        "last_seen": lesson.last_seen,
        "machine": lesson.scope == "machine",
    }


def _public_settings(store: Store) -> dict[str, Any]:
    """The others may hold a password, and a sandboxed agent may be able to read the index."""
    return {name: value for name, value in store.config.values.items() if not is_user_only(name)}
