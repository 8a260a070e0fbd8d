"""`--profile`, for the commands that list records."""

import click

from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.cli.options import current_store
from hotstove.cli.output import warn
from hotstove.common import names


def _as_stored(context: click.Context, _: click.Parameter, name: str | None) -> str | None:
    """An unknown name only earns a warning: an imported record may carry a profile from elsewhere."""
    if not name or context.resilient_parsing:
        return None
    try:
        return names.stored_profile(current_store(), name)
    except Unavailable:
        raise
    except HotstoveError as error:
        warn(str(error))
        return names.normal(name)


profile_option = click.option(
    "--profile", metavar="NAME", callback=_as_stored, help="Only what was recorded under this profile."
)
