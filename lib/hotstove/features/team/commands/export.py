import time

import click
import msgspec

from hotstove.base.errors import UsageError
from hotstove.base.text import counted
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.core.lesson import CONFIDENCES, Confidence
from hotstove.features.team import exporting

SECTION = "Sharing"


@click.command("export")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--format",
    type=click.Choice(exporting.FORMATS, case_sensitive=False),
    default="lessons",
    help="lessons: .hotstove/lessons.md, for `import` (default). echoes: .rune/echoes/<role>/MEMORY.md. "
    "agents-md: a marked part of AGENTS.md.",
)
@click.option(
    "--confidence",
    type=click.Choice(CONFIDENCES, case_sensitive=False),
    default="tentative",
    help="Only lessons with this confidence or more (default: all).",
)
@click.option("-o", "--output", metavar="FILE", help="Write FILE instead; - prints the text.")
@dry_run_option
@json_option
def command(
    ids: tuple[str, ...],
    format: str,
    confidence: Confidence,
    output: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Write this project's lessons to a file to commit.

    A lesson that names a host, a person, an absolute path or a secret is withheld, and the machine's lessons
    are never exported. What teammates put in the lessons file stays, and a merge conflict between added
    entries is resolved.
    """
    if output == "-" and as_json:
        raise UsageError("--output - and --json both print.", "Give one of them.")
    if path := next((id for id in ids if "/" in id or id.endswith(".md")), None):
        raise UsageError(f"{path!r} is not a lesson's id.", f"To write that file, give --output {path}.")
    store = current_store()
    selection = exporting.select(store, list(ids), confidence)
    if selection.unsure:
        warn(f"Left out {counted(selection.unsure, 'lesson')} below the confidence `{confidence}`.")
    for withheld in selection.withheld:
        warn(f"Withheld {withheld}. `hotstove edit {withheld.id}` can take that out.")
    if output == "-":
        say(exporting.as_text(store, selection, format, time.time()).rstrip("\n"))
        return
    result = exporting.export(store, selection, format, output, time.time(), dry_run)
    if as_json:
        print_json(msgspec.to_builtins(result) | {"dry_run": dry_run})
        return
    for sign, listed in (("+", result.added), ("~", result.changed), ("-", result.removed)):
        for id in listed:
            say(f"{sign} {id}")
    for id in result.left_out:
        say(f"{id} was taken out of the file. `hotstove export {id}` puts it back.")
    if result.resolved_conflict:
        say("The entries of both sides of the merge conflict are kept.")
    for file in result.files:
        say(f"{'Would write' if dry_run else 'Wrote'} {file}.")
    if not result.files:
        known = f"{counted(result.lessons, 'lesson')} passed the privacy check, and none is new or changed"
        say(f"Nothing to write: {known if result.lessons else 'there is no lesson to export'}.")
