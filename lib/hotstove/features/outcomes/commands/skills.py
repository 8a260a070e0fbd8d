import time

import click

from hotstove.base import paths
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.cli.profile_option import profile_option
from hotstove.features.outcomes import columns, rates
from hotstove.features.outcomes.skills import SWITCH

SECTION = "Agents"


@click.command("skills")
@click.argument("view", type=click.Choice(["quality"]), required=False, metavar="[quality]")
@profile_option
@json_option
def command(view: str | None, profile: str | None, as_json: bool) -> None:
    """Show how subagents fared in the sessions that loaded each skill.

    The busiest skill comes first or, with `quality`, the one with the lowest success rate.
    HOTSTOVE_SKILL_TELEMETRY=off stops the recording of skills.
    """
    found = rates.by_skill(current_store(), time.time(), profile)
    if view:
        found.sort(key=lambda each: (each.success_rate is None, each.success_rate))
    if paths.switched_off(SWITCH):
        warn(f"{SWITCH} is off, so no skill is being recorded.")
    if as_json:
        print_json(found)
    elif found:
        rows = [(each.skill, each.sessions, *columns.cells(each)) for each in found]
        print_table(["Skill", "Sessions", *columns.HEADERS], rows)
    else:
        say("No skill has been seen in use yet.")
