"""A lesson as the page's editor shows it, and as the editor's fields change it."""

import os
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.core import remembered
from hotstove.core.hook_event import SESSION_START
from hotstove.core.lesson import ALWAYS, FOR_THIS_PROJECT, Lesson, lesson_line, parse_events, parse_scope
from hotstove.core.storage.store import Store
from hotstove.core.trigger import build_trigger, never_fires

_LISTS = ("commands", "paths", "terms", "tools")


class EditorFields(Struct, kw_only=True):
    text: str = ""
    scope: str = ""
    folder: str = ""
    on: list[str] = []
    commands: str = ""  # These four have one value on each line.
    paths: str = ""
    terms: str = ""
    tools: str = ""
    errors: bool = False


def fields_of(lesson: Lesson) -> dict[str, Any]:
    match = lesson.trigger.match
    on = [*lesson.trigger.on, *[SESSION_START] * remembered.is_fact(lesson)]
    lists = {name: "\n".join(getattr(match, name)) for name in _LISTS}
    return asdict(
        EditorFields(
            text=lesson.text, scope=lesson.scope, folder=lesson.folder, on=on, errors=match.errors, **lists
        )
    )


def version(lesson: Lesson) -> str:
    """Changes with what a person can change. A mined lesson's events also change with its rank."""
    trigger = lesson.trigger
    parts = (lesson.text, lesson.scope, lesson.folder, trigger.match, [] if trigger.returns else trigger.on)
    return fnv1a(msgspec.json.encode([*parts, lesson.status == "forgotten"]).decode())


def reworded(store: Store, lesson: Lesson, given: EditorFields) -> Lesson:
    return replace(lesson, text=lesson_line(given.text))


def rescoped(store: Store, lesson: Lesson, given: EditorFields) -> Lesson:
    if given.scope == "folder" and not given.folder.strip():
        raise UsageError("The folder is missing.", "Give its path from the top of the project.")
    scope, folder = parse_scope(given.scope, given.folder if given.scope == "folder" else "")
    if folder and not os.path.isdir(os.path.join(store.project.root, folder)):
        raise UsageError(f"{folder!r} is not a folder of this project.", "Give its path from the top.")
    stays_here = [FOR_THIS_PROJECT] if scope == "project" and lesson.trigger.returns else []
    return replace(lesson, scope=scope, folder=folder, tags=list(dict.fromkeys(lesson.tags + stays_here)))


def retriggered(store: Store, lesson: Lesson, given: EditorFields) -> Lesson:
    """A fact opens every session by its tag, whatever the conditions are."""
    if not given.on:
        raise UsageError("No occasion is chosen.", "Choose at least one, or forget the lesson.")
    on, tags = parse_events(given.on), lesson.tags
    if remembered.is_fact(lesson):
        tags = tags if SESSION_START in on else [tag for tag in tags if tag != ALWAYS]
    options = {f"match_{name}": getattr(given, name).split("\n") for name in _LISTS}
    trigger = build_trigger(
        options | {"on": on, "match_errors": given.errors}, store.project.root, lesson.trigger
    )
    if remembered.is_fact(lesson) and never_fires(trigger):
        trigger = replace(trigger, on=[event for event in on if event != SESSION_START] or on)
    return replace(lesson, trigger=trigger, tags=tags)


EDITS = {"reword": reworded, "scope": rescoped, "trigger": retriggered}
