import time

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import json_option
from hotstove.cli.output import print_json, print_table, say
from hotstove.cli.scope_options import chosen_store, global_option
from hotstove.core import remembered
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store

SECTION = "Lessons"


@click.command("remember")
@click.argument("text", nargs=-1, metavar="TEXT")
@click.option("--list", "listing", is_flag=True, help="List the remembered facts.")
@click.option("--remove", metavar="ID", help="Drop a fact.")
@global_option
@json_option
def command(text: tuple[str, ...], listing: bool, remove: str | None, is_global: bool, as_json: bool) -> None:
    """Keep a fact: a lesson that opens every session.

    Use it for what holds whatever the task, such as "The default branch is trunk." Facts share 600
    characters and cost that room in every session. Advice that matters only for some command, file
    or topic needs a trigger, which `hotstove add` gives it.
    """
    if bool(text) + listing + (remove is not None) != 1:
        raise UsageError(
            "Give one of TEXT, --list and --remove.", "For example: hotstove remember 'CI uses Go'"
        )
    store = chosen_store(is_global)
    if listing:
        _list(store, as_json)
        return
    if remove is not None:
        fact = remembered.remove(store, remove, time.time())
        message = f"Removed {fact.id}{' from every project' * (fact.scope == 'machine')}."
    else:
        fact, new = remembered.remember(store, " ".join(text), time.time())
        sessions = "every session" + " in every project" * is_global
        message = f"Remembered {fact.id}: it opens {sessions}." if new else f"{fact.id} is already there."
    if as_json:
        print_json(_as_json(fact))
    else:
        say(message)


def _list(store: Store, as_json: bool) -> None:
    facts = remembered.facts(store)
    if as_json:
        print_json([_as_json(fact) for fact in facts])
    elif facts:
        print_table(("id", "fact"), [(fact.id, fact.text) for fact in facts], wrap=["fact"])
    else:
        say("Nothing is remembered.")


def _as_json(fact: Lesson) -> dict[str, object]:
    return {"id": fact.id, "text": fact.text, "time": fact.last_seen, "scope": fact.scope}
