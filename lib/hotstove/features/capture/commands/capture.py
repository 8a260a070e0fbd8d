import time

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.cli.triggers import describe
from hotstove.features.capture import artifacts
from hotstove.features.capture.capture import SOURCES, CaptureResult, capture

SECTION = "Lessons"


@click.command("capture")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(exists=True, allow_dash=True))
@click.option(
    "--source",
    type=click.Choice([*SOURCES, "all"], case_sensitive=False),
    default="all",
    help="Only investigations (drill), retrospectives (retro), review debt (act) or a workflow (mol).",
)
@click.option("--mol", metavar="ID", help="The workflow whose steps' `learn:` lines to keep.")
@dry_run_option
@json_option
def command(paths: tuple[str, ...], source: str, mol: str | None, dry_run: bool, as_json: bool) -> None:
    """Distil finished work into lessons.

    PATH is a Markdown file, a folder of them, a beads export, or `-` for an export on standard input.
    The default is .beads/issues.jsonl. Their words become lessons, so read a --dry-run of work that
    is not your own. A second run adds nothing.
    """
    if source == "mol" and not mol:
        raise UsageError("--source mol does not say which workflow.", "Add --mol ID.")
    if mol and source not in ("mol", "all"):
        raise UsageError(f"--mol does not go with --source {source}.", "Give one of them.")
    store = current_store()
    found, problems = artifacts.read(list(paths), store.project.root)
    proposals = capture(store, found, source, mol, time.time(), dry_run)
    by_action = {name: [p for p in proposals if p.action == name] for name in ("write", "merge", "skipped")}
    if as_json:
        print_json({"dry_run": dry_run, **by_action, "problems": problems})
        return
    for problem in problems:
        warn(problem)
    for proposal in (each for listed in by_action.values() for each in listed):
        _show(proposal)
    written, merged, skipped = map(len, by_action.values())
    if not proposals:
        say("Found no finished drill, retrospective or review debt.")
    elif dry_run:
        say(f"Dry run: would write {written}, merge {merged} and skip {skipped}.")
    else:
        say(f"Wrote {written}, merged {merged} and skipped {skipped}.")


def _show(proposal: CaptureResult) -> None:
    name = f"{proposal.action:8} {proposal.artifact}" + (f" ({proposal.source})" if proposal.source else "")
    if proposal.reason or not (lesson := proposal.lesson):
        say(f"{name}: {proposal.reason}")
        return
    say(f"{name} as {lesson.id}, {lesson.confidence}")
    say(f"         {lesson.text}")
    say(f"         when: {describe(lesson.trigger)}")
    say(f"         evidence: {', '.join(map(str, lesson.evidence))}")
