"""The review queue: findings that become lessons only when a person says so."""

from msgspec import field
from msgspec.structs import asdict, replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.core import editing, extensions, guards, repository, tables
from hotstove.core.finding import SEVERITIES, Pattern
from hotstove.core.lesson import Lesson, Trigger
from hotstove.core.lookup import complete_id, ids_beginning
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.learning import accepting, patterns
from hotstove.miner import catalogue

CONTRADICTION = "contradiction"
_LISTING = "`hotstove review --json` lists what is waiting."


class ReviewItem(Pattern, kw_only=True):
    # Two lessons that contradict each other. Such an item proposes no lesson of its own.
    rivals: list[Lesson] = field(default_factory=list)


class NotWaiting(HotstoveError):
    """The finding was decided already, or never existed."""


def waiting(store: Store) -> list[ReviewItem]:
    """Best first."""
    queued = [
        pattern
        for detector in tables.detectors_with_findings(store)
        for pattern in patterns.patterns_of(store, detector)
        if pattern.state == "queued" or detector == CONTRADICTION
    ]
    proposals = accepting.undecided(store, [each for each in queued if each.detector != CONTRADICTION])
    items = [ReviewItem(**asdict(each)) for each in [*proposals, *catalogue.risky(store)]]
    items += _contradictions(store, [each for each in queued if each.detector == CONTRADICTION])
    return sorted(items, key=lambda each: (-each.score, SEVERITIES.index(each.severity), each.id))


def find(store: Store, id: str) -> ReviewItem:
    """By its id, or by the start of its id where only one begins so."""
    typed = id.strip().lower()
    matches = [item for item in waiting(store) if typed and item.id.startswith(typed)]
    if not matches:
        raise _not_waiting(store, typed)
    if len(matches) > 1:
        raise HotstoveError(f"{id!r} begins {len(matches)} ids.", _LISTING)
    return matches[0]


def _not_waiting(store: Store, id: str) -> NotWaiting:
    if id in decisions.dismissed(store):
        return NotWaiting("That finding was already dismissed.", f"`hotstove restore {id}` undoes that.")
    listed = repository.all_lessons(store, inactive=True)
    if lesson := accepting.by_origin(listed).get(id) or next((it for it in listed if it.id == id), None):
        cause = f'That finding was already accepted, as "{lesson.text}"'
        return NotWaiting(cause, f"`hotstove edit {lesson.id}` changes it.")
    return NotWaiting(f"{id!r} is not in the review queue.", _LISTING)


def accept(
    store: Store, id: str, now: float, text: str | None = None, trigger: Trigger | None = None
) -> Lesson:
    """Store a finding as a lesson, in other words or on another trigger if those are given."""
    with store.lock():  # Of two who decide at once, the second must find it decided.
        item = find(store, id)
        if item.rivals:
            raise UsageError(
                f"{item.id} is a contradiction between two lessons, and proposes none of its own.",
                "Say which one to keep (--keep LESSON), or dismiss it to keep both.",
            )
        chosen = replace(item, lesson=item.lesson if text is None else text, trigger=trigger or item.trigger)
        return accepting.accept(store, [chosen], now)[0]


def settle(store: Store, id: str, winner: str, now: float) -> Lesson:
    """Keep one side of a contradiction and forget the other, which is returned."""
    with store.lock():
        item = find(store, id)
        if not item.rivals:
            raise UsageError(f"{item.id} is not a contradiction.", "Accept or dismiss it.")
        losers = [each for each in item.rivals if each.id != winner.strip()]
        if len(losers) != 1:
            ids = " or ".join(each.id for each in item.rivals)
            raise UsageError(f"{winner!r} is neither side of {item.id}.", f"Give {ids}.")
        loser = editing.forget(store, losers[0].id, now)
    guards.remove(store, loser.id)
    return loser


def dismiss(store: Store, id: str, now: float) -> ReviewItem:
    """However often it is found again, until a person undoes that."""
    with store.lock():
        item = find(store, id)
        detail = {"pattern": item.pattern} if item.detector == "review" else {}
        decisions.record_latest(store, "dismiss", {item.id: detail}, now)
    return item


def dismissed(store: Store) -> list[ReviewItem]:
    """Those whose evidence is still stored, the latest first."""
    names, when = tables.detectors_with_findings(store), decisions.dismissals(store)
    found = [each for name in names for each in patterns.patterns_of(store, name, dismissed=True)]
    items = [ReviewItem(**asdict(each)) for each in [*found, *catalogue.risky(store, dismissed=True)]]
    return sorted(items, key=lambda each: -when[each.id].time)


def undo_dismissal(store: Store, id: str, now: float) -> ReviewItem | None:
    """None if no dismissed finding has this id, or one that begins so."""
    items = {item.id: item for item in dismissed(store)}
    if not ids_beginning(id, list(items)):
        return None
    item = items[complete_id(id, list(items), "")]
    decisions.record_latest(store, "undismiss", {item.id: {}}, now)
    return item


def _contradictions(store: Store, patterns: list[Pattern]) -> list[ReviewItem]:
    """Those of which both sides are still lessons, and still disagree."""
    listed = {lesson.id: lesson for lesson in repository.all_lessons(store)} if patterns else {}
    items = []
    for pattern in patterns:
        found = tables.findings_of(store, CONTRADICTION, pattern.key)[-1].detail
        rivals = [listed[id] for id in found.get("lessons", []) if id in listed]
        if len(rivals) == 2 and (
            found.get("texts") == [each.text for each in rivals]
            or any(feature.on_rivals(*rivals) for feature in extensions.modules("on_rivals"))
        ):
            items.append(ReviewItem(**asdict(pattern), rivals=rivals))
    return items
