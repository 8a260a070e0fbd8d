"""A rule from `learn` or `review` replaces those that it contradicts, as one from a hook does."""

from msgspec.structs import replace

from hotstove.core import repository
from hotstove.core.lesson import TYPED, Lesson
from hotstove.core.storage.store import Store
from hotstove.features.corrections import applying, pending


def on_keep(store: Store, lessons: list[Lesson], now: float) -> None:
    # One that was not certain counts from now, when a person has accepted it.
    rules = [replace(each, last_seen=each.last_seen or now) for each in lessons if each.source == TYPED]
    for rule in sorted(rules, key=lambda each: each.last_seen):
        if replaced := applying.replace_older(store, rule, repository.all_lessons(store), now):
            pending.add(store, messages=[applying.announcement(rule, replaced)])
