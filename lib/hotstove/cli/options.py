"""Options that several commands share."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import click

from hotstove.base.errors import HotstoveError
from hotstove.base.project import find_project
from hotstove.cli.output import warn
from hotstove.clients.claude.plugins import read_plugin
from hotstove.core.lesson import EVENTS, EVIDENCE_KINDS, Lesson, Trigger
from hotstove.core.plugins import Plugin
from hotstove.core.storage import old_secrets
from hotstove.core.storage.projects import open_store
from hotstove.core.storage.store import Store
from hotstove.core.trigger import build_trigger, never_fires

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


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator for several options, which help lists in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


# The command takes these as `**trigger`, and hands that to `trigger_from`.
trigger_options = together(
    click.option("--on", multiple=True, metavar="EVENT", help=f"When to show it: {', '.join(EVENTS)}."),
    click.option("--match-terms", multiple=True, metavar="TEXT", help="Only if the prompt or call has TEXT."),
    click.option("--match-commands", multiple=True, metavar="PREFIX", help="Only if a command begins so."),
    click.option(
        "--match-paths", multiple=True, metavar="GLOB", help="Only if the call touched such a file."
    ),
    click.option("--match-tools", multiple=True, metavar="TOOL", help="Only for this tool."),
    click.option("--match-errors/--no-match-errors", default=None, help="Only if the call failed."),
    click.option(
        "--budget", type=click.IntRange(min=1), metavar="N", help="Times per conversation (default 1)."
    ),
)


def trigger_from(given: dict[str, Any], base: Trigger | None = None) -> Trigger:
    trigger = build_trigger(given, find_project(os.getcwd()).root, base)
    if warning := never_fires(trigger):
        warn(warning)
    return trigger


def warn_if_trigger_stays(stored: Lesson, given: Trigger, outcome: str) -> None:
    if outcome != "added" and stored.trigger != given:
        warn(f"Its trigger stays as it was; `hotstove edit {stored.id}` changes that.")


def warn_if_inactive(lesson: Lesson) -> None:
    if lesson.status != "active":
        warn(f"It is {lesson.status}, and so is not shown. {lesson.reason}")


def current_store(directory: str | None = None) -> Store:
    """The store of the project that the command runs in. It closes with the command."""
    store = open_store(directory or os.getcwd())
    context = click.get_current_context()
    context.call_on_close(store.close)
    if not context.params.get("dry_run"):
        context.call_on_close(lambda: _finish_upgrade(store))
    return store


def _finish_upgrade(store: Store) -> None:
    with suppress(HotstoveError):  # As in a sandbox. The next command tries again.
        for path in old_secrets.finish_upgrade(store):
            click.echo(f"Removed secrets that an earlier version had stored in {path}.", err=True)
