import time

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.clients import SESSION_VARIABLES
from hotstove.memory import evidence, names

_session_option = click.option(
    "--session",
    default="",
    metavar="ID",
    envvar=SESSION_VARIABLES,
    help="The session's id. Inside a session, that one by default.",
)


@click.group("evidence", invoke_without_command=True)
@click.option("--session", metavar="ID", help="Only this session's.")
@click.option("--profile", help="Only those made under this profile.")
@click.option(
    "--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="How many to show."
)
@json_option
@click.pass_context
def command(
    context: click.Context, session: str | None, profile: str | None, limit: int, as_json: bool
) -> None:
    """Show whether answers cited files that were really read.

    Verdicts are listed newest first. They never block a session.
    """
    if context.invoked_subcommand:
        return
    verdicts = evidence.verdicts(current_store(), session, limit, profile and names.normal(profile))
    if as_json:
        print_json(verdicts)
    elif verdicts:
        rows = [
            (date(each.time), each.session, each.verdict, ", ".join(each.reason_codes), _files(each))
            for each in verdicts
        ]
        print_table(("time", "session", "verdict", "reason", "files named"), rows, wrap=["files named"])
    else:
        say("No verdicts. Set evidence.required, or run `hotstove evidence require` in a session.")


@command.command("require")
@_session_option
@click.option("--off", is_flag=True, help="Withdraw the requirement.")
def require(session: str, off: bool) -> None:
    """Require repository evidence for one session, from this turn on."""
    store, session = current_store(), _named(session)
    evidence.require(store, session, time.time(), not off)
    state = "required" if evidence.is_required(store, session) else "not required"
    say(f"Evidence is {state} for session {session}.")


@command.command("sources")
@_session_option
@json_option
def sources(session: str, as_json: bool) -> None:
    """List every version of the files that a session read."""
    found = evidence.sources(current_store(), _named(session))
    if as_json:
        print_json(found)
    elif found:
        rows = [
            (f"repo:{each.target}", each.version, each.tool, date(each.time), each.digest[:12])
            for each in found
        ]
        print_table(("target", "version", "tool", "time", "digest"), rows)
    else:
        say("That session has no sources.")


def _named(session: str) -> str:
    if not session.strip():
        raise UsageError("No session is named.", "Run this inside a session, or pass --session ID.")
    return session.strip()


def _files(verdict: evidence.Verdict) -> str:
    read = [f"{source.target} (v{source.version})" for source in verdict.cited]
    return ", ".join(read + [f"{name} (never read)" for name in verdict.unrecorded])
