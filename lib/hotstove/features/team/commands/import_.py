import os
import time

import click
import msgspec

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub, scrub_all
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, say
from hotstove.core.lesson import Lesson
from hotstove.features.team import importing, receipts, team_file

SECTION = "Sharing"


@click.command("import")
@click.argument("file", required=False)
@click.option("-y", "--yes", is_flag=True, help="Import without asking.")
@dry_run_option
@json_option
def command(file: str | None, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Take in the lessons of a file that `export` wrote.

    FILE is the project's .hotstove/lessons.md by default. It shows what would be added, changed and removed,
    and asks. A lesson that you forgot stays forgotten. When FILE changes later you are told once, and
    nothing new is injected until you import it again.
    """
    store = current_store()
    file = file or os.path.join(store.project.root, receipts.DEFAULT_FILE)
    text = read_document(file, receipts.FILE_BYTES)
    preview, imported = importing.preview(store, file, text), False
    if not as_json:
        _show(preview)
    try:
        if dry_run:
            return
        if not yes and not preview.is_empty:
            if as_json or not at_terminal():
                raise HotstoveError("Nothing was imported: there is no terminal to ask in.", "Give --yes.")
            if not click.confirm("Your agents will be told these. Import?"):
                raise HotstoveError("Nothing was imported.", "Import it again when you agree with it.")
        importing.apply(store, file, text, preview, time.time())
        imported = True
    finally:
        if as_json:
            print_json(scrub_all(msgspec.to_builtins(preview)) | {"imported": imported})
    if not as_json:
        say(f"{preview.file} has nothing new." if preview.is_empty else f"Imported {preview.file}.")


def _show(preview: importing.Preview) -> None:
    for lesson in preview.added:
        _show_lines("+", lesson.id, [f"+ {line}" for line in _lines(lesson)])
    for change in preview.changed:
        before, after = _lines(change.before), _lines(change.after)
        lines = [f"- {line}" for line in before if line not in after]
        lines += [f"{' ' if line in before else '+'} {line}" for line in after]
        _show_lines("~", change.after.id + " (replaces your own edit)" * change.replaces_edit, lines)
    for lesson in preview.removed:
        _show_lines("-", lesson.id, [f"- lesson: {lesson.text}"])
    counts = {
        "to add": len(preview.added),
        "to change": len(preview.changed),
        "to remove": len(preview.removed),
        "here already": preview.unchanged,
        "that you forgot": len(preview.forgotten),
        "about another machine": len(preview.of_machine),
    }
    say((", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "No lessons") + ".")


def _lines(lesson: Lesson) -> list[str]:
    return [scrub(line[2:]) for line in team_file.render(lesson).split("\n") if line.startswith("- ")]


def _show_lines(sign: str, heading: str, lines: list[str]) -> None:
    say("\n    ".join([f"{sign} {heading}", *lines]))
