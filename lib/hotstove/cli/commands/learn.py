import os
import time
from collections import Counter
from contextlib import nullcontext

import click
import msgspec

from hotstove.base.errors import Unavailable, UsageError
from hotstove.base.limits import DAY
from hotstove.base.text import counted
from hotstove.cli import pattern_table
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, progress_bar, say, warn
from hotstove.cli.pattern_table import ProjectScan
from hotstove.common import echoes
from hotstove.core import extensions
from hotstove.core.finding import Pattern
from hotstove.core.storage.store import Store
from hotstove.learning import accepting, detectors, transcripts
from hotstove.learning.scan import Scan, scan, temporary_copy
from hotstove.learning.transcripts import Transcript
from hotstove.reports.cost import added, lesson_costs

_DETECTORS = detectors.names()
_DETECTOR = click.Choice([*_DETECTORS, "all"], case_sensitive=False)
_FOLDER = click.Path(exists=True, file_okay=False)
Job = tuple[Store, list[Transcript]]


class LearnResult(msgspec.Struct):
    stored: list[str] = []
    queued: list[str] = []
    echoes: dict[str, int] = {}  # How many entries each echo file gained.


@click.command("learn")
@click.option(
    "--since", default="7", metavar="DAYS", show_default=True, help="How far back to look, or `all`."
)
@click.option(
    "--detector", type=_DETECTOR, multiple=True, default=["all"], help="What to look for. Repeatable."
)
@click.option("--project", type=_FOLDER, metavar="PATH", help="Learn for this project, not the current one.")
@click.option("--all-projects", is_flag=True, help="Learn for every project that has history.")
@click.option(
    "--from", "folder", type=_FOLDER, metavar="DIR", help="Take these transcripts as the project's."
)
@click.option("--yes", "-y", is_flag=True, help="Store unasked. What is uncertain awaits `review`.")
@click.option("--accept", multiple=True, metavar="ID", help="Store this row, which a person has read.")
@click.option("--reword", multiple=True, nargs=2, metavar="ID TEXT", help="As --accept, in these words.")
@click.option("--echoes", "echoing", is_flag=True, help="Also append what is kept to .rune/echoes/.")
@click.option("--full", is_flag=True, help="List every row, and not only the costliest repeats.")
@dry_run_option
@json_option
def command(
    since: str,
    detector: tuple[str, ...],
    project: str | None,
    all_projects: bool,
    folder: str | None,
    yes: bool,
    accept: tuple[str, ...],
    reword: tuple[tuple[str, str], ...],
    echoing: bool,
    full: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Find lessons in this project's history.

    It shows the mistakes that repeated and what they cost, and asks once whether to keep them. Uncertain
    rows that you have not seen wait in `review`. Without a terminal it stores nothing, unless you give --yes
    or name rows with --accept. Their ids are in --json.
    """
    now, picking = time.time(), bool(accept or reword)
    if picking and (yes or all_projects):
        raise UsageError("--accept and --reword do not go with --yes or --all-projects.", "Give one of them.")
    start, names = _start(since, now), [name for name in _DETECTORS if {name, "all"} & set(detector)]
    jobs = _jobs(project, all_projects, folder, start)
    storing = yes and not dry_run
    scans = _scan_all(jobs, names, start, now, temporary=not storing)
    table = pattern_table.ranked(scans)
    shown = 0 if as_json else pattern_table.show(scans, table, whole=full or "all" not in detector)
    rows = [pattern for each in scans for pattern in each.scan.patterns]
    undecided = echoing or any(pattern.state != "kept" for pattern in rows)
    asking = bool(rows) and undecided and not (yes or picking or dry_run or as_json) and at_terminal()
    unseen: list[Pattern] = []
    if picking:
        chosen = pattern_table.named(rows, accept, dict(reword))
    elif asking:
        chosen, unseen = pattern_table.ask(table, shown)
    else:
        chosen = rows if yes or dry_run else []
    if not (storing or dry_run) and (chosen or not (undecided or all_projects)):
        _scan_all(jobs, names, start, now, temporary=False)
    consent: accepting.Consent = "blanket" if all_projects else "unread" if yes else "read"
    outcome = LearnResult()
    for (store, _), result in zip(jobs, scans, strict=True):
        own = [each for each in chosen if picking or each in result.scan.patterns]
        echoed = names if echoing and (chosen or not rows) else []
        _keep(store, own, consent, echoed, dry_run, now, outcome)
        if folded := [each for each in unseen if each in result.scan.patterns]:
            _keep(store, folded, "blanket" if all_projects else "unread", echoed, dry_run, now, outcome)
    if as_json:
        print_json(_totals(scans) | msgspec.structs.asdict(outcome))
    elif rows or outcome.echoes:
        _summarise(outcome, dry_run, scans, unasked=undecided and not (asking or picking or yes))
    if not (rows or as_json) and _has_older(jobs, start, whole=bool(folder or all_projects)):
        say("There are older sessions; `--since all` reads those too.")


def _start(since: str, now: float) -> float:
    days = since.strip().lower().removesuffix("d")
    if days != "all" and not (days.replace(".", "", 1).isdecimal() and float(days) > 0):
        raise UsageError(f"--since {since!r} is not a number of days.", "Give a number above 0, or `all`.")
    return 0.0 if days == "all" else max(now - float(days) * DAY, 0.0)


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


def _has_older(jobs: list[Job], start: float, whole: bool) -> bool:
    """Unless the jobs are `whole`, they lack the files that were last written before `start`."""
    return bool(start) and any(
        each.ended < start
        for store, found in jobs
        for each in (found if whole else transcripts.of_project(store.project))
    )


def _scan_all(
    jobs: list[Job], names: list[str], start: float, now: float, temporary: bool
) -> list[ProjectScan]:
    scans = []
    total = sum(each.size for _, found in jobs for each in found if each.ended >= start)
    with progress_bar("Reading history", total) as advance:
        for store, found in jobs:
            with temporary_copy(store) if temporary else nullcontext(store) as target:
                result = scan(target, found, names, start, now, advance)
                result.patterns = accepting.undecided(target, result.patterns)
                costs = lesson_costs(target, {each.id: each.lesson for each in result.patterns})
                features = extensions.modules("on_scan_hints") if costs else []
                hints = [hint for each in features for hint in each.on_scan_hints(target)]
            if not temporary:
                for feature in extensions.modules("on_scan"):
                    feature.on_scan(store, now)
            scans.append(ProjectScan(store.project.label, result, costs, hints))
    return scans


def _keep(
    store: Store,
    chosen: list[Pattern],
    consent: accepting.Consent,
    echoing: list[str],
    dry_run: bool,
    now: float,
    outcome: LearnResult,
) -> None:
    """`echoing` names the detectors whose lessons go to the echo files."""
    new = [each for each in chosen if each.state != "kept" and accepting.worth_keeping(each, consent)]
    waiting = [each.id for each in new if accepting.must_wait(each, consent)]
    if not dry_run:
        accepting.keep(store, new, consent, now)
        outcome.stored += [each.id for each in new if each.id not in waiting]
        outcome.queued += waiting
    if echoing:
        kept = [each for each in chosen if each.id not in waiting and accepting.worth_keeping(each, consent)]
        accepted = echoes.of_scan(store, echoing, kept)
        gained = echoes.append(store, accepted, now, dry_run)
        outcome.echoes = dict(Counter(outcome.echoes) + Counter(gained))


def _totals(scans: list[ProjectScan]) -> dict[str, object]:
    totals: dict[str, object] = {}
    for name, empty in msgspec.structs.asdict(Scan()).items():
        totals[name] = sum((getattr(each.scan, name) for each in scans), empty)
    lessons = [cost for each in scans for cost in each.costs]
    cost = {"total": added(each.cost for each in lessons), "lessons": lessons}
    return totals | {"cost": cost, "hints": [hint for each in scans for hint in each.hints]}


def _summarise(outcome: LearnResult, dry_run: bool, scans: list[ProjectScan], unasked: bool) -> None:
    for scanned in scans:
        for hint in scanned.hints:
            say(f"In {scanned.label}: {hint}" if len(scans) > 1 else hint)
    if outcome.stored:
        say(f"Stored {counted(len(outcome.stored), 'lesson')}.")
    elif dry_run:
        say("Dry run: nothing was stored.")
    else:
        say("Nothing new was stored." + " Run it at a terminal, or with --yes, to keep these." * unasked)
    if outcome.queued:
        say(f"Left {counted(len(outcome.queued), 'finding')} for `hotstove review`.")
    for path, count in outcome.echoes.items():
        say(
            f"{'Would add' if dry_run else 'Added'} {count} {'entry' if count == 1 else 'entries'} to {path}."
        )
