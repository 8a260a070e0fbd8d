import time

import click

from hotstove.cli.options import current_store, dry_run_option, json_option, plugin_option
from hotstove.cli.output import print_json, say, warn
from hotstove.core import editing, guards, repository
from hotstove.core.plugins import Plugin
from hotstove_installers import registration


@click.command("forget")
@click.argument("id")
@plugin_option
@dry_run_option
@json_option
def command(id: str, plugin: Plugin | None, dry_run: bool, as_json: bool) -> None:
    """Drop a lesson, so that it is not learned again either."""
    store, name = current_store(), plugin.name if plugin else None
    lesson = repository.find(store, id, name) if dry_run else editing.forget(store, id, time.time(), name)
    if not dry_run and guards.remove(store, lesson.id):
        for line in ["Its guard is removed too.", *registration.refresh()]:
            warn(line)
    if as_json:
        print_json(lesson)
    elif dry_run:
        say(f"Would forget {lesson.id}{' and remove its guard' * (lesson.id in guards.read(store))}.")
    else:
        say(f"Forgot {lesson.id}. `hotstove restore {lesson.id}` brings it back.")
