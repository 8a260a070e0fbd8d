"""Turning patterns into lessons, or queueing them for a person to read."""

from msgspec import Struct

from hotstove.model.finding import Pattern
from hotstove.model.lesson import Lesson, Trigger
from hotstove.pipeline import digest
from hotstove.store import Store, findings, lessons, mined


class Kept(Struct):
    stored: list[Pattern]
    queued: list[Pattern]


def keep(store: Store, patterns: list[Pattern], read: bool, now: float) -> Kept:
    """`read` is whether a person has seen these rows. If not, those drawn from prose wait in `review`."""
    waiting = [each for each in patterns if not read and needs_a_reader(each)]
    stored = [each for each in patterns if each not in waiting]
    findings.mark(store, [each.id for each in waiting], "queued")
    if mined_ids := [each.id for each in stored if each.detector == "cli"]:
        mined.keep(store, mined_ids)
    written = [each for each in stored if each.detector != "cli"]
    lessons.add_many(store, [as_lesson(each, read) for each in written], now)
    findings.mark(store, [each.id for each in written], "kept")
    return Kept(stored, waiting)


def needs_a_reader(pattern: Pattern) -> bool:
    return getattr(digest.detectors().get(pattern.detector), "NEEDS_A_READER", False)


def as_lesson(pattern: Pattern, confirmed: bool) -> Lesson:
    return lessons.new_lesson(
        pattern.lesson,
        pattern.trigger or Trigger(on=["session-start"]),
        failure=pattern.pattern,
        evidence=pattern.evidence,
        confidence="established" if confirmed else "tentative",
        source=f"learn:{pattern.detector}",
        score=pattern.score,
        role=pattern.role,
    )
