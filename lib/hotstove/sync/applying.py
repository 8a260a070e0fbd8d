"""Carrying out a plan on this machine's lessons, so that it can be cut short at any point."""

import msgspec

from hotstove.store import Store, decisions, lessons, mined
from hotstove.store.book import Book, write_book
from hotstove.store.decisions import Decision
from hotstove.sync import replica
from hotstove.sync.merging import Plan, Step
from hotstove.sync.replica import Agreed, State


def apply(store: Store, plan: Plan, book: Book, agreed: dict[str, Agreed], state: State, now: float) -> None:
    """The caller has held the store's lock since it read `book`."""
    changing = [step for step in plan.steps if step.after != step.before]
    final = {step.key: Agreed(step.after.lesson.id, step.stamp, [step.after.mark]) for step in plan.steps}
    # Until the lessons are written, neither their old form nor their new one may pass for an edit made here.
    meanwhile = {step.key: _either(step, agreed.get(step.key)) for step in changing if _is_taken(step)}
    with store.history.transaction():
        replica.save(store, plan.outgoing, state, unsent=True)
        replica.agree(
            store, {key: each for key, each in (final | meanwhile).items() if each != agreed.get(key)}
        )
    _change(store, book, changing, now)
    replica.agree(store, {key: final[key] for key in meanwhile})


def _is_taken(step: Step) -> bool:
    return step.before is None or step.before.mark != step.after.mark


def _either(step: Step, last: Agreed | None) -> Agreed:
    marks = [each.mark for each in (step.before, step.after) if each]
    return Agreed(step.after.lesson.id, last.stamp if last and step.before else None, marks)


def _change(store: Store, book: Book, steps: list[Step], now: float) -> None:
    staying = [step for step in steps if not step.after.forgotten]
    if replaced := [step.before.lesson for step in staying if step.before and _is_rewritten(step)]:
        kept = (Decision("replace", old.id, now, {"lesson": msgspec.to_builtins(old)}) for old in replaced)
        decisions.record(store, *kept)
    written = [step.after.lesson for step in staying if step.after.written]
    book.put(*written)
    leaving = [step.after.lesson for step in steps if step.after.forgotten]
    if lessons.take_out(store, book, leaving, now) or written:
        write_book(store, book)  # Refused if an editor has saved it since it was read.
    with store.history.transaction():
        for step in staying:
            if not step.after.written:
                mined.put(store, step.after.lesson, keep=True)
    revived = [step.after.lesson.id for step in staying if step.before and step.before.forgotten]
    lessons.note_restored(store, revived, now)


def _is_rewritten(step: Step) -> bool:
    """Whether another machine's version replaces what a person wrote or accepted."""
    return bool(step.before and step.before.written and not step.before.forgotten and _is_taken(step))
