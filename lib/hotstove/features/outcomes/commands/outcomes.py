import time

import click

from hotstove.base.errors import UsageError
from hotstove.cli.listing import hand_on, limit_option
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.cli.profile_option import profile_option
from hotstove.clients import session_variables
from hotstove.common import names
from hotstove.features.outcomes import columns, misses, rates, runs, tables

SECTION = "Agents"

_RESULTS = {"success": True, "failure": False, "unknown": None}
_WORDS = {value: word for word, value in _RESULTS.items()}


@click.group("outcomes", invoke_without_command=True)
@profile_option
@json_option
def command(profile: str | None, as_json: bool) -> None:
    """Show each subagent role's success rate and 30-day trend.

    A run whose result cannot be told is unknown, and is left out of the rate.
    """
    if hand_on(command):
        return
    found = rates.by_role(current_store(), time.time(), profile)
    if as_json:
        print_json(found)
    elif found:
        rows = [(each.role, *columns.cells(each), f"{each.boost:+.3f}") for each in found]
        print_table(["Role", *columns.HEADERS, "Boost"], rows)
    else:
        say("No subagent run has been recorded yet. `hotstove learn` reads past sessions.")


@command.command("record")
@click.argument("role", required=False)
@click.argument(
    "result",
    type=click.Choice(list(_RESULTS), case_sensitive=False),
    required=False,
    metavar=f"[{'|'.join(_RESULTS)}]",
)
@click.option("--role", "named", metavar="ROLE", help="The same as giving ROLE.")
@click.option("--success/--failure", default=None, help="The same as giving RESULT.")
@click.option("--escalated", is_flag=True, help="It handed the task back for a decision.")
@click.option("--duration", type=float, metavar="SECONDS", help="How long it ran.")
@click.option(
    "--session",
    "--session-id",
    default="",
    metavar="ID",
    envvar=session_variables(),
    help="Joins it to that session's skills. Default: the session that this runs in.",
)
@click.option("--profile", metavar="NAME", help="Default: the active profile.")
@json_option
def record(
    role: str | None,
    named: str | None,
    result: str | None,
    success: bool | None,
    escalated: bool,
    duration: float | None,
    session: str,
    profile: str | None,
    as_json: bool,
) -> None:
    """Add a run that hotstove did not see. Without a result it is unknown."""
    if named and role:
        if result or role.lower() not in _RESULTS:
            raise UsageError("The role is given twice.", "Give ROLE or --role.")
        result = role.lower()
    if result and success is not None and _RESULTS[result] != success:
        raise UsageError(f"It cannot be both {result} and {_WORDS[success]}.", "Give one result.")
    verdict = _RESULTS[result] if result else success
    run = runs.record(
        current_store(),
        named or role or "",
        verdict,
        time.time(),
        escalated=escalated,
        duration=duration,
        session=session,
        profile=profile and names.normal(profile),
    )
    if as_json:
        print_json(run)
    else:
        say(f"Recorded a run of {run.role}: {_WORDS[run.success]}.")


@command.command("runs")
@click.argument("role", required=False)
@profile_option
@limit_option(tables.ROWS_PER_ROLE)
@json_option
def list_runs(role: str | None, profile: str | None, limit: int, as_json: bool) -> None:
    """List the latest runs, each with the signal that it was judged by."""
    found = tables.latest_runs(current_store(), role, limit, profile)
    if as_json:
        print_json(found)
        return
    rows = [
        (date(run.time), run.role, _WORDS[run.success], _seconds(run.duration), run.session[:8], run.reason)
        for run in found
    ]
    print_table(["When", "Role", "Result", "Took", "Session", "Because"], rows, wrap=["Because"])


@command.command("tools")
@json_option
def tools(as_json: bool) -> None:
    """Count calls to tools that do not exist, and failures by tool."""
    store = current_store()
    missed, failed = misses.misses(store), misses.failures(store)
    if as_json:
        print_json({"misses": missed, "failures": failed})
        return
    if missed:
        rows = [(each.tool, each.misses, each.recovered, each.intended or "-") for each in missed]
        print_table(["No such tool", "Calls", "Recovered", "Then called"], rows)
    else:
        say("No call has gone to a tool that does not exist.")
    if failed:
        say()
        print_table(["Tool", "Failures"], [(each.tool, each.failures) for each in failed])


def _seconds(duration: float | None) -> str:
    return "-" if duration is None else f"{duration:.0f}s"
