import time
from collections.abc import Iterator

import click

from hotstove.base.extras import require
from hotstove.base.text import counted
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.core import guards
from hotstove.features.sync.records import Kind
from hotstove.features.sync.report import SyncReport
from hotstove.features.sync.settings import SyncSettings

SECTION = "Sharing"
_NOUNS = {"lesson": "lesson", "evidence": "evidence record", "observation": "observation"}


@click.command("sync")
@click.option(
    "--observations/--no-observations",
    default=None,
    help="Exchange observations too (default: the setting sync.observations).",
)
@click.option(
    "--full", is_flag=True, help="Exchange everything again, and bring back lessons deleted by hand."
)
@dry_run_option
@json_option
def command(observations: bool | None, full: bool, dry_run: bool, as_json: bool) -> None:
    """Exchange lessons with a team's PostgreSQL database.

    The database is named by HOTSTOVE_SYNC_URL or the user setting sync.url. Only what passes the privacy
    check is sent. Evidence and effect counts add up across machines, and forgetting reaches them all.
    """
    require("postgres", "psycopg", "pgvector")
    from hotstove.features.sync.exchange import sync

    store = current_store()
    asked = store.config[SyncSettings].observations if observations is None else observations
    report = sync(store, time.time(), asked, dry_run, full)
    if as_json:
        print_json(report)
    else:
        say("\n".join(_lines(report, dry_run)))
    for id in sorted(guards.read(store).keys() & {each.id for each in report.forgotten}):
        warn(f"The guard of {id} stays on until you run `hotstove unguard {id}`.")
    if not store.project.remotes:
        warn("This project has no git remote, so only a checkout at the same path shares its lessons.")


def _lines(report: SyncReport, dry_run: bool) -> Iterator[str]:
    for verb in ("added", "updated", "restored", "forgotten"):
        for change in getattr(report, verb):
            yield f"{verb:9} {change.id}: {change.lesson}"
            if change.was:
                yield f"{'':9} was: {change.was}"
    yield from (f"withheld  {each}" for each in report.withheld)
    if report.withheld_observations:
        yield f"withheld  {counted(report.withheld_observations, 'observation')}"
    if report.refused:
        yield f"refused   {counted(report.refused, 'record')} that failed the checks"
    sent, received = _amounts(report.sent), _amounts(report.received)
    yield f"Would send {sent}, and receive {received}." if dry_run else f"Sent {sent}. Received {received}."


def _amounts(counts: dict[Kind, int]) -> str:
    return ", ".join(counted(count, _NOUNS[kind]) for kind, count in counts.items() if count) or "nothing"
