import os
import time
from collections import Counter
from contextlib import nullcontext

import click
import msgspec

from hotstove.base.discovery import module_names
from hotstove.base.errors import Unavailable, UsageError
from hotstove.base.limits import DAY
from hotstove.base.text import counted
from hotstove.cli import patterns, watching
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, progress_bar, say, warn
from hotstove.curation import echoes
from hotstove.friction import report
from hotstove.model.finding import Pattern
from hotstove.pipeline import keeping, transcripts
from hotstove.pipeline.scan import Scan, rehearsal, scan
from hotstove.pipeline.transcripts import Transcript
from hotstove.store import Store

_DETECTORS = module_names("hotstove.detectors")
_DETECTOR = click.Choice([*_DETECTORS, "all"], case_sensitive=False)
_FOLDER = click.Path(exists=True, file_okay=False)
Job = tuple[Store, list[Transcript]]


class Outcome(msgspec.Struct):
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
@click.option("--yes", "-y", is_flag=True, help="Store unasked. Corrections and reverts await `review`.")
@click.option("--accept", multiple=True, metavar="ID", help="Store this row, which a person has read.")
@click.option("--reword", multiple=True, nargs=2, metavar="ID TEXT", help="As --accept, in these words.")
@click.option("--echoes", "echoing", is_flag=True, help="Also append what is kept to .rune/echoes/.")
@click.option("--watch", is_flag=True, help="Note reverts and failed calls as they happen.")
@click.option("--unwatch", is_flag=True, help="Stop watching, and drop what was noted.")
@click.option("--session", metavar="ID", help="The session to watch or unwatch, if not the one this runs in.")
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
    watch: bool,
    unwatch: bool,
    session: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Find lessons in this project's history.

    It lists what it found and asks once. Without a terminal it stores nothing unless you give --yes, or
    ids from --json to --accept. Inside a session --watch covers that session alone; from a plain terminal,
    every session of the project.
    """
    now, picking = time.time(), bool(accept or reword)
    if watch or unwatch:
        if (watch and unwatch) or all_projects or folder or picking or echoing:
            raise UsageError("--watch and --unwatch go only with --session and --project.", "Run it alone.")
        watching.switch(current_store(project), watch, session, dry_run, as_json, now)
        return
    if session is not None:
        raise UsageError("--session says whom to watch.", "Add --watch or --unwatch.")
    if picking and (yes or all_projects):
        raise UsageError("--accept and --reword do not go with --yes or --all-projects.", "Give one of them.")
    start, detectors = _start(since, now), [name for name in _DETECTORS if {name, "all"} & set(detector)]
    jobs = _jobs(project, all_projects, folder, start)
    storing = yes and not dry_run
    scans = _scan_all(jobs, detectors, start, now, rehearse=not storing)
    if not as_json:
        patterns.show(scans, [store.project.label for store, _ in jobs])
    rows = [pattern for result in scans for pattern in result.patterns]
    undecided = echoing or any(pattern.state != "kept" for pattern in rows)
    asking = bool(rows) and undecided and not (yes or picking or dry_run or as_json) and at_terminal()
    if picking:
        chosen = patterns.named(rows, accept, dict(reword))
    else:
        chosen = patterns.ask(rows) if asking else rows if yes or dry_run else []
    if not (storing or dry_run) and (chosen or not (undecided or all_projects)):
        _scan_all(jobs, detectors, start, now, rehearse=False)
    consent: keeping.Consent = "blanket" if all_projects else "unread" if yes else "read"
    outcome = Outcome()
    for (store, _), result in zip(jobs, scans, strict=True):
        own = [each for each in chosen if picking or each in result.patterns]
        _keep(
            store, own, consent, detectors if echoing and (chosen or not rows) else [], dry_run, now, outcome
        )
    if as_json:
        print_json(_totals(scans) | msgspec.structs.asdict(outcome))
    elif rows or outcome.echoes:
        _summarise(outcome, dry_run, unasked=undecided and not (asking or picking or yes))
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


def _scan_all(jobs: list[Job], detectors: list[str], start: float, now: float, rehearse: bool) -> list[Scan]:
    scans = []
    total = sum(each.size for _, found in jobs for each in found if each.ended >= start)
    with progress_bar("Reading history", total) as advance:
        for store, found in jobs:
            with rehearsal(store) if rehearse else nullcontext(store) as target:
                result = scan(target, found, detectors, start, now, advance)
                result.patterns = keeping.undecided(target, result.patterns)
            if not rehearse:
                report.flush(store, now)
            scans.append(result)
    return scans


def _keep(
    store: Store,
    chosen: list[Pattern],
    consent: keeping.Consent,
    echoing: list[str],
    dry_run: bool,
    now: float,
    outcome: Outcome,
) -> None:
    """`echoing` names the detectors whose lessons go to the echo files."""
    new = [each for each in chosen if each.state != "kept"]
    waiting = [each.id for each in new if keeping.must_wait(each, consent)]
    if not dry_run:
        keeping.keep(store, new, consent, now)
        outcome.stored += [each.id for each in new if each.id not in waiting]
        outcome.queued += waiting
    if echoing:
        accepted = echoes.of_scan(store, echoing, [each for each in chosen if each.id not in waiting])
        gained = echoes.append(store, accepted, now, dry_run)
        outcome.echoes = dict(Counter(outcome.echoes) + Counter(gained))


def _totals(scans: list[Scan]) -> dict[str, object]:
    totals: dict[str, object] = {}
    for name, empty in msgspec.structs.asdict(Scan()).items():
        totals[name] = sum((getattr(result, name) for result in scans), empty)
    return totals


def _summarise(outcome: Outcome, dry_run: bool, unasked: bool) -> None:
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
