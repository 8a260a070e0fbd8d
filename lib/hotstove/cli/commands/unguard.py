import click

from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, say
from hotstove.core import guards, repository
from hotstove_installers import registration

SECTION = "Lessons"


@click.command("unguard")
@click.argument("id")
@dry_run_option
@json_option
def command(id: str, dry_run: bool, as_json: bool) -> None:
    """Stop a lesson from denying calls. It stays as advice."""
    store = current_store()
    guarded = guards.read(store)
    # A guard outlives a lesson that was deleted by hand, so its own id is tried first.
    id = id if id in guarded else repository.find(store, id).id
    notes = []
    if not dry_run:
        guards.remove(store, id)
        notes = registration.refresh()
    if as_json:
        print_json({"id": id, "guarded": False, "dry_run": dry_run, "notes": notes})
    elif id in guarded:
        say("\n".join([f"{'Would stop' if dry_run else 'Stopped'} guarding {id}.", *notes]))
    else:
        say("\n".join([f"{id} was not guarded.", *notes]))
