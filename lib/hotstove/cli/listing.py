"""Groups that list their records when no subcommand is given."""

from collections.abc import Callable

import click
from click.core import ParameterSource

from hotstove.base.errors import UsageError
from hotstove.cli.options import F


def limit_option(most: int) -> Callable[[F], F]:
    return click.option(
        "--limit", type=click.IntRange(1, most), default=20, show_default=True, help="How many to show."
    )


def hand_on(group: click.Group) -> bool:
    """Whether a subcommand follows. An option before it then counts as it would after it."""
    context = click.get_current_context()
    if (name := context.invoked_subcommand) is None:
        return False
    taken = {flag: each.name for each in group.commands[name].params for flag in each.opts}
    given = {}
    for option in group.params:
        key, flag = option.name or "", option.opts[0]
        if context.get_parameter_source(key) is ParameterSource.COMMANDLINE:
            if flag not in taken:
                raise UsageError(f"`{group.name} {name}` does not take {flag}.", "Leave it out.")
            given[taken[flag]] = context.params[key]
    context.default_map = {name: given}
    return True
