"""Keeping lessons in step with cures: silent while the cure works, and shown again when it does not."""

from contextlib import closing, suppress

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.core import repository
from hotstove.core.storage.files import REVISION
from hotstove.core.storage.projects import known_stores
from hotstove.core.storage.store import Store, machine_store
from hotstove.core.tables import mined_lessons, statuses
from hotstove.features.cure import tables
from hotstove.features.cure.records import AppliedCure
from hotstove.features.cure.tables import CureState, CureStates
from hotstove.miner import cured_forms, revision
from hotstove.miner.cured_forms import CuredForm
from hotstove.miner.setup_faults import last_failure


def update(store: Store, applied: list[AppliedCure], new_lessons: bool = False) -> None:
    """`applied` has every project's cures. It does nothing while those and the lessons are as before."""
    own = [each for each in applied if each.holds_in(store.project)]
    machine = store.machine.folder.read(REVISION) if own and store.machine else None
    basis = fnv1a(msgspec.json.encode([own, machine]).decode())[-8:] if own else ""
    former = tables.states(store)
    if former.basis == basis and not (new_lessons and own):
        return
    lessons = [*mined_lessons(store), *repository.all_lessons(store, inactive=True)]
    returns = {(each.id, each.since): each.returned for each in former.cures}
    states, forms = [], []
    for each in own:
        cured = {one.id: one for one in lessons if not set(one.trigger.returns).isdisjoint(each.causes)}
        program = [["^" + each.cure.name]] if each.cure.kind in ("function", "path") else []
        failing = program + [one.trigger.attempts for one in cured.values() if one.trigger.attempts]
        forms += [CuredForm(form, each.since, each.until) for form in failing]
        if each.until is None:
            returned = returns.get((each.cure.id, each.since)) or last_failure(store, each.causes, each.since)
            states.append(CureState(each.cure.id, each.since, each.causes, list(cured), returned))
    silent = {id: _reason(each) for each in states if not each.returned for id in each.lessons}
    with store.history.transaction():
        for id in silent.keys() | {id for id, reasons in statuses(store).items() if "cured" in reasons}:
            repository.set_status(store, id, "cured", silent.get(id))
        cured_forms.put(store, forms)
        tables.put_states(store, CureStates(basis, states))
        revision.rank(store)


def update_everywhere(applied: list[AppliedCure]) -> None:
    """A store that cannot be written now is brought up to date when its next session starts."""
    for store in (machine_store(), *known_stores()):
        with closing(store), suppress(HotstoveError):
            if store.history.exists():
                update(store, applied, new_lessons=True)


def note_returns(store: Store, states: CureStates) -> list[str]:
    """A session that began before a cure was applied does not have it, so its failures do not count."""
    returned = {
        each.id: time
        for each in states.cures
        if not each.returned and (time := last_failure(store, each.causes, each.since))
    }
    if not returned:
        return []
    for each in (store, store.machine):
        if each and each.history.exists():
            _show_again(each, returned)
    return [return_notice(id) for id in returned]


def return_notice(id: str) -> str:
    return f"A failure has returned despite the cure {id}, so its lesson is shown again. See `hotstove cure`."


def _show_again(store: Store, returned: dict[str, float]) -> None:
    states = tables.states(store)
    with store.history.transaction():
        for each in states.cures:
            if each.id in returned:
                each.returned = returned[each.id]
                for lesson in each.lessons:
                    repository.set_status(store, lesson, "cured", None)
        tables.put_states(store, states)


def _reason(state: CureState) -> str:
    return f"A cure has removed its cause; `hotstove cure --undo {state.id}` brings both back."
