import sys
import time

import click

from hotstove.base.documents import decode, read_document
from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.limits import KB
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say
from hotstove.memory import names, research


@click.group("knowledge")
def command() -> None:
    """Keep research notes, with their sources and an expiry date."""


@command.command("add")
@click.argument("file", default="-")
@click.option(
    "--source",
    type=click.Choice(["research"], case_sensitive=False),
    default="research",
    help="The kind of knowledge.",
)
@click.option("--slug", required=True, help="A short name for the note.")
@click.option("--replace", is_flag=True, help="Replace the note that has this slug.")
@json_option
def add(file: str, source: str, slug: str, replace: bool, as_json: bool) -> None:
    """Validate and store a note from FILE, or from stdin.

    `knowledge template` prints the form that a note takes.
    """
    text = _piped() if file == "-" else read_document(file, research.NOTE_BYTES)
    note = research.add(current_store(), slug, text, time.time(), source, replace)
    if as_json:
        print_json(note)
    else:
        say(f"Stored {note.slug}. It {'expired' if note.expired else 'expires'} on {note.expires_at}.")


@command.command("list")
@click.option("--profile", help="Only those made under this profile.")
@json_option
def list_(profile: str | None, as_json: bool) -> None:
    """List research notes, newest first."""
    notes = research.notes(current_store(), time.time(), profile and names.normal(profile))
    if as_json:
        print_json(notes)
    elif notes:
        rows = [(note.slug, note.confidence, _expiry(note), note.profile, note.topic) for note in notes]
        print_table(("slug", "confidence", "expires", "profile", "topic"), rows, wrap=["topic"])
    else:
        say("No research notes. `hotstove knowledge add` stores one.")


@command.command("show")
@click.argument("slug")
@json_option
def show(slug: str, as_json: bool) -> None:
    """Print a research note."""
    note = research.find(current_store(), slug, time.time())
    if as_json:
        print_json(note)
        return
    say(
        f"{note.topic}\nConfidence: {note.confidence}\nAccessed: {note.accessed_at}\nExpires: {_expiry(note)}"
    )
    for line in [f"Profile: {note.profile}"] * bool(note.profile) + [
        f"Source: {each}" for each in note.sources
    ]:
        say(line)
    say(f"\n{note.body}")


@command.command("remove")
@click.argument("slug")
def remove(slug: str) -> None:
    """Delete a research note."""
    say(f"Removed {research.remove(current_store(), slug, time.time()).slug}.")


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
    if len(data) > research.NOTE_BYTES:
        raise HotstoveError(
            f"The note passes the limit of {research.NOTE_BYTES // KB} KB.", "Shorten or split it."
        )
    return decode(data, "The note")
