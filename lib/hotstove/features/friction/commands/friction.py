import json
import time

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.core.storage.store import Store
from hotstove.features.friction import report, tables, totals
from hotstove.features.friction.settings import FrictionOff, is_on

SECTION = "Agents"

_POLL_SECONDS = 0.5


@click.command("friction")
@click.option("--path", "locate", is_flag=True, help="Print where the report is.")
@click.option("--json", "as_json", is_flag=True, help="Print agent.learning records, one a line.")
@click.option("--follow", is_flag=True, help="Print records as --json does, and wait for more.")
@click.option("--totals", "add_up", is_flag=True, help="Add it up by check, file, command and wait.")
def command(locate: bool, as_json: bool, follow: bool, add_up: bool) -> None:
    """Print the report on conflicts, waits, retries and approvals.

    It is written while friction.enabled is set. It holds branch names and paths, so read it before you
    share it.
    """
    if follow and locate:
        raise UsageError("--follow streams records.", "Use it without --path.")
    if add_up and (follow or locate):
        raise UsageError("--totals prints a table.", "Use it without --path and --follow.")
    store = current_store()
    if locate:
        report.catch_up(store, time.time())
        say(json.dumps({"path": report.path(store)}) if as_json else report.path(store))
        return
    text = report.text(store, time.time())
    if not is_on(store):
        warn(str(FrictionOff()))
    if add_up:
        _show_totals(totals.totals(store), as_json)
    elif as_json or follow:
        _stream(store, follow)
    elif text:
        say(text.rstrip("\n"))
    elif is_on(store):
        warn("No friction has been recorded yet.")


def _show_totals(found: totals.FrictionTotals, as_json: bool) -> None:
    kinds = {"check": found.checks, "file": found.files, "wait": found.waits}
    rows = [(kind, it.subject.strip("`"), len(it.entries)) for kind, listed in kinds.items() for it in listed]
    rows += [("command", each.command_class, each.count) for each in found.commands]
    names = ("kind", "subject", "times")
    if as_json:
        print_json([dict(zip(names, row, strict=True)) for row in rows])
    elif rows:
        print_table(names, rows, wrap=["subject"])
    else:
        warn("No friction has been recorded yet.")


def _stream(store: Store, follow: bool) -> None:
    cursor = 0
    while True:
        for position, entry in tables.flushed_entries(store, cursor):
            click.echo(json.dumps(entry.message))
            cursor = position
        if not follow:
            return
        try:
            time.sleep(_POLL_SECONDS)
        except KeyboardInterrupt:
            return
        report.catch_up(store, time.time())
