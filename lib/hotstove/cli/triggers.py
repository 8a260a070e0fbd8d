"""A trigger as the options that would set it, and back."""

import shlex
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import trigger_from, trigger_options
from hotstove.core.lesson import Trigger


def describe(trigger: Trigger) -> str:
    words = ["--on", ",".join(trigger.on)]
    for name in ("terms", "commands", "paths", "tools"):
        words += [word for value in getattr(trigger.match, name) for word in (f"--match-{name}", value)]
    words += ["--match-errors"] * trigger.match.errors
    return shlex.join(words + ["--budget", str(trigger.budget)] * (trigger.budget > 1))


def parse(line: str) -> Trigger:
    try:
        return trigger_from(_options.make_context("trigger", shlex.split(line)).params)
    except (ValueError, click.UsageError) as error:
        example = "Write it like --on post-tool --match-commands 'npm test'."
        raise UsageError(f"That is no trigger: {str(error).rstrip('.')}.", example) from error


def is_given(options: dict[str, Any]) -> bool:
    return any(value not in (None, ()) for value in options.values())


@click.command(add_help_option=False)
@trigger_options
def _options(**_: Any) -> None:
    pass
