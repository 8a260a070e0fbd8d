"""Deciding on a finding from the page."""

from hotstove.core import editing, guards, repository
from hotstove.core.storage.store import Store
from hotstove.features.web.undo import Done
from hotstove.learning import review_queue
from hotstove_installers import registration


def _accept(store: Store, id: str, text: str | None, now: float) -> Done:
    before = repository.all_lessons(store)
    lesson = review_queue.accept(store, id, now, text)
    active = {each.id for each in repository.all_lessons(store)}
    replaced = [f' It replaces "{each.text}"' for each in before if each.id not in active]
    return Done(f"Kept: {lesson.text}{''.join(replaced)}")


def _dismiss(store: Store, id: str, _: str | None, now: float) -> Done:
    item = review_queue.dismiss(store, id, now)

    def undo(store: Store, now: float) -> None:
        review_queue.undo_dismissal(store, item.id, now)

    return Done("Both lessons stay." if item.rivals else "Dismissed. It will not come up again.", undo)


def _settle(store: Store, id: str, winner: str | None, now: float) -> Done:
    guarded = guards.read(store)
    loser = review_queue.settle(store, id, winner or "", now)
    if loser.id in guarded:
        registration.refresh()

    def undo(store: Store, now: float) -> None:
        editing.restore(store, loser.id, now)
        if loser.id in guarded:
            guards.put(store, guarded[loser.id], guarded[loser.id]["since"])
            registration.refresh()

    return Done(f"Forgot: {loser.text}", undo)


ACTIONS = {"accept": _accept, "dismiss": _dismiss, "settle": _settle}
