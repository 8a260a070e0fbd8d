import os
import time

import click

from hotstove import clients
from hotstove.base import paths
from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.folder import Folder
from hotstove.base.project import find_project
from hotstove.base.text import counted
from hotstove.cli.changes import changes_as_json, show_changes
from hotstove.cli.options import dry_run_option, json_option
from hotstove.cli.output import print_json, say
from hotstove.clients.setup import InstallScope, setups
from hotstove.core import config
from hotstove_installers import bootstrap, grants, installation, launcher, targets, trial
from hotstove_installers.document import Unfamiliar
from hotstove_installers.plan import Plan, planning

_WITH_HOOKS = " or ".join(targets.clients_with_hooks())


@click.command("install")
@click.option(
    "--scope",
    type=click.Choice(targets.SCOPES, case_sensitive=False),
    default="user",
    help="user: every project (default). project: this one, shared through git. local: this one, for you.",
)
@click.option(
    "--client",
    default=clients.DEFAULT,
    metavar="NAME",
    help=f"{_WITH_HOOKS} (default: {clients.DEFAULT}). Others take only the sandbox grant.",
)
@click.option("--mcp", is_flag=True, help="Also register the MCP server.")
@click.option("--grant-learnings", is_flag=True, help="Also let a sandboxed agent write hotstove's store.")
@click.option(
    "--bootstrap",
    "source",
    metavar="SOURCE",
    help="With --scope project: also write a script that installs hotstove from SOURCE in CI and cloud "
    "sessions that set HOTSTOVE_TRUST_PROJECT=1. SOURCE is git+URL@VERSION, or a wheel's URL or path.",
)
@dry_run_option
@json_option
def command(
    scope: InstallScope,
    client: str,
    mcp: bool,
    grant_learnings: bool,
    source: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Register the hooks with your coding agent.

    The settings file is backed up, and nothing else in it changes. Each stored command is then run
    once, against a throwaway store, to prove that it works. Running this again is safe.
    """
    client, project, now = client.strip().lower(), find_project(os.getcwd()).root, time.time()
    target = targets.target(client, scope, project) if client in targets.clients_with_hooks() else None
    if target is None and (mcp or not (grant_learnings or client in setups())):
        raise UsageError(
            f"hotstove has no hooks or MCP set-up for {client!r}.",
            f"Use --client {_WITH_HOOKS}; for another client, --grant-learnings shows its sandbox steps.",
        )
    if source is not None and (client, scope) != (clients.DEFAULT, "project"):
        raise UsageError(
            "--bootstrap writes a file for a project to commit, which only Claude Code runs.",
            "Use `hotstove install --scope project --bootstrap SOURCE`.",
        )
    try:
        with planning(now, dry_run=dry_run) as plan:
            entries = installation.install(plan, target, project, mcp=mcp) if target else {}
            if target and source is not None:
                bootstrap.install(plan, target, source)
            elif target and (client, scope) == (clients.DEFAULT, "project"):
                bootstrap.suggest(plan, target)
            if grant_learnings:
                grants.install(plan, client, scope, project)
    except Unfamiliar:
        if grant_learnings and not as_json:
            say(f"The grant was not applied.\n{grants.steps(client, scope, project)}\n{grants.NO_PROOF}")
        raise
    granted = grants.is_granted(plan, client, scope, project)
    if granted and not dry_run:
        Folder(paths.state_root()).create()  # A sandbox cannot open up a folder that is not there.
    failed = {} if dry_run else trial.prove(entries)
    grant = {"granted": granted, "steps": grants.steps(client, scope, project), "manual": plan.manual}
    if as_json:
        print_json(
            changes_as_json(plan, dry_run) | {"events": list(entries), "failed": failed, "grant": grant}
        )
    else:
        show_changes(plan, dry_run)
        if target and not plan.reported:
            say(f"{target.hooks_file} is up to date.")
        if entries and not (dry_run or failed):
            say(f"Ran the stored command of {counted(len(entries), 'event')}, and each works.")
            say(_capture_notice(project))
        say(_grant_notice(plan, client, scope, project, granted))
    if failed:
        problems = "".join(f"\n  {event}: {problem}" for event, problem in failed.items())
        raise HotstoveError(
            f"The hooks are registered, but these do not work:{problems}\nSessions are unharmed.",
            f"Reinstall with {launcher.INSTALLER}, or run `hotstove uninstall`.",
        )
    if plan.manual:
        click.get_current_context().exit(1)


def _capture_notice(project: str) -> str:
    try:
        is_on = config.load(project)[0].learn.auto_capture
    except HotstoveError as error:
        return f"The hooks will do nothing until this is fixed. {error}"
    if not is_on:
        return "learn.autoCapture is off. To turn it on: hotstove config set learn.autoCapture true"
    return (
        "learn.autoCapture is on: a command that fails and is then fixed becomes a lesson by itself.\n"
        "To turn it off: hotstove config set learn.autoCapture false"
    )


def _grant_notice(plan: Plan, client: str, scope: InstallScope, project: str, granted: bool) -> str:
    if plan.manual:
        return "\n".join(["", *plan.manual, grants.NO_PROOF])
    if granted:
        return f"\nThe sandbox grant covers {paths.state_root()} and nothing else.\n{grants.NO_PROOF}"
    return (
        "\nHooks run outside any sandbox. For a sandboxed agent to add lessons itself, it needs one grant.\n"
        f"{grants.steps(client, scope, project)}\n"
        f"Or let hotstove do it: {targets.install_command(client, scope)} --grant-learnings"
    )
