import time

import click

from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, say
from hotstove.clients import session_variables
from hotstove.features.memory.observing import reflect

SECTION = "Memory"


@click.command("reflect")
@click.option("--summary", required=True, metavar="TEXT", help="The insight, in a sentence or two.")
@click.option("--target", default="internal", show_default=True, metavar="LABEL", help="What it is about.")
@click.option("--session", default="", envvar=session_variables(), hidden=True)
@json_option
def command(summary: str, target: str, session: str, as_json: bool) -> None:
    """Store an insight for later sessions to recall and find."""
    insight = reflect(current_store(), summary, time.time(), target, session)
    if as_json:
        print_json(insight.public())
    else:
        say(f"Stored {insight.id} under {insight.target}.")
