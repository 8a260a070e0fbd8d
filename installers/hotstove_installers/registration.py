"""Our entries among a client's hooks."""

import contextlib
import json
import time
from functools import partial
from pathlib import Path
from typing import Any

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.project import find_project
from hotstove.clients.setup import ClientSetup, ClientVersion, setups
from hotstove.core import config, guards
from hotstove_installers import document, forms, launcher, plugin, record, targets
from hotstove_installers.forms import Entry, Form, hook_name
from hotstove_installers.plan import Plan, planning
from hotstove_installers.targets import Target


def template(client: str, opt_in: bool = False) -> dict[str, Entry]:
    """By event."""
    name = setups()[client].templates[opt_in]
    events = json.loads(Path(paths.bundled("settings-templates", name)).read_bytes())["hooks"]
    return {event: groups[0]["hooks"][0] for event, groups in events.items()}


def wanted(target: Target, project: str, version: ClientVersion | None) -> dict[str, Entry]:
    """What a target should hold now. The opt-in hooks cost a process a call, so only those in use count."""
    root = None if target.scope == "user" else target.root
    in_use = _needed_by_settings([root] if root else [project, *record.load(Plan()).opted_in])
    if not root:  # One project's file turns a hook off for that project alone.
        with contextlib.suppress(HotstoveError):
            own = config.user_settings()
            in_use |= {hook for switch, hook in config.opt_in_hooks().items() if own.get(switch)}
    if guards.any_exist(find_project(root).key if root else None):
        in_use.add("pre_tool_use")
    opt_in = template(target.client, opt_in=True)
    entries = template(target.client) | {
        event: entry for event, entry in opt_in.items() if hook_name(entry) in in_use
    }
    form = form_for(target, version)
    return {
        event: forms.in_form(form, entry, target.client)
        for event, entry in entries.items()
        if target.setup.knows(version, event)
    }


def form_for(target: Target, version: ClientVersion | None) -> Form:
    """A shared file that was once written on Windows stays fit for Windows, whoever writes it next."""
    if paths.WINDOWS:
        return "direct" if target.scope != "project" and target.setup.takes_arguments(version) else "portable"
    present = registered(Plan(), target).values() if target.scope == "project" else ()
    return "portable" if any(forms.form_of(each[0]) == "portable" for each in present) else "usual"


def _needed_by_settings(roots: list[str]) -> set[str]:
    """The opt-in hooks that the settings of any of these projects need."""
    hooks = set()
    for root in roots:
        try:
            values = config.load(root)[0].values
        except HotstoveError:
            continue  # The hooks do nothing under a broken config, and `doctor` says what is wrong with it.
        hooks |= {hook for switch, hook in config.opt_in_hooks().items() if values[switch]}
    return hooks


def named(setup: ClientSetup, version: ClientVersion) -> str:
    return f"{setup.title} {'.'.join(map(str, version))}"


def hooks_disabled(plan: Plan, setup: ClientSetup, project: str) -> str:
    return setup.hooks_disabled(project, partial(document.whole, plan))


def registered(plan: Plan, target: Target) -> dict[str, list[Entry]]:
    """Our entries in a target, by event."""
    if "hotstove" not in (plan.read(target.hooks_file) or ""):
        return {}  # However broken the file may be, it is none of our business.
    events = document.get(plan, target.hooks_file, ("hooks",), dict)
    found = {
        event: [entry for group in groups for entry in _entries(group) if hook_name(entry)]
        for event, groups in events.items()
        if isinstance(groups, list)
    }
    return {event: entries for event, entries in found.items() if entries}


def in_force(project: str) -> bool:
    """Whether a session in this project runs any of our hooks."""
    return bool(plugin.in_force(project)) or in_settings(project)


def in_settings(project: str) -> bool:
    return any(registered(Plan(), target) for target in targets.in_force(project))


def takes_effect(project: str) -> bool:
    """A teammate's entries do nothing on a machine without a launcher."""
    return bool(plugin.in_force(project)) or (launcher.path().exists() and in_settings(project))


def register(plan: Plan, target: Target, entries: dict[str, Entry], only: set[str] | None = None) -> None:
    """Make `entries` our only ones in a target, or only among the events in `only`."""
    present = registered(plan, target)
    for event in entries | present:
        if only is None or event in only:
            groups = document.get(plan, target.hooks_file, ("hooks", event), list)
            verb = "remove" if event not in entries else "update" if event in present else "add"
            groups = _with_only(groups, entries.get(event))
            document.put(plan, target.hooks_file, ("hooks", event), groups, f"{verb} {event}")


def _with_only(groups: list[Any], ours: Entry | None) -> list[Any]:
    """An entry that is already right stays where it is: Codex ties its trust to the position."""
    result = []
    for group in groups:
        kept = []
        for entry in _entries(group):
            if ours and entry == ours and group.get("matcher") in (None, "", "*"):
                kept.append(entry)
                ours = None
            elif not hook_name(entry):
                kept.append(entry)
        if len(kept) == len(_entries(group)):
            result.append(group)
        elif kept:
            result.append(group | {"hooks": kept})
    return [*result, {"hooks": [ours]}] if ours else result


def _entries(group: object) -> list[Any]:
    entries = group.get("hooks") if isinstance(group, dict) else None
    return entries if isinstance(entries, list) else []


def own_targets(plan: Plan, project: str) -> list[Target]:
    """Where this person may have installed. A shared file that only a teammate wrote is not among them."""
    here = targets.in_force(project)
    elsewhere = [target for target in record.load(plan).targets if target.scope != "user"]
    return targets.distinct([*(target for target in here if target.scope != "project"), *elsewhere])


def update_interpreter(plan: Plan, project: str) -> None:
    """Direct entries name it, and must agree with the launcher wherever they are."""
    for target in own_targets(plan, project) if paths.WINDOWS else ():
        with contextlib.suppress(HotstoveError):  # `doctor` in that project reports its broken file.
            for event, (entry, *_) in registered(plan, target).items():
                if "args" in entry:
                    register(plan, target, {event: entry | {"command": launcher.python()}}, {event})


def note_project(plan: Plan, project: str) -> None:
    """A project's own file can turn an opt-in hook on, which must outlast a refresh from another folder."""
    with record.updating(plan) as memory:
        roots = dict.fromkeys([*memory.opted_in, project])
        memory.opted_in = [
            root
            for root in roots
            if Path(paths.project_config(root)).exists() and _needed_by_settings([root])
        ]


def refresh(*, dry_run: bool = False) -> list[str]:
    """Bring the opt-in entries up to date wherever ours are installed. Returns lines to show."""
    if not launcher.path().exists():
        return []
    project = find_project(".").root
    with planning(time.time(), dry_run=dry_run) as plan:
        note_project(plan, project)
        for target in own_targets(plan, project):
            try:
                if registered(plan, target):
                    opt_in = set(template(target.client, opt_in=True))
                    register(plan, target, wanted(target, project, target.setup.version()), only=opt_in)
            except HotstoveError as error:
                plan.notes.append(f"{error} Then run `hotstove install`.")
    return [edit.describe(dry_run) for edit in plan.reported] + plan.notes
