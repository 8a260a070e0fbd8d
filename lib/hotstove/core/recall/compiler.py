"""Building the trigger index. Hooks import this only when the index is stale."""

import io
from collections.abc import Sequence
from typing import Any

import msgspec

from hotstove.base import faults
from hotstove.base.errors import HotstoveError, MigrationPending
from hotstove.base.globs import expand_braces
from hotstove.base.limits import LINE_CHARS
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
from hotstove.core.recall.index_file import INDEXES, Index, index_name
from hotstove.core.recall.matching import CUE, keys_of
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store
from hotstove.shell.commands import invocations


def rebuild(files: StoreFiles, stamp: str) -> Index:
    """`stamp` is taken before the sources are read, so a change made meanwhile is noticed next time."""
    store = Store.of(files)
    store.prepare()
    try:
        listed, typos = (
            repository.with_problems(store, inactive=True) if store.config.learn.enabled else ([], [])
        )
        settings, problem = hook_settings(store), ""
    except MigrationPending as error:
        written = repository.written_lessons(store)
        listed, typos = written if store.config.learn.enabled else [], []
        settings, problem = _public_settings(store), str(error)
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
    data = compile_index(shown, header, [each for each in listed if _is_tested(each)])
    (store.folder / INDEXES).write(index_name(store), data)
    return Index(io.BytesIO(data))


def _is_tested(lesson: Lesson) -> bool:
    """Whether Stop compares it with this project's calls."""
    return bool(lesson.trigger.attempts or (lesson.scope == "machine" and lesson.trigger.returns))


def is_allowed(lesson: Lesson, config: Config) -> bool:
    """The user's own facts are shown whatever learn.sources says."""
    return lesson.source == REMEMBERED or from_sources(lesson, config.learn.sources)


def hook_settings(store: Store) -> dict[str, Any]:
    added = [each.on_index(store) for each in extensions.modules("on_index")]
    return _public_settings(store) | {name: value for values in added for name, value in values.items()}


def compile_index(shown: list[Lesson], header: dict[str, Any], with_forms: Sequence[Lesson] = ()) -> bytes:
    filed: dict[tuple[str, str], list[dict[str, Any]]] = {}
    in_block, rules = {lesson.id for lesson in remembered.in_block(shown)}, []
    for lesson in shown:
        entry = compile_entry(lesson)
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
        events[event] = ["".join(sorted({key[0] for key in keys})), len(body)]
        body += msgspec.json.encode(keys) + b"\n"
    header = header | {"events": events, "forms": len(body), "rules": rules}
    body += msgspec.json.encode([_failing_form(lesson) for lesson in with_forms]) + b"\n"
    return msgspec.json.encode(header | {"size": len(body)}) + b"\n" + body


def events_of(lesson: Lesson) -> list[str]:
    """A folder's opening lesson also comes with the first work there: most sessions begin at the root."""
    trigger = lesson.trigger
    opens_a_folder = (
        lesson.folder and SESSION_START in trigger.on and not trigger.returns and trigger.match == Match()
    )
    return list(dict.fromkeys([*trigger.on, *([POST_TOOL] if opens_a_folder else [])]))


def compile_entry(lesson: Lesson) -> dict[str, Any]:
    trigger = lesson.trigger
    entry = {
        "id": lesson.id,
        "text": one_line(scrub(with_folder(lesson)))[:LINE_CHARS],
        "match": compile_match(trigger.match),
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
        entry["advice"] = advice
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
