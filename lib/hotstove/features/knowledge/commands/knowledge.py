import sys
import time

import click

from hotstove.base.documents import decode, read_document
from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.limits import KB
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say
from hotstove.cli.profile_option import profile_option
from hotstove.features.knowledge import research

SECTION = "Memory"


@click.group("knowledge")
def command() -> None:
    """Keep research notes, with their sources and an expiry date."""


@command.command("add")
@click.argument("file", required=False)
@click.option("--file", "named", metavar="FILE", help="The same as giving FILE.")
@click.option(
    "--source",
    type=click.Choice(["research"], case_sensitive=False),
    default="research",
    help="The kind of knowledge.",
)
@click.option("--slug", required=True, help="A short name for the note.")
@click.option("--replace", is_flag=True, help="Replace the note that has this slug.")
@json_option
def add(file: str | None, named: str | None, source: str, slug: str, replace: bool, as_json: bool) -> None:
    """Validate and store a note from FILE, or from stdin.

    `knowledge template` prints the form that a note takes.
    """
    if file and named:
        raise UsageError("Two files are given.", "Add one note at a time.")
    path = file or named or "-"
    text = _piped() if path == "-" else read_document(path, research.NOTE_BYTES)
    note = research.add(current_store(), slug, text, time.time(), source, replace)
    if as_json:
        print_json(note)
    else:
        say(f"Stored {note.slug}. It {'expired' if note.expired else 'expires'} on {note.expires_at}.")


@command.command("list")
@profile_option
@json_option
def list_(profile: str | None, as_json: bool) -> None:
    """List research notes, newest first."""
    notes = research.notes(current_store(), time.time(), profile)
    if as_json:
        print_json(notes)
    elif notes:
        rows = [(note.slug, note.confidence, _expiry(note), note.profile, note.topic) for note in notes]
        print_table(("slug", "confidence", "expires", "profile", "topic"), rows, wrap=["topic"])
    else:
        say(
            "No research note fits." if profile else "No research notes. `hotstove knowledge add` stores one."
        )


@command.command("show")
@click.argument("slug")
@json_option
def show(slug: str, as_json: bool) -> None:
    """Print a research note."""
    note = research.find(current_store(), slug, time.time())
    if as_json:
        print_json(note)
        return
    say(f"{note.topic}\nConfidence: {note.confidence}")
    say(f"Accessed: {note.accessed_at}\nExpires: {_expiry(note)}")
    if note.profile:
        say(f"Profile: {note.profile}")
    for source in note.sources:
        say(f"Source: {source}")
    say(f"\n{note.body}")


@command.command("remove")
@click.argument("slug")
@json_option
def remove(slug: str, as_json: bool) -> None:
    """Delete a research note."""
    note = research.remove(current_store(), slug, time.time())
    if as_json:
        print_json(note)
    else:
        say(f"Removed {note.slug}.")


@command.command("template")
def template() -> None:
    """Print a note to fill in."""
    say(research.TEMPLATE.rstrip())


def _expiry(note: research.Note) -> str:
    return f"{note.expires_at}{' (expired)' * note.expired}"


def _piped() -> str:
    if sys.stdin.isatty():
        raise UsageError("No note is given.", "Name a file, or pipe the note in.")
    data = sys.stdin.buffer.read(research.NOTE_BYTES + 1)
    if not data.strip():
        raise HotstoveError("Standard input is empty.", "Name a file, or pipe the note in.")
    if len(data) > research.NOTE_BYTES:
        raise HotstoveError(
            f"The note passes the limit of {research.NOTE_BYTES // KB} KB.", "Shorten or split it."
        )
    return decode(data, "The note")
