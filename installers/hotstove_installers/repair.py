"""`doctor --repair`: set aside what is broken, then rebuild what is derived."""

import shutil
from collections.abc import Iterator

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.text import counted
from hotstove.core.recall.index import load_index
from hotstove.core.recall.index_file import INDEXES
from hotstove.core.storage import damage, old_secrets
from hotstove.core.storage.store import Store
from hotstove.hooks.idle import IDLE
from hotstove_installers import launcher, record, registration
from hotstove_installers.plan import Plan, planning


def repair_store(store: Store, now: float, dry_run: bool) -> Iterator[str]:
    """Yields each thing as it is done."""
    misplaced = damage.misplaced(store)
    for found in filter(None, [*misplaced, damage.broken_guards(store)]):
        yield f"{found} {_went(None if dry_run else damage.set_aside(found, now))}"
    if dry_run and misplaced:
        return  # The rest cannot be examined while these are in the way.
    for each in filter(None, (store, store.machine)):
        yield from _repair_files(each, now, dry_run)
    if store.folder.names():
        if not dry_run:
            _rebuild_derived(store)
        yield f"{'Would rebuild' if dry_run else 'Rebuilt'} the trigger index."


def _repair_files(store: Store, now: float, dry_run: bool) -> Iterator[str]:
    for plugin, found in damage.broken_lesson_files(store).items():
        aside, kept = (None, 0) if dry_run else damage.replace_lesson_file(store, plugin, found, now)
        yield f"{found} {_went(aside)}" + (f" Recovered {counted(kept, 'lesson')}." if aside else "")
    if history := damage.broken_history(store):
        aside, kept = (None, 0) if dry_run else damage.replace_history(store, history, now)
        relearn = "`hotstove learn --since all` catches up on the rest."
        yield f"{history} {_went(aside)}" + (
            f" Recovered {counted(kept, 'mined lesson')}; {relearn}" if aside else ""
        )
    for path in old_secrets.clean_files(store, dry_run):
        yield f"{'Would remove' if dry_run else 'Removed'} the secrets in {path}."


def _rebuild_derived(store: Store) -> None:
    shutil.rmtree(Folder(paths.state_root(), IDLE).path, ignore_errors=True)
    indexes = store.folder / INDEXES
    for name in indexes.names():
        if name.endswith(".jsonl"):
            indexes.remove(name)
    store.register()
    load_index(store)


def repair_installation(project: str, now: float, dry_run: bool) -> Iterator[str]:
    try:
        record.load(Plan())
    except HotstoveError:
        found = damage.Damage(Folder(paths.data_root()), record.path().name, "is damaged")
        yield f"{found} {_went(None if dry_run else damage.set_aside(found, now))}"
        if dry_run:
            return
    plan = Plan()
    if launcher.problem() and any(
        registration.registered(plan, target) for target in registration.own_targets(plan, project)
    ):
        launcher.require_stable_environment()
        if not dry_run:
            launcher.write()
        yield f"{'Would rewrite' if dry_run else 'Rewrote'} {launcher.path()} to run this hotstove."
        with planning(now, dry_run=dry_run) as plan:
            registration.update_interpreter(plan, project)
        yield from (edit.describe(dry_run) for edit in plan.reported)
    yield from registration.refresh(dry_run=dry_run)


def _went(aside: str | None) -> str:
    return f"It is set aside as {aside}." if aside else "It would be set aside."
