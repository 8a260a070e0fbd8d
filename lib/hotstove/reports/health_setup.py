"""Checks of what `install` and `config` wrote."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from hotstove import clients
from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.text import counted
from hotstove.clients.setup import setups
from hotstove.core import config
from hotstove.reports.health import Check, failure
from hotstove_installers import bootstrap, launcher, mcp_server, plugin, registration, targets, trial
from hotstove_installers.forms import Entry, argv, hook_name
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Target


def setup_checks(project: str) -> Iterator[Check]:
    plan = Plan()
    installed: dict[Target, dict[str, list[Entry]]] = {}
    checks = []
    for target in targets.in_force(project):
        try:
            if present := registration.registered(plan, target):
                installed[target] = present
        except HotstoveError as error:
            checks.append(failure("registration", error))
    folder = plugin.in_force(project)
    if folder and not launcher.path().exists():
        # They do nothing on this machine, and the plugin handles their events.
        installed = {target: each for target, each in installed.items() if target.client != clients.DEFAULT}
    for target in installed:
        try:
            checks += [_registration(target, installed, project), *_mcp(plan, target)]
            checks += _bootstrap(plan, target)
        except HotstoveError as error:
            checks.append(failure("registration", error))
    if folder:
        checks.append(_plugin(folder, [target for target in installed if target.client == clients.DEFAULT]))
    yield from checks or [
        Check("registration", "fail", "No client has hotstove's hooks here.", "Run `hotstove install`.")
    ]
    for client in dict.fromkeys([target.client for target in installed] + [clients.DEFAULT] * bool(folder)):
        if cause := registration.hooks_disabled(plan, setups()[client], project):
            yield Check("registration", "fail", f"{cause}.", "Remove that setting.")
    if installed:
        yield _interpreter(list(installed.values()))
    yield from _config(project)


def _registration(
    target: Target,
    installed: dict[Target, dict[str, list[Entry]]],
    project: str,
) -> Check:
    setup = target.setup
    version = setup.version()
    present, wanted = installed[target], registration.wanted(target, project, version)
    file, remedy = target.hooks_file, f"Run `{targets.install_command(target.client, target.scope)}`."
    # In a shared file the opt-in entries may be a teammate's, or be left to this person's other scopes.
    optional = set(registration.template(target.client, opt_in=True))
    anywhere = {event for other in installed if other.client == target.client for event in installed[other]}
    if missing := [event for event in wanted if event not in anywhere]:
        return Check("registration", "fail", f"{file} lacks {', '.join(missing)}.", remedy)
    unknown = [event for event in present if not setup.knows(version, event)]
    if version and unknown:
        detail = (
            f"{file} names {', '.join(unknown)}, which {registration.named(setup, version)} does not know."
        )
        return Check("registration", "fail", detail, remedy)
    stale = [
        event
        for event, entries in present.items()
        if entries != [wanted.get(event)] and not (target.scope == "project" and event in optional)
    ]
    if stale:
        return Check("registration", "warn", f"{file} is out of date for {', '.join(stale)}.", remedy)
    return Check(
        "registration",
        "ok",
        f"{setup.title}, {target.scope} scope: {counted(len(present), 'event')} in {file}",
    )


def _plugin(folder: Path, also: list[Target]) -> Check:
    """`also` are the places where `install` has registered the same client's hooks."""
    if also and not launcher.runs_from(folder):
        target = also[0]
        detail = f"The plugin leaves each event to {target.hooks_file}, which its updates do not upgrade."
        # A shared file is the team's. Without a scope, `uninstall` would also undo the cures.
        other = f", or `hotstove uninstall --client {target.client} --scope {target.scope}`"
        return Check(
            "plugin", "warn", detail, f"Run `{plugin.UNINSTALL}`{other * (target.scope != 'project')}."
        )
    rebuild = f"Run `{plugin.UNINSTALL}`, and install it again. Your lessons stay."
    if problem := plugin.problem(folder):
        if (folder / "building").exists():
            return Check("plugin", "warn", problem, "Try again in a minute.")
        has_remedy = problem == plugin.failure(folder)
        return Check("plugin", "fail", problem, "" if has_remedy else "Start a new session, which builds it.")
    entries = {
        hook_name(entry): (event, entry) for event, entry in registration.template(clients.DEFAULT).items()
    }
    for event, problem in trial.prove(dict(entries.values()), folder.parent).items():
        return Check("plugin", "fail", f"The {event} hook does not work: {problem}", rebuild)
    if failed := plugin.failure(folder):
        return Check("plugin", "warn", failed)
    through = f", through {also[0].hooks_file}" if also else ""
    return Check("plugin", "ok", f"{launcher.needs(folder / 'hook.sh')[0]} handles each event{through}")


def _bootstrap(plan: Plan, target: Target) -> Iterator[Check]:
    script = target.folder / bootstrap.SCRIPT
    if target.scope == "project" and bootstrap.is_registered(plan, target) and not script.is_file():
        remedy = "Run `hotstove install --scope project --bootstrap SOURCE`, and commit it."
        yield Check("bootstrap", "warn", f"{script} is missing, so no job installs hotstove.", remedy)


def _mcp(plan: Plan, target: Target) -> Iterator[Check]:
    entry = mcp_server.installed(plan, target)
    command, title = entry.get("command"), target.setup.title
    remedy = f"Run `{targets.install_command(target.client, target.scope)} --mcp`."
    if command and not shutil.which(command):
        yield Check("mcp", "fail", f"The MCP server's command, {command}, is missing.", remedy)
    elif command and entry | target.setup.mcp_environment(entry) != entry:
        detail = f"{title} hides variables such as XDG_STATE_HOME from it, so it may open another store."
        yield Check("mcp", "warn", detail, remedy)
    elif command:
        yield Check("mcp", "ok", f"{title} starts it with {command}")


def _interpreter(registered: list[dict[str, list[Entry]]]) -> Check:
    remedy = f"Run `hotstove doctor --repair`, or {launcher.INSTALLER}."
    if problem := launcher.problem():
        return Check("interpreter", "fail", f"The hooks do nothing: {problem}", remedy)
    by_command = {
        tuple(argv(found[0])): (event, found[0]) for each in registered for event, found in each.items()
    }
    for event, entry in by_command.values():
        if problem := trial.prove({event: entry}).get(event, ""):
            return Check("interpreter", "fail", f"The {event} hook does not work: {problem}", remedy)
    return Check("interpreter", "ok", f"{launcher.needs()[0]} runs each stored command")


def _config(project: str) -> Iterator[Check]:
    try:
        loaded, warnings = config.load(project)
    except HotstoveError as error:
        yield failure("config", error)
        return
    switches = [
        (paths.switched_off(), "HOTSTOVE is off in this shell.", "Unset it."),
        (not loaded.learn.enabled, "learn.enabled is off.", "Run `hotstove config set learn.enabled true`."),
        (
            not loaded.learn.max_inject,
            "learn.maxInject is 0.",
            "Run `hotstove config set learn.maxInject 3`.",
        ),
    ]
    checks = [failure("config", fault)] if (fault := loaded.project_fault) else []
    checks += [
        Check("config", "warn", each, "Correct or remove it.") for each in warnings if each != str(fault)
    ]
    checks += [
        Check("config", "warn", f"{cause} No lesson is shown.", remedy)
        for off, cause, remedy in switches
        if off
    ]
    capture = "on" if loaded.learn.auto_capture else "off"
    yield from checks or [Check("config", "ok", f"valid; learn.autoCapture is {capture}")]
