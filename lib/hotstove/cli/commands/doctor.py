import os
import time
from collections.abc import Iterator

import click

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.project import Project, find_project
from hotstove.base.text import counted, one_line
from hotstove.cli.options import dry_run_option, json_option
from hotstove.cli.output import date, print_json, say
from hotstove.reports.health import Check, HookHealth, failure, hook_health
from hotstove.reports.health_setup import setup_checks
from hotstove.reports.health_store import examined_store, store_checks
from hotstove_installers.repair import repair_installation, repair_store

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@click.option("--repair", is_flag=True, help="First set aside what is broken, and rebuild what is derived.")
@dry_run_option
@json_option
def command(repair: bool, dry_run: bool, as_json: bool) -> None:
    """Check the installation and the store, and say how to fix them.

    It checks the registration, the interpreter, the config and this project's store, tries a write,
    and shows each hook's last run and last fault. It exits 1 if a check fails.
    """
    if dry_run and not repair:
        raise UsageError("Only --repair changes anything.", "Give --repair too, or leave out --dry-run.")
    project, now = find_project(os.getcwd()), time.time()
    repairs = list(_repair(project, now, dry_run)) if repair else []
    checks = [*setup_checks(project.root), *store_checks(project, now)]
    try:
        hooks = hook_health()
    except HotstoveError as error:
        checks, hooks = [*checks, failure("hooks", error)], []
    failed = sum(check.state == "fail" for check in checks)
    if as_json:
        print_json({"ok": not failed, "repairs": repairs, "checks": checks, "hooks": hooks})
    else:
        if repairs:
            say("\n".join([*repairs, ""]))
        _show(checks, hooks)
        warnings = sum(check.state == "warn" for check in checks) + sum(hook.failing for hook in hooks)
        found = [
            counted(count, noun) for count, noun in ((failed, "problem"), (warnings, "warning")) if count
        ]
        say(f"\n{' and '.join(found) or 'All is well'}.")
    click.get_current_context().exit(1 if failed else 0)


def _repair(project: Project, now: float, dry_run: bool) -> Iterator[str]:
    """What stops one repair does not stop the other."""
    try:
        store = examined_store(project)
        click.get_current_context().call_on_close(store.close)
        yield from repair_store(store, now, dry_run)
    except HotstoveError as error:
        yield f"The store's repair stopped. {error}"
    try:
        yield from repair_installation(project.root, now, dry_run)
    except HotstoveError as error:
        yield f"The installation's repair stopped. {error}"


def _show(checks: list[Check], hooks: list[HookHealth]) -> None:
    for check in checks:
        _row(check.state, f"{check.name:13}", check.detail, check.remedy)
    say()
    for hook in hooks:
        ran = f"last ran {date(hook.last_run)}" if hook.last_run else "has no recorded run"
        more = []
        if fault := hook.last_fault:
            more = [f"last fault {date(fault.time)}: {fault.cause}", fault.remedy]
        _row("warn" if hook.failing else "ok" if hook.last_run else "-", f"{hook.hook:19}", ran, *more)


def _row(state: str, name: str, detail: str, *more: str) -> None:
    colour = None if os.environ.get("NO_COLOR") else _COLOURS.get(state)
    mark = click.style(f"{state:4}", fg=colour) if colour else f"{state:4}"
    click.echo(f"{mark}  {one_line(name):{len(name)}} {one_line(detail)}")
    for line in filter(None, more):
        say(f"{'':{len(name) + 7}}{one_line(line)}")
