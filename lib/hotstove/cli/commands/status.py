import time

import click

from hotstove.cli.all_projects import all_projects_option, show_statuses
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json
from hotstove.cli.status_screen import show
from hotstove.reports.status import status


@click.command("status")
@click.option(
    "--profile", metavar="P", help="Count only this profile's lessons, observations, notes and outcomes."
)
@all_projects_option
@json_option
def command(profile: str | None, all_projects: bool, as_json: bool) -> None:
    """See what has been learned, and whether it helps.

    One screen: lessons, the top mistakes and what they cost, repeats per week, the review queue, memory,
    outcomes and the hooks' health. A lesson `held` if the agent then did as it said, and was `ignored` if
    the mistake was made anyway. A mistake's cost runs from its failure to its fix, without waits for a
    person. A saving is an estimate.
    """
    now = time.time()
    if all_projects:
        show_statuses(now, profile, as_json)
        return
    found = status(current_store(), now, profile)
    if as_json:
        print_json(found.fields())
    else:
        show(found, now)
