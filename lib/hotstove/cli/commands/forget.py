import time

import click

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.cli.options import dry_run_option, json_option, plugin_option
from hotstove.cli.output import print_json, say, warn
from hotstove.cli.scope_options import chosen_store, machine_option
from hotstove.core import editing, extensions, guards, repository
from hotstove.core.lesson import Lesson
from hotstove.core.plugins import Plugin
from hotstove.core.recall.guarding import guarded_in
from hotstove.core.storage.store import Store
from hotstove_installers import registration


@click.command("forget")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--here", is_flag=True, help="Drop one of the machine's lessons from this project only.")
@machine_option
@plugin_option
@dry_run_option
@json_option
def command(
    ids: tuple[str, ...], here: bool, is_global: bool, plugin: Plugin | None, dry_run: bool, as_json: bool
) -> None:
    """Drop lessons, so that they are not learned again either.

    An ID may also be an observation's. One of the machine's lessons is dropped from every project.
    If any ID is wrong, nothing is dropped. With several, --json prints an array.
    """
    if here and is_global:
        raise UsageError("--here does not go with --global.", "Give one of them.")
    store, now = chosen_store(is_global), time.time()
    found = dict(_find(store, id, plugin.name if plugin else None) for id in ids)
    records, lines = list[object](), []
    for id, lesson in found.items():
        everywhere = bool(lesson and lesson.scope == "machine" and not here)
        guarded = guarded_in(store, lesson) if lesson else []
        guarded = guarded if everywhere else [each for each in guarded if each is store]
        if not lesson:
            records.append(_ask_features(store, id, dry_run))
        else:
            records.append(lesson if dry_run else editing.forget(store, id, now, lesson.plugin, here))
        if guarded and not dry_run:
            for each in guarded:
                guards.remove(each, id)
            for line in ["Its guard is removed too.", *registration.refresh()]:
                warn(line)
        what = id + " in every project" * everywhere
        lines.append(
            f"Would forget {what}{' and remove its guard' * bool(guarded)}."
            if dry_run
            else f"Forgot {what}. `hotstove restore {id}` brings it back."
        )
    if as_json:
        print_json(records if len(ids) > 1 else records[0])
    else:
        say("\n".join(lines))


def _find(store: Store, id: str, plugin: str | None) -> tuple[str, Lesson | None]:
    """Its whole id, and the lesson if it is one."""
    try:
        lesson = repository.find(store, id, plugin)
    except HotstoveError:
        if plugin or not (record := _ask_features(store, id, dry_run=True)):
            raise
        return str(record["id"]), None
    return lesson.id, lesson


def _ask_features(store: Store, id: str, dry_run: bool) -> dict[str, object] | None:
    answers = (each.on_forget(store, id, dry_run) for each in extensions.modules("on_forget"))
    return next(filter(None, answers), None)
