import time

import click

from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import print_json, say
from hotstove.core import editing
from hotstove.core.plugins import Plugin

SECTION = "Lessons"


@click.command("restore")
@click.argument("id")
@plugin_option
@json_option
def command(id: str, plugin: Plugin | None, as_json: bool) -> None:
    """Bring back a forgotten lesson."""
    lesson = editing.restore(current_store(), id, time.time(), plugin.name if plugin else None)
    if as_json:
        print_json(lesson)
    else:
        say(f"Restored {lesson.id}.")
