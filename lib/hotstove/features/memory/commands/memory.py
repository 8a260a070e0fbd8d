import time
from typing import Any

import click

from hotstove.base.text import clip, counted
from hotstove.cli.listing import hand_on, limit_option
from hotstove.cli.options import current_store, dry_run_option, json_option, together
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.cli.profile_option import profile_option
from hotstove.features.memory import archiving, consolidation, observation, observations

SECTION = "Memory"

_CHANGES_SHOWN = 20
_list_options = together(
    click.option("--all", "everything", is_flag=True, help="Include archived and superseded ones."),
    click.option("--archived", is_flag=True, help="List the archived ones instead."),
    profile_option,
    limit_option(observations.KEPT),
    json_option,
)


@click.group("memory", invoke_without_command=True)
@_list_options
@click.pass_context
def command(context: click.Context, /, **options: Any) -> None:
    """List, show and consolidate observations of earlier sessions."""
    if not hand_on(command):
        context.invoke(list_, **options)


@command.command("list")
@_list_options
def list_(everything: bool, archived: bool, profile: str | None, limit: int, as_json: bool) -> None:
    """List observations, newest first."""
    state: observation.State | None = None if everything else "archived" if archived else "active"
    listed = observations.recent(current_store(), limit, profile, state)
    if as_json:
        print_json([each.public() for each in listed])
    elif listed:
        rows = [
            (
                each.id,
                date(each.time),
                f"{each.salience:.2f}",
                each.target or clip(each.branch, 24),
                f"[{each.state}] " * (each.state != "active") + each.statement,
            )
            for each in listed
        ]
        print_table(("id", "time", "salience", "branch or target", "summary"), rows, wrap=["summary"])
    elif profile or archived:
        say("No observation fits.")
    else:
        say("No observations. Each session leaves one, and `hotstove learn` makes them from your history.")


@command.command("show")
@click.argument("id")
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON, as it always does.")
def show(id: str) -> None:
    """Print an observation as JSON. ID may be the start of an id, or a session's id."""
    print_json(observations.find(current_store(), id).public())


@command.command("restore")
@click.argument("id")
@json_option
def restore(id: str, as_json: bool) -> None:
    """Bring back an archived or superseded observation, for good."""
    restored = archiving.restore(current_store(), id)
    if as_json:
        print_json(restored.public())
    else:
        say(f"Restored {restored.id}. Consolidation will leave it alone.")


@command.command("consolidate")
@dry_run_option
@click.option("--no-supersede", is_flag=True, help="Leave restatements as they are.")
@click.option("--no-contradictions", is_flag=True, help="Do not look for contradictions.")
@json_option
def consolidate(dry_run: bool, no_supersede: bool, no_contradictions: bool, as_json: bool) -> None:
    """Archive stale observations, supersede restatements and resolve contradictions.

    Nothing is deleted: `memory restore` undoes each change. Lessons that contradict each other are
    queued for `review`.
    """
    report = consolidation.consolidate(
        current_store(), time.time(), dry_run, not no_supersede, not no_contradictions
    )
    if as_json:
        print_json(report)
        return
    if report.changes:
        rows = [
            (each.id, each.reason, each.superseded_by, each.text) for each in report.changes[-_CHANGES_SHOWN:]
        ]
        print_table(("id", "why", "replaced by", "summary"), rows, wrap=["summary"])
        say(f"...and {more:,} more; --json lists all.\n" if (more := len(report.changes) - len(rows)) else "")
    say(
        f"Of {counted(report.scanned, 'observation')}: {report.archived:,} archived, "
        f"{report.superseded:,} superseded, {counted(report.contradictions, 'contradiction')} resolved."
    )
    for one, other in report.lesson_pairs:
        say(f"The lessons {one} and {other} contradict each other.")
    if report.lesson_pairs and not dry_run:
        say("`hotstove review` settles them.")
    if report.undecided:
        say(f"Undecided: {report.undecided:,} may conflict with another in a value or an order. Both stay.")
    if report.skipped:
        limit = "memory.contradictionScanMax"
        say(f"Skipped: {report.skipped:,} beyond {limit} were not checked for contradictions.")
    if dry_run:
        say("This was a dry run: nothing was changed.")
