import os
import time

import click

from hotstove import clients
from hotstove.base import paths
from hotstove.base.errors import UsageError
from hotstove.base.project import find_project
from hotstove.cli.changes import changes_as_json, show_changes
from hotstove.cli.options import dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, say
from hotstove.clients.setup import InstallScope, setups
from hotstove.core import extensions
from hotstove_installers import installation, targets
from hotstove_installers.plan import planning

SECTION = "Set-up"


@click.command("uninstall")
@click.option(
    "--purge", is_flag=True, help="Also delete all lessons, history and config, and what install.sh built."
)
@click.option(
    "--scope", type=click.Choice(targets.SCOPES, case_sensitive=False), help="Only from this scope."
)
@click.option(
    "--client", type=click.Choice(list(setups()), case_sensitive=False), help="Only from this client."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before purging.")
@dry_run_option
@json_option
def command(
    purge: bool, scope: InstallScope | None, client: str | None, yes: bool, dry_run: bool, as_json: bool
) -> None:
    """Remove what `install` added, and nothing else.

    That is the hook entries, skills, MCP entry, sandbox grants and cures, wherever you installed them.
    Lessons stay unless you give --purge.
    """
    if purge and (scope or client):
        raise UsageError(
            "--purge deletes what every scope and client shares.", "Leave out --scope and --client."
        )
    if purge and at_terminal() and not (yes or dry_run):
        click.confirm(
            f"Delete the lessons and history of every project, in {paths.state_root()}?", abort=True
        )
    with planning(time.time(), dry_run=dry_run) as plan:
        installation.uninstall(plan, find_project(os.getcwd()).root, client, scope)
        if not scope and client in (None, clients.DEFAULT):
            for feature in extensions.modules("on_uninstall"):
                feature.on_uninstall(plan, time.time(), dry_run)
    to_delete = installation.purgeable(plan) if purge else []
    if not dry_run:
        installation.purge(to_delete)
    if as_json:
        print_json(changes_as_json(plan, dry_run) | {"purged": [str(path) for path in to_delete]})
        return
    show_changes(plan, dry_run)
    for path in to_delete:
        say(f"{'Would delete' if dry_run else 'Deleted'} {path}")
    if not (plan.reported or purge):
        say("There was nothing of hotstove's to remove.")
    elif not (purge or scope or client):
        say(f"Lessons and history stay in {paths.state_root()}; `hotstove uninstall --purge` deletes them.")
