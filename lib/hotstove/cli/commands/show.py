import click

from hotstove.cli.options import current_store, plugin_option
from hotstove.cli.output import print_json
from hotstove.core import repository
from hotstove.core.plugins import Plugin

SECTION = "Lessons"


@click.command("show")
@click.argument("id")
@plugin_option
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON, as it always does.")
def command(id: str, plugin: Plugin | None) -> None:
    """Print one lesson as JSON. The start of its id is enough."""
    print_json(repository.find(current_store(), id, plugin.name if plugin else None))
