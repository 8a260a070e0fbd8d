import time
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.cli.listing import hand_on, limit_option
from hotstove.cli.options import current_store, json_option, together
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.cli.profile_option import profile_option
from hotstove.clients import session_variables
from hotstove.features.evidence import evidence

SECTION = "Memory"

_session_option = click.option(
    "--session",
    default="",
    metavar="ID",
    envvar=session_variables(),
    help="The session's id. Inside a session, that one by default.",
)
_list_options = together(
    click.option("--session", metavar="ID", help="Only this session's."),
    profile_option,
    limit_option(100_000),
    json_option,
)


@click.group("evidence", invoke_without_command=True)
@_list_options
@click.pass_context
def command(context: click.Context, /, **options: Any) -> None:
    """Show whether answers cited files that were really read.

    Verdicts are listed newest first. They never block a session.
    """
    if not hand_on(command):
        context.invoke(list_, **options)


@command.command("list")
@_list_options
def list_(session: str | None, profile: str | None, limit: int, as_json: bool) -> None:
    """List verdicts, newest first."""
    verdicts = evidence.verdicts(current_store(), session and session.strip(), limit, profile)
    if as_json:
        print_json(verdicts)
    elif verdicts:
        rows = [(date(each.time), each.session, each.verdict, _reason(each)) for each in verdicts]
        print_table(("time", "session", "verdict", "reason"), rows, wrap=["reason"])
    elif session or profile:
        say("No verdict fits.")
    else:
        say("No verdicts. Set evidence.required, or run `hotstove evidence require` in a session.")


@command.command("require")
@_session_option
@click.option("--off", is_flag=True, help="Withdraw the requirement.")
@json_option
def require(session: str, off: bool, as_json: bool) -> None:
    """Require repository evidence for one session, from this turn on."""
    store, session = current_store(), _named(session)
    evidence.require(store, session, time.time(), not off)
    required = evidence.is_required(store, session)
    if as_json:
        print_json({"session": session, "required": required})
    elif required and off:
        say("Evidence is still required, of every session: evidence.required is true.")
    else:
        say(f"Evidence is {'required' if required else 'not required'} for session {session}.")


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


def _reason(verdict: evidence.EvidenceVerdict) -> str:
    files = [f"{source.target} (v{source.version})" for source in verdict.cited]
    files += [f"{name} (never read)" for name in verdict.unrecorded]
    return ": ".join(filter(None, (", ".join(verdict.reason_codes), ", ".join(files))))
