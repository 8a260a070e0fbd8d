"""One trigger that holds wherever either of two does."""

from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.core import remembered
from hotstove.core.lesson import ALWAYS, TYPED, Lesson, Match, Trigger

_CATEGORIES = ("terms", "commands", "paths", "tools")
_OPENING = Trigger(on=["session-start"])


def with_both(lesson: Lesson, other: Trigger, listed: list[Lesson]) -> Lesson:
    """`lesson`, shown on `other` too. `listed` are the lessons with which it shares a session's opening."""
    own = lesson.trigger
    if own == other or (own.returns and other.match.errors):  # A mined lesson knows its failure already.
        return lesson
    if not (own.returns or other.returns) and (match := _either(own.match, other.match)):
        on = list(dict.fromkeys(own.on + other.on))
        return replace(lesson, trigger=Trigger(on=on, match=match, budget=max(own.budget, other.budget)))
    if _OPENING in (own, other):
        # Conditions hold for all of a trigger's events, so a tag stands for the opening that has none.
        tags = list(dict.fromkeys([*lesson.tags, ALWAYS]))
        joined = replace(lesson, trigger=other if own == _OPENING else own, tags=tags)
        rivals = [each for each in listed if each.id != lesson.id]
        if joined.source == TYPED or joined in remembered.in_block([*rivals, joined]):
            return joined
    raise UsageError(
        "Another lesson has these words, and the two triggers cannot be joined into one.",
        "Word this one differently, or change that lesson's trigger and dismiss this one.",
    )


def _either(one: Match, other: Match) -> Match | None:
    """It may hold a little more widely than the two, but never on every event."""
    if one == other:
        return one
    values = {name: (getattr(one, name), getattr(other, name)) for name in _CATEGORIES}
    shared = {name: list(dict.fromkeys(a + b)) for name, (a, b) in values.items() if a and b}
    if not shared and _as_terms(one) and _as_terms(other):
        shared = {"terms": list(dict.fromkeys(_as_terms(one) + _as_terms(other)))}
    return Match(**shared, errors=one.errors and other.errors) if shared else None


def _as_terms(match: Match) -> list[str]:
    """Words that the text of every matching event has. Nothing if a path has a wildcard."""
    paths = [path.removeprefix("/") for path in match.paths]
    return match.terms or match.commands or ([] if set("".join(paths)) & set("*?[{") else paths)
