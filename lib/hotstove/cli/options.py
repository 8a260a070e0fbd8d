"""Options that several commands share."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.text import one_line
from hotstove.cli.output import warn
from hotstove.model.lesson import EVENTS, EVIDENCE_KINDS, Match, Trigger, parse_events
from hotstove.shell.parse import parse
from hotstove.store import Store, open_store
from hotstove.store.plugins import Plugin, read_plugin

_CATEGORIES = ("terms", "commands", "paths", "tools")
F = TypeVar("F", bound=Callable[..., Any])


def _plugin(_: click.Context, __: click.Parameter, directory: str | None) -> Plugin | None:
    return read_plugin(directory) if directory else None


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
plugin_option = click.option(
    "--plugin",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    callback=_plugin,
    help="Use the lessons about the plugin installed in DIR.",
)
evidence_option = click.option(
    "--evidence", multiple=True, metavar="KIND:REF", help=f"Why it is believed: {', '.join(EVIDENCE_KINDS)}."
)


def trigger_options(command: F) -> F:
    """The command takes these as `**trigger`, and hands that to `trigger_from`."""
    options = [
        click.option("--on", multiple=True, metavar="EVENT", help=f"When to say it: {', '.join(EVENTS)}."),
        click.option(
            "--match-terms", multiple=True, metavar="TEXT", help="Only if the prompt or call has TEXT."
        ),
        click.option(
            "--match-commands", multiple=True, metavar="PREFIX", help="Only if a command begins so."
        ),
        click.option(
            "--match-paths", multiple=True, metavar="GLOB", help="Only if the call touched such a file."
        ),
        click.option("--match-tools", multiple=True, metavar="TOOL", help="Only for this tool."),
        click.option("--match-errors/--no-match-errors", default=None, help="Only if the call failed."),
        click.option(
            "--budget", type=click.IntRange(min=1), metavar="N", help="Times per conversation (default 1)."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def trigger_from(given: dict[str, Any], base: Trigger | None = None) -> Trigger:
    """Each option that is given replaces its part of `base`. An empty value clears a category."""
    if not (base or given["on"]):
        raise UsageError("--on is missing.", f"Give one or more of {', '.join(EVENTS)}.")
    for name in () if base else _CATEGORIES:
        if not all(map(one_line, given[f"match_{name}"])):
            raise UsageError(f"A value of --match-{name} is empty.", "Give one, or leave the option out.")
    base = base or Trigger(on=[])
    lists = {
        name: list(
            dict.fromkeys(filter(None, map(one_line, given[f"match_{name}"] or getattr(base.match, name))))
        )
        for name in _CATEGORIES
    }
    errors = base.match.errors if given["match_errors"] is None else given["match_errors"]
    match = Match(
        terms=lists["terms"],
        commands=lists["commands"],
        paths=lists["paths"],
        tools=lists["tools"],
        errors=errors,
    )
    on = parse_events(given["on"]) if given["on"] else base.on
    # A match of one's own takes the place of a mined lesson's cues.
    start = base if match == base.match else Trigger(on=on, match=match)
    trigger = replace(start, on=on, budget=given["budget"] or base.budget)
    _check(trigger)
    return trigger


def _check(trigger: Trigger) -> None:
    match = trigger.match
    for command in match.commands:
        if len(parse(command).commands) != 1:
            raise UsageError(
                f"{command!r} is not the start of one command.", "Repeat --match-commands for each."
            )
    silent = [event for event in trigger.on if event != "post-tool"]
    if silent and (match.commands or match.paths or match.tools or match.errors):
        warn(f"It will not fire on {' or '.join(silent)}: only a call has commands, paths, tools or errors.")


def current_store(directory: str | None = None) -> Store:
    """The store of the project that the command runs in. It closes with the command."""
    store = open_store(directory or os.getcwd())
    click.get_current_context().call_on_close(store.close)
    return store
