"""A trigger from the options that a person or an agent gives."""

from typing import Any

from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.paths import WINDOWS, relative_to
from hotstove.base.text import one_line
from hotstove.core.lesson import EVENTS, Match, Trigger, parse_events
from hotstove.shell.parse import parse


def build_trigger(given: dict[str, Any], root: str, base: Trigger | None = None) -> Trigger:
    """From `on`, `budget` and `match_*`. Each that is given replaces its part of `base`.

    A path inside the project's `root` is made relative to it.
    """
    if not (base or given.get("on")):
        raise UsageError("--on is missing.", f"Give one or more of {', '.join(EVENTS)}.")
    start = base or Trigger(on=[])
    changes: dict[str, Any] = {}
    for name in ("terms", "commands", "paths", "tools"):
        if values := [
            each for value in given.get(f"match_{name}") or () for each in _meant(name, value, root)
        ]:
            # In an edit, an empty value clears the category. In a new trigger it would match everything.
            if not base and not all(values):
                raise UsageError(f"A value of --match-{name} is empty.", "Give one, or leave the option out.")
            changes[name] = list(dict.fromkeys(filter(None, values)))
    if given.get("match_errors") is not None:
        changes["errors"] = given["match_errors"]
    match = replace(start.match, **changes)
    _check_commands(match)
    on = parse_events(given["on"]) if given.get("on") else start.on
    # A match of one's own takes the place of a mined lesson's cues.
    kept = start if match == start.match else Trigger(on=on, match=match)
    return replace(kept, on=on, budget=given.get("budget") or start.budget)


def _meant(category: str, value: str, root: str) -> list[str]:
    """People write these as in the client's settings: `Edit|Write`, `git push *`, `git push:*`."""
    if category == "tools":
        return [one_line(tool) for tool in value.replace("|", ",").split(",")]
    line = one_line(_in_project(value, root) if category == "paths" else value)
    return [line.removesuffix(":*").removesuffix(" *") if category == "commands" else line]


def _in_project(glob: str, root: str) -> str:
    return relative_to(glob, root) if WINDOWS else glob.removeprefix(f"{root}/")


def never_fires(trigger: Trigger) -> str:
    """A warning if the match cannot hold on one of the events."""
    match = trigger.match
    silent = [event for event in trigger.on if event != "post-tool"]
    if silent and (match.commands or match.paths or match.tools or match.errors):
        return f"It will not fire on {' or '.join(silent)}: only a call has commands, paths, tools or errors."
    if outside := [glob for glob in match.paths if glob.startswith(("~/", "../"))]:
        return f"{outside[0]} will not match: paths are relative to the project, and inside it."
    if listed := [value for value in match.terms + match.commands + match.paths if _is_comma_list(value)]:
        return f"{listed[0]!r} is one value, commas and all. For several, repeat the option."
    return ""


def _is_comma_list(value: str) -> bool:
    return "," in value and "{" not in value


def _check_commands(match: Match) -> None:
    for command in match.commands:
        if len(parse(command).commands) != 1:
            raise UsageError(
                f"{command!r} is not the start of one command.", "Repeat --match-commands for each."
            )
