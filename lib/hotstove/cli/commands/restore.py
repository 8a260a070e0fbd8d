import time

import click

from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.cli.options import json_option, plugin_option
from hotstove.cli.output import print_json, say
from hotstove.cli.scope_options import chosen_store, machine_option
from hotstove.core import editing, extensions
from hotstove.core.plugins import Plugin
from hotstove.core.storage.store import Store
from hotstove.learning import review_queue

SECTION = "Lessons"


@click.command("restore")
@click.argument("id")
@machine_option
@plugin_option
@json_option
def command(id: str, is_global: bool, plugin: Plugin | None, as_json: bool) -> None:
    """Bring back a forgotten lesson or observation, or a dismissed finding."""
    record, message = _restore(chosen_store(is_global), id, plugin.name if plugin else None, time.time())
    if as_json:
        print_json(record)
    else:
        say(message)


def _restore(store: Store, id: str, plugin: str | None, now: float) -> tuple[object, str]:
    try:
        lesson = editing.restore(store, id, now, plugin)
    except HotstoveError as error:
        if plugin or isinstance(error, Unavailable):
            raise
        if item := review_queue.undo_dismissal(store, id, now):
            return item, f"Restored {item.id}. It waits in `hotstove review` again."
        for feature in extensions.modules("on_restore"):
            if record := feature.on_restore(store, id):
                return record, f"Restored {record['id']}."
        raise
    return lesson, f"Restored {lesson.id}."
