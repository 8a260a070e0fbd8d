"""Mined lessons as rows for `learn` and `review` to list."""

from hotstove.core import repository
from hotstove.core.finding import Pattern
from hotstove.core.lesson import Lesson
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.core.tables import keep_mined_lessons, kept_mined_lessons, mined_lessons
from hotstove.miner import examples, revision, tables

DETECTOR = "cli"


def patterns(store: Store) -> list[Pattern]:
    """One for each mined lesson, with its id: `kept` if it is deliverable, `queued` if it is risky."""
    revision.settle(store)
    kept, dismissed = {lesson.id for lesson in kept_mined_lessons(store)}, decisions.dismissed(store)
    lessons = repository.with_status(store, mined_lessons(store))
    live = [
        each for each in lessons if each.status not in ("retired", "unconfirmed") and each.id not in dismissed
    ]
    return [row for each in live if (row := _pattern(store, each, each.id in kept))]


def risky(store: Store, dismissed: bool = False) -> list[Pattern]:
    """Those that wait for a person's approval, or else those that were dismissed. This changes nothing."""
    gone, forgotten = decisions.dismissed(store), repository.forgotten(store)
    lessons = [each for each in repository.with_status(store, mined_lessons(store)) if each.status == "risky"]
    wanted = [each for each in lessons if (each.id in gone) == dismissed and each.id not in forgotten]
    return [row for each in wanted if (row := _pattern(store, each, False))]


def keep(store: Store, ids: list[str]) -> None:
    with store.history.transaction():
        keep_mined_lessons(store, ids)
        revision.rank(store)


def _pattern(store: Store, lesson: Lesson, kept: bool) -> Pattern | None:
    if not (best := examples.best_case(store, lesson.id)):
        return None
    made = tables.occurrences(store, lesson.id)
    sessions, is_risky = len({each.session for each in made}), lesson.status == "risky"
    return Pattern(
        id=lesson.id,
        detector=DETECTOR,
        key=best.key,
        type=best.kind,
        subject=next(iter(best.subject or best.head)),
        pattern=lesson.text,
        lesson=lesson.text,
        trigger=lesson.trigger,
        evidence=lesson.evidence,
        score=lesson.score,
        severity="high" if sessions > 2 else "medium",
        role="workers",
        count=len(made),
        sessions=sessions,
        cross_session=sessions > 1,
        last_seen=made[-1].time,
        paths=[],
        failed=best.failed,
        corrected=best.corrected,
        preview=best.preview,
        state="queued" if is_risky else "kept" if kept else "new",
        risky=is_risky,
        reason=f"It is risky, because {best.risk}." if is_risky else "",
    )
