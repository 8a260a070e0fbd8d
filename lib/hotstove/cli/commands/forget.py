import time

import click

from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import print_json, say, warn
from hotstove.store import guards, lessons
from hotstove.store.plugins import Plugin
from hotstove_installers import registration


@click.command("forget")
@click.argument("id")
@plugin_option
@json_option
def command(id: str, plugin: Plugin | None, as_json: bool) -> None:
    """Drop a lesson, so that it is not learned again either."""
    store = current_store()
    lesson = lessons.forget(store, id, time.time(), plugin.name if plugin else None)
    if guards.remove(store, lesson.id):
        for line in ["Its guard is removed too.", *registration.refresh()]:
            warn(line)
    if as_json:
        print_json(lesson)
    else:
        say(f"Forgot {lesson.id}. `hotstove restore {lesson.id}` brings it back.")
