"""Whether the hooks are registered and running. Cheap enough for `status`: it starts no process."""

from typing import Literal

import msgspec
from msgspec import Struct

from hotstove import clients
from hotstove.base import faults, paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.hooks.boundary import RUNS
from hotstove_installers import launcher, plugin, registration
from hotstove_installers.forms import hook_name

State = Literal["ok", "warn", "fail"]


class Check(Struct):
    name: str
    state: State
    detail: str
    remedy: str = ""


class Fault(Struct):
    time: float
    where: str
    cause: str
    remedy: str


class HookHealth(Struct):
    hook: str  # Or a part that can fail on its own, such as a detector.
    last_run: float | None
    last_fault: Fault | None
    failing: bool  # No run has gone well since that fault.


class Health(Struct):
    installed: bool
    problem: str  # The most pressing one, with its remedy; empty if there is none.
    hooks: list[HookHealth]


def failure(name: str, error: HotstoveError) -> Check:
    return Check(name, "fail", str(error).removesuffix(error.remedy).strip(), error.remedy)


def health(project: str) -> Health:
    """`project` is the root of a checkout."""
    installed, hooks = False, []
    try:
        installed = registration.in_force(project)
        is_from_settings = launcher.path().exists() and registration.in_settings(project)
        hooks = hook_health()
    except HotstoveError as error:
        return Health(installed, str(error), hooks)
    problems = [f"{each.hook}: {each.last_fault.cause}" for each in hooks if each.failing and each.last_fault]
    if not installed:
        return Health(False, "The hooks are not registered. Run `hotstove install`.", hooks)
    folder = None if is_from_settings else plugin.in_force(project)
    problem = (plugin.problem(folder) if folder else launcher.problem()) or next(iter(problems), "")
    return Health(True, problem and f"{problem} Run `hotstove doctor`.", hooks)


def hook_health() -> list[HookHealth]:
    """The four hooks, then any opt-in hook or part that has left a trace."""
    runs = Folder(paths.state_root(), RUNS)
    last_runs = {name: runs.modified(name) for name in runs.names() if "." not in name}
    last_faults = {fault.where: fault for fault in _faults()}
    usual = [hook_name(entry) or "" for entry in registration.template(clients.DEFAULT).values()]
    # A part runs inside a hook, and has had another chance once a later session has begun and stopped.
    part_run = min(last_runs.get(name) or 0.0 for name in ("session_start", "stop"))
    result = []
    for name in dict.fromkeys([*usual, *last_runs, *last_faults]):
        ran, fault = last_runs.get(name), last_faults.get(name)
        result.append(HookHealth(name, ran, fault, fault is not None and fault.time >= (ran or part_run)))
    return result


def _faults() -> list[Fault]:
    found = []
    for row in faults.read():
        try:
            found.append(msgspec.convert(row, Fault))
        except msgspec.ValidationError:
            continue
    return found
