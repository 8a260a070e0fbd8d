import os
import time
from contextlib import nullcontext

import click
import msgspec
from rich.console import Console
from rich.progress import Progress

from hotstove.base.discovery import module_names
from hotstove.base.errors import Unavailable, UsageError
from hotstove.base.text import counted
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, print_table, say, warn
from hotstove.model.finding import Pattern
from hotstove.pipeline import keeping, transcripts
from hotstove.pipeline.scan import Scan, rehearsal, scan
from hotstove.pipeline.transcripts import Transcript
from hotstove.store import Store

_DETECTORS = module_names("hotstove.detectors")
_FOLDER = click.Path(exists=True, file_okay=False)
Job = tuple[Store, list[Transcript]]


@click.command("learn")
@click.option(
    "--since", default="7", metavar="DAYS", show_default=True, help="How far back to look, or `all`."
)
@click.option("--detector", type=click.Choice([*_DETECTORS, "all"]), default="all", help="What to look for.")
@click.option("--project", type=_FOLDER, metavar="PATH", help="Learn for this project, not the current one.")
@click.option("--all-projects", is_flag=True, help="Learn for every project that has history.")
@click.option(
    "--from", "folder", type=_FOLDER, metavar="DIR", help="Take these transcripts as the project's."
)
@click.option("--yes", "-y", is_flag=True, help="Store what is found without asking.")
@dry_run_option
@json_option
def command(
    since: str,
    detector: str,
    project: str | None,
    all_projects: bool,
    folder: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Find lessons in this project's history.

    It lists what it found and asks once. Without a terminal it stores nothing unless you give --yes.
    """
    now = time.time()
    start = _start(since, now)
    detectors = _DETECTORS if detector == "all" else [detector]
    jobs = _jobs(project, all_projects, folder, start)
    storing = yes and not dry_run
    scans = _scan_all(jobs, detectors, start, now, rehearse=not storing)
    if not as_json:
        _show(jobs, scans)
    rows = [pattern for result in scans for pattern in result.patterns]
    new = [pattern for pattern in rows if pattern.state != "kept"]
    asking = bool(new) and not (yes or dry_run or as_json) and at_terminal()
    chosen = _ask(rows) if asking else new if storing else []
    if not (storing or dry_run) and (chosen or not (new or all_projects)):
        _scan_all(jobs, detectors, start, now, rehearse=False)
    kept = [
        keeping.keep(
            store, [each for each in result.patterns if each in chosen], asking and not all_projects, now
        )
        for (store, _), result in zip(jobs, scans, strict=True)
    ]
    stored, queued = [each for k in kept for each in k.stored], [each for k in kept for each in k.queued]
    if as_json:
        print_json(_report(scans) | {"stored": [p.id for p in stored], "queued": [p.id for p in queued]})
    elif chosen:
        waiting = (
            f" {counted(len(queued), 'finding')} drawn from prose await `hotstove review`." if queued else ""
        )
        say(f"Stored {counted(len(stored), 'lesson')}.{waiting}")
    elif rows:
        hint = "" if asking or dry_run else " Run it at a terminal, or with --yes, to keep these."
        say(f"Nothing was stored.{hint}" if new else "All of these are stored already.")


def _start(since: str, now: float) -> float:
    days = since.strip().lower().removesuffix("d")
    if days != "all" and not (days.replace(".", "", 1).isdecimal() and float(days) > 0):
        raise UsageError(f"--since {since!r} is not a number of days.", "Give a number above 0, or `all`.")
    return 0.0 if days == "all" else max(now - float(days) * 86400, 0.0)


def _jobs(project: str | None, all_projects: bool, folder: str | None, start: float) -> list[Job]:
    if not all_projects:
        store = current_store(project)
        return [
            (store, transcripts.in_folder(folder) if folder else transcripts.of_project(store.project, start))
        ]
    if project or folder:
        raise UsageError("--all-projects does not go with --project or --from.", "Give one of them.")
    jobs = []
    for directory, found in transcripts.project_directories(start).items():
        try:
            jobs.append((current_store(directory), found))
        except Unavailable as error:
            warn(f"Skipped {os.path.basename(directory)}. {error}")
    return jobs


def _scan_all(jobs: list[Job], detectors: list[str], start: float, now: float, rehearse: bool) -> list[Scan]:
    console = Console(stderr=True)
    scans = []
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        total = sum(each.size for _, found in jobs for each in found if each.ended >= start)
        task = progress.add_task("Reading history", total=total)
        for store, found in jobs:
            with rehearsal(store) if rehearse else nullcontext(store) as target:
                scans.append(
                    scan(target, found, detectors, start, now, lambda size: progress.advance(task, size))
                )
    return scans


def _report(scans: list[Scan]) -> dict[str, object]:
    totals: dict[str, object] = {}
    for name, empty in msgspec.structs.asdict(Scan()).items():
        totals[name] = sum((getattr(result, name) for result in scans), empty)
    return totals


def _show(jobs: list[Job], scans: list[Scan]) -> None:
    for problem in (problem for result in scans for problem in result.problems):
        warn(problem)
    skipped = sum(result.skipped_lines for result in scans)
    note = f" ({counted(skipped, 'unreadable line')} skipped)" if skipped else ""
    say(f"Scanned {counted(sum(result.sessions for result in scans), 'session')}{note}.")
    found = [
        (store, each) for (store, _), result in zip(jobs, scans, strict=True) for each in result.patterns
    ]
    if not found:
        say("No patterns found.")
        return
    rows = [
        (number, store.project.label, each.type, each.subject, _wording(each), f"{each.score:.2f}")
        for number, (store, each) in enumerate(found, 1)
    ]
    headers = ("#", "project", "type", "tool or id", "pattern", "score")
    if len(jobs) == 1:
        headers, rows = headers[:1] + headers[2:], [row[:1] + row[2:] for row in rows]  # type: ignore[assignment,misc]
    print_table(headers, rows, wrap=["tool or id", "pattern"])


def _wording(pattern: Pattern) -> str:
    """What would be stored, so that a yes is a yes to these words."""
    return pattern.lesson + (" (stored)" if pattern.state == "kept" else "")


def _ask(rows: list[Pattern]) -> list[Pattern]:
    def picked(answer: str) -> list[Pattern]:
        answer = answer.strip().lower()
        if answer in ("y", "yes", "all", "n", "no", "none"):
            return rows if answer[0] != "n" else []
        numbers: set[int] = set()
        for part in answer.replace(",", " ").split():
            first, _, last = part.partition("-")
            if not (
                first.isdecimal()
                and (last or first).isdecimal()
                and 1 <= int(first) <= int(last or first) <= len(rows)
            ):
                raise click.BadParameter(f"answer y, n, or rows from 1 to {len(rows)}, like 1,3-5.")
            numbers.update(range(int(first), int(last or first) + 1))
        return [row for number, row in enumerate(rows, 1) if number in numbers]

    chosen: list[Pattern] = click.prompt(
        "Keep these? (y, n, or rows like 1,3-5)", default="n", value_proc=picked
    )
    return [pattern for pattern in chosen if pattern.state != "kept"]
