import click

from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.features.friction import permissions
from hotstove.features.friction.settings import FrictionOff, is_on

SECTION = "Agents"


@click.command("approvals")
@json_option
def command(as_json: bool) -> None:
    """Count the commands that needed your decision.

    Each comes with the narrow allow rule that you could add; none is ever added for you. They are counted
    while friction.enabled is set.
    """
    store = current_store()
    found = permissions.approvals(store)
    if not is_on(store):
        warn(str(FrictionOff()))
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ["Command", "Asked", "Approved", "Rejected", "Allow rule"],
            [
                (each.command_class, each.count, each.approved, each.rejected, each.rule or "-")
                for each in found
            ],
            wrap=["Allow rule"],
        )
        say("\nTo stop being asked, add a rule to permissions.allow in .claude/settings.local.json.")
    elif is_on(store):
        say("No command has needed your decision yet.")
