"""The options that say where a lesson applies."""

import os

import click

from hotstove.base.errors import UsageError
from hotstove.base.paths import relative_to
from hotstove.base.project import find_project
from hotstove.cli.options import current_store
from hotstove.core.lesson import Scope, parse_scope
from hotstove.core.storage.store import Store

global_option = click.option(
    "--global", "is_global", is_flag=True, help="For every project on this machine. Never shared."
)
machine_option = click.option("--global", "is_global", is_flag=True, help="Only the machine's lessons.")
folder_option = click.option(
    "--in", "folder", metavar="DIR", help="Only for work in this folder of the project."
)


def chosen_store(is_global: bool) -> Store:
    store = current_store()
    return store.machine if is_global and store.machine else store


def scope_from(is_global: bool, folder: str | None, scope: str | None = None) -> tuple[Scope, str]:
    named = {scope, "machine" if is_global else None, None if folder is None else "folder"} - {None}
    if len(named) > 1:
        raise UsageError("A lesson has one scope.", "Give one of --global, --in and --scope.")
    if scope == "folder" and folder is None:
        raise UsageError("The folder is missing.", "Give --in DIR.")
    return parse_scope(named.pop() or "" if named else "", "" if folder is None else _in_project(folder))


def _in_project(typed: str) -> str:
    """From the working folder as a shell would take it, or else from the top of the project."""
    root = find_project(os.getcwd()).root
    tried = [os.path.realpath(os.path.join(start, typed.replace("\\", "/"))) for start in (os.getcwd(), root)]
    found = next(filter(os.path.isdir, tried), None) if typed.strip() else None
    if found == root:
        raise UsageError(f"{typed!r} is the top of the project.", "Leave out --in.")
    if not found or os.path.isabs(relative := relative_to(found, root)):
        raise UsageError(f"{typed!r} is not a folder of this project.", f"Name one inside {root}.")
    return relative
