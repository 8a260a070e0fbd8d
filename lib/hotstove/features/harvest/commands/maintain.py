import time

import click

from hotstove.base.errors import Unavailable, UsageError
from hotstove.base.redact import scrub
from hotstove.base.text import counted
from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import print_json, say, warn
from hotstove.core.plugins import Plugin
from hotstove.features.harvest import maintenance

SECTION = "Sharing"


@click.command("maintain")
@plugin_option
@click.option("--revision", metavar="REV", help="Apply the changes, if this revision still stands.")
@click.option("--remove", "removals", multiple=True, metavar="ID", help="A lesson that no longer holds.")
@click.option("--amend", "amendments", multiple=True, nargs=2, metavar="ID TEXT", help="New wording.")
@json_option
def command(
    plugin: Plugin | None,
    revision: str | None,
    removals: tuple[str, ...],
    amendments: tuple[tuple[str, str], ...],
    as_json: bool,
) -> None:
    """Check a plugin's lessons after its version changed.

    Alone, it shows the lessons and their revision, and writes nothing. With --revision it backs the file
    up, applies --remove and --amend, prunes lessons whose upstream issue is fixed in this build, and marks
    the rest as validated against the installed version.
    """
    if plugin is None:
        raise UsageError("--plugin is missing.", "Give the folder that the plugin is installed in.")
    if revision is None and (removals or amendments):
        raise UsageError("--revision is missing.", "`hotstove maintain --plugin DIR` shows it.")
    result: maintenance.Review | maintenance.MaintenanceResult
    try:
        if revision is None:
            result = maintenance.review(current_store(), plugin)
        else:
            changes = list(removals), dict(amendments)
            result = maintenance.apply(current_store(), plugin, revision, *changes, time.time())
    except Unavailable:
        for id, text in amendments:
            say(f"unavailable: this wording of {id} was not saved: {scrub(text)}")
        raise
    for problem in result.problems:
        warn(problem)
    if as_json:
        print_json(result)
    elif isinstance(result, maintenance.Review):
        _show(result)
    else:
        for verb, ids in (
            ("Removed", result.removed),
            ("Pruned", result.pruned),
            ("Amended", result.amended),
        ):
            for id in ids:
                say(f"{verb} {id}.")
        say(f"Validated {counted(len(result.validated), 'lesson')} against {plugin.name} {result.version}.")
        say(f"Backup: {result.backup}")


def _show(review: maintenance.Review) -> None:
    if not review.due:
        count = counted(len(review.lessons), "lesson")
        say(f"No maintenance is due for {review.plugin} {review.installed_version} ({count}).")
        return
    checked, installed = review.checked_version or "no version", review.installed_version
    say(f"{review.plugin} {installed} is installed. Its lessons were checked against {checked}.")
    for lesson in review.lessons:
        say(f"\n{lesson.id}\n  {lesson.text}")
        if lesson.failure:
            say(f"  Failure: {lesson.failure}")
        if verdict := review.upstream.get(lesson.id):
            say(f"  {'To be pruned' if verdict.fixed else 'Stays'}: {verdict.reason}.")
    say(f"\nRevision: {review.revision}")
    say("Keep a lesson if losing it would cause a mistake. Then run:")
    say(
        f"  hotstove maintain --plugin DIR --revision {review.revision} [--remove ID]... [--amend ID TEXT]..."
    )
