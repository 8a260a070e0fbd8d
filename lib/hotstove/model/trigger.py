"""A trigger from the options that a person or an agent gives."""

from typing import Any

from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.text import one_line
from hotstove.model.lesson import EVENTS, Match, Trigger, parse_events
from hotstove.shell.parse import parse


def build_trigger(given: dict[str, Any], base: Trigger | None = None) -> Trigger:
    """From `on`, `budget` and `match_*`. Each that is given replaces its part of `base`."""
    if not (base or given.get("on")):
        raise UsageError("--on is missing.", f"Give one or more of {', '.join(EVENTS)}.")
    start = base or Trigger(on=[])
    changes: dict[str, Any] = {}
    for name in ("terms", "commands", "paths", "tools"):
        if values := [one_line(value) for value in given.get(f"match_{name}") or ()]:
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


def never_fires(trigger: Trigger) -> str:
    """A warning if the match cannot hold on one of the events."""
    match = trigger.match
    silent = [event for event in trigger.on if event != "post-tool"]
    if silent and (match.commands or match.paths or match.tools or match.errors):
        return f"It will not fire on {' or '.join(silent)}: only a call has commands, paths, tools or errors."
    return ""


def _check_commands(match: Match) -> None:
    for command in match.commands:
        if len(parse(command).commands) != 1:
            raise UsageError(
                f"{command!r} is not the start of one command.", "Repeat --match-commands for each."
            )
