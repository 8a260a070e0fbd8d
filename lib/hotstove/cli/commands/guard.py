import time

import click

from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, print_table, say
from hotstove.core import guards, repository
from hotstove.core.recall.guarding import guard_entry
from hotstove_installers import registration

SECTION = "Lessons"


@click.command("guard")
@click.argument("id", required=False)
@dry_run_option
@json_option
def command(id: str | None, dry_run: bool, as_json: bool) -> None:
    """Make a lesson deny the first call that it matches.

    The agent is given the lesson as the reason, once per conversation; if it repeats the call, that
    passes. Without an ID, list this project's guards.
    """
    store = current_store()
    if id is None:
        return _list(
            [{"id": id, "lesson": guard["text"]} for id, guard in guards.read(store).items()], as_json
        )
    lesson = repository.find(store, id)
    entry = guard_entry(lesson)
    notes = []
    if lesson.scope == "machine":
        notes.append("The lesson is the machine's, but its guard is for this project only.")
    if not dry_run:
        store.prepare()
        guards.put(store, entry, time.time())
        notes += registration.refresh()
    if not registration.takes_effect(store.project.root):
        notes.append("It takes effect once you run `hotstove install`.")
    elif dry_run:
        notes.append("The PreToolUse hook would be registered, where it is not yet.")
    if as_json:
        return print_json({"id": entry["id"], "guarded": True, "dry_run": dry_run, "notes": notes})
    say(f"{'Would guard' if dry_run else 'Guarding'} {entry['id']}: {entry['text']}")
    say("\n".join(["The first matching call of a conversation is denied, and a retry passes.", *notes]))
    return None


def _list(listed: list[dict[str, str]], as_json: bool) -> None:
    if as_json:
        print_json(listed)
    elif listed:
        print_table(["ID", "Lesson"], [list(each.values()) for each in listed], wrap=["Lesson"])
    else:
        say("This project has no guards. `hotstove guard ID` makes one from a lesson.")
