import os
import time
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.redact import scrub, scrub_all
from hotstove.cli.options import (
    current_store,
    dry_run_option,
    evidence_option,
    json_option,
    plugin_option,
    trigger_from,
    trigger_options,
    warn_if_inactive,
)
from hotstove.cli.output import at_terminal, print_json, say, warn
from hotstove.cli.scope_options import folder_option, global_option, scope_from
from hotstove.cli.triggers import is_given
from hotstove.cli.unsaved import shown_if_unsaved
from hotstove.core import editing, guards, repository
from hotstove.core.lesson import (
    CONFIDENCES,
    FOR_THIS_PROJECT,
    SCOPES,
    Lesson,
    lesson_line,
    parse_evidence,
    parse_upstream,
    with_evidence,
)
from hotstove.core.plugins import Plugin
from hotstove.core.recall import guarding
from hotstove.core.storage import lesson_entry
from hotstove.core.storage.lesson_file import FileEntry
from hotstove.core.storage.store import Store
from hotstove_installers import registration

SECTION = "Lessons"


@click.command("edit")
@click.argument("id")
@click.option("--lesson", "text", help="New wording.")
@click.option("--failure", help="One failure that it would have prevented.")
@click.option(
    "--confidence",
    type=click.Choice(CONFIDENCES[:2], case_sensitive=False),
    help="Confirm it, or take that back.",
)
@click.option("--upstream", metavar="OWNER/REPO#N", help="The issue whose fix will make it needless.")
@click.option("--scope", type=click.Choice(SCOPES, case_sensitive=False), help="Where it applies.")
@global_option
@folder_option
@evidence_option
@trigger_options
@plugin_option
@dry_run_option
@json_option
def command(id: str, plugin: Plugin | None, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Change a lesson, by options or in your editor.

    With no option it opens $VISUAL or $EDITOR. A --match option replaces that kind of match, and an
    empty value removes it. A mined lesson that you edit moves into lessons.md, and is yours from then on.
    One of the machine's changes in every project; --scope project keeps it for this project only.
    """
    given["is_global"] = given["is_global"] or None  # A flag that is left out is not given.
    store = current_store()
    lesson = repository.find(store, id, plugin.name if plugin else None)
    before = editing.entry_of(store, lesson)
    notes = before.notes if before else []
    edit = (_by_options(lesson, given), notes) if is_given(given) else _in_editor(lesson, notes)
    if dry_run:
        stored = msgspec.convert(scrub_all(msgspec.to_builtins(edit[0] if edit else lesson)), Lesson)
        return (
            print_json(stored)
            if as_json
            else say(f"Would save:\n\n{lesson_entry.render(stored, []).rstrip()}")
        )
    stored = _save(store, before, *edit) if edit else lesson
    if guarded := guarding.guarded_in(store, stored):
        for each in guarded:
            guarding.follow(each, stored, time.time())
        if stored.id not in guards.read(guarded[0]):
            warn("Its guard is removed, since nothing in its trigger picks out a call now.")
        for line in registration.refresh():
            warn(line)
    warn_if_inactive(stored)
    if as_json:
        print_json(stored)
    else:
        say(f"Saved {stored.id}." if edit else "Nothing changed.")
    return None


def _save(store: Store, before: FileEntry | None, edited: Lesson, notes: list[str]) -> Lesson:
    with shown_if_unsaved(edited), store.lock():
        now_there = editing.entry_of(store, edited)
        if (now_there and now_there.lesson) != (before and before.lesson):
            raise HotstoveError(f"{edited.id} changed meanwhile.", "Edit it again.")
        return editing.update(store, edited, None if before and notes == before.notes else scrub_all(notes))


def _by_options(lesson: Lesson, given: dict[str, Any]) -> Lesson:
    readers: dict[str, Any] = {
        "text": lesson_line,
        "failure": str,
        "confidence": str,
        "upstream": parse_upstream,
    }
    changes = {name: read(given[name]) for name, read in readers.items() if given[name] is not None}
    if given["is_global"] or given["scope"] or given["folder"] is not None:
        changes["scope"], changes["folder"] = scope_from(
            bool(given["is_global"]), given["folder"], given["scope"]
        )
    if changes.get("scope") == "project" and lesson.trigger.returns:
        changes["tags"] = list(dict.fromkeys([*lesson.tags, FOR_THIS_PROJECT]))
    if given["evidence"]:
        lesson = with_evidence(lesson, [parse_evidence(item) for item in given["evidence"]])
    return replace(lesson, trigger=trigger_from(given, lesson.trigger), **changes)


def _in_editor(lesson: Lesson, notes: list[str]) -> tuple[Lesson, list[str]] | None:
    if not (at_terminal() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise UsageError("There is no terminal to open an editor in.", "Give --lesson or another option.")
    before = lesson_entry.render(lesson, notes)
    text = click.edit(before, extension=".md", require_save=False)
    if not text or not text.strip() or text == before:
        return None
    try:
        return lesson_entry.parse(lesson.id, text.lstrip("\ufeff\n"), lesson.plugin)
    except lesson_entry.Typo as typo:
        say(scrub(text))
        raise HotstoveError(f"The edit, shown above, was not saved. {typo}", "Edit it again.") from typo
