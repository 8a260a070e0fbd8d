"""Carrying out a plan on this machine's lessons, so that it can be cut short at any point."""

from hotstove.core import merge
from hotstove.core.recall.index import load_index
from hotstove.core.storage.lesson_file import LessonFile
from hotstove.core.storage.store import Store
from hotstove.features.sync import replica
from hotstove.features.sync.merging import SyncPlan, SyncStep
from hotstove.features.sync.replica import Agreed, State


def apply(
    store: Store, plan: SyncPlan, file: LessonFile, agreed: dict[str, Agreed], state: State, now: float
) -> None:
    """The caller has held the store's lock since it read `file`."""
    changing = [step for step in plan.steps if step.after != step.before]
    final = {step.key: Agreed(step.after.lesson.id, step.stamp, [step.after.mark]) for step in plan.steps}
    # Until the lessons are written, neither their old form nor their new one may pass for an edit made here.
    meanwhile = {step.key: _either(step, agreed.get(step.key)) for step in changing if _is_taken(step)}
    with store.history.transaction():
        replica.save(store, plan.outgoing, state, unsent=True)
        replica.agree(
            store, {key: each for key, each in (final | meanwhile).items() if each != agreed.get(key)}
        )
    merge.apply(store, file, [(step.before, step.after) for step in changing], now)
    replica.agree(store, {key: final[key] for key in meanwhile})
    load_index(store)  # The next Stop looks there for the failing forms of these lessons.


def _is_taken(step: SyncStep) -> bool:
    return step.before is None or step.before.mark != step.after.mark


def _either(step: SyncStep, last: Agreed | None) -> Agreed:
    marks = [each.mark for each in (step.before, step.after) if each]
    return Agreed(step.after.lesson.id, last.stamp if last and step.before else None, marks)
