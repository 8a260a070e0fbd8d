import time

import click
import msgspec

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.text import counted, one_line
from hotstove.cli.changes import changes_as_json, show_changes
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import at_terminal, print_json, say
from hotstove.core.lookup import ids_beginning
from hotstove.core.storage.store import Store
from hotstove.features.cure import applying, offers, records, silencing
from hotstove.features.cure.offers import CureOffer
from hotstove_installers import registration
from hotstove_installers.plan import planning

SECTION = "Lessons"
_STATES = {
    "applied": "applied",
    "returned": "applied, but its failure has returned",
    "advice": "advice: make this change yourself",
}


@click.command("cure")
@click.argument("id", required=False)
@click.option("--undo", is_flag=True, help="Take the cure back.")
@click.option("--yes", "-y", is_flag=True, help="Apply it without asking.")
@dry_run_option
@json_option
def command(id: str | None, undo: bool, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Remove a mistake's cause, so that its lesson is not needed.

    Without an ID, list the cures that this project's history supports: the exact change, the past failures
    that it would have prevented, and the past calls that it would have broken. With an ID, show that cure
    and apply it.

    A cure changes only the shell of Claude Code's agent, from its next session on. Your own shell profile
    is never touched.
    """
    if id is None and (undo or yes):
        raise UsageError("No cure is named.", "Give its id, which `hotstove cure` shows.")
    store = current_store()
    if id is None:
        _list(offers.offers(store), as_json)
    elif undo:
        _undo(store, id, dry_run, as_json)
    else:
        _apply(store, id, yes, dry_run, as_json)


def _list(found: list[CureOffer], as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    for offer in found:
        _show(offer)
        say()
    if any(each.state == "offered" for each in found):
        say("`hotstove cure ID` applies one, and `hotstove cure --undo ID` takes it back.")
    elif not found:
        say("This project's history supports no cure. `hotstove learn --since all` reads past sessions.")


def _show(offer: CureOffer) -> None:
    verdict = (
        "recommended" if offer.recommended else "not recommended: it breaks as much as it prevents, or more"
    )
    say(f"{offer.id} ({_STATES.get(offer.state, verdict)})")
    say(f"  {one_line(offer.purpose)}")
    prevented, broken = counted(offer.prevented, "failure"), counted(offer.broken, "call")
    say(f"  Here it would have prevented {prevented}, and broken {broken}.")
    say(f"  In {one_line(offer.where)}:\n    {offer.change}")


def _named(start: str, ids: list[str], state: str) -> str:
    if len(matches := ids_beginning(start, ids)) == 1:
        return matches[0]
    cause = f"{start!r} begins {len(matches)} ids." if matches else f"No cure {start!r} is {state} here."
    raise HotstoveError(cause, f"Give one of {', '.join(matches or ids)}." if ids else "See `hotstove cure`.")


def _apply(store: Store, id: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    found = {each.offer.id: each for each in offers.supported(store)}
    offer, cure, causes = found[_named(id, list(found), "on offer")]
    if not as_json:
        _show(offer)
    if cure is None:
        if as_json:
            print_json(msgspec.to_builtins(offer) | {"applied": False})
        return
    if not (yes or dry_run):
        if as_json or not at_terminal():
            raise HotstoveError("Nothing was applied: there is no terminal to ask in.", "Give --yes.")
        click.confirm("Apply it?", abort=True)
    now = time.time()
    with planning(now, dry_run=dry_run) as plan:
        record = applying.record_for(cure, causes, store.project, now)
        applied = applying.apply(plan, records.read(), record, store.project)
        if not registration.in_force(store.project.root) and cure.kind != "return-to-root":
            plan.notes.append("It takes effect once you run `hotstove install`.")
    if not dry_run:
        silencing.update_everywhere(applied)
        offer.state = "applied"
    if as_json:
        print_json(msgspec.to_builtins(offer) | {"applied": not dry_run} | changes_as_json(plan, dry_run))
        return
    show_changes(plan, dry_run)
    if not dry_run:
        say(f"New sessions get it, and not its lesson. `hotstove cure --undo {offer.id}` takes it back.")


def _undo(store: Store, id: str, dry_run: bool, as_json: bool) -> None:
    project, now = store.project, time.time()
    with planning(now, dry_run=dry_run) as plan:
        id = _named(id, list(records.in_force(project)), "applied")
        applied = applying.undo(
            plan, records.read(), lambda each: each.cure.id == id and each.holds_in(project), now
        )
    if not dry_run:
        silencing.update_everywhere(applied)
    if as_json:
        print_json({"id": id, "undone": not dry_run} | changes_as_json(plan, dry_run))
        return
    show_changes(plan, dry_run)
    if not dry_run:
        say("New sessions get its lesson again. A session that is running keeps the cure.")
