"""Turning patterns into lessons, or queueing them for a person to read."""

from typing import Literal

from msgspec.structs import replace

from hotstove.core import editing, extensions, repository, tables
from hotstove.core.finding import Pattern
from hotstove.core.joined_triggers import with_both
from hotstove.core.lesson import Lesson, Trigger, advice_key, lesson_id
from hotstove.core.similarity import alike, terms
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.learning import detectors
from hotstove.miner import catalogue

_ORIGIN = "finding:"  # The tag that ties a lesson to its pattern, however it is reworded.
# A person has read the rows; has said yes to a project's rows unseen; or has said so for every project.
Consent = Literal["read", "unread", "blanket"]


def must_wait(pattern: Pattern, consent: Consent) -> bool:
    """A blanket yes covers repositories that were merely cloned, so it keeps only hotstove's own words."""
    if pattern.risky:
        return True
    if consent == "blanket":
        return pattern.detector != "cli"
    return consent == "unread" and detectors.needs_review(pattern.detector) and not pattern.certain


def worth_keeping(pattern: Pattern, consent: Consent) -> bool:
    """What has nothing to say is kept only for a person who has read it."""
    return consent == "read" or detectors.says_something(pattern)


def keep(store: Store, patterns: list[Pattern], consent: Consent, now: float) -> None:
    """Store each as a lesson, or queue it if it must wait for a reader."""
    patterns = [each for each in patterns if not each.risky]  # Those are in `review` already.
    if consent == "read":
        accept(store, patterns, now)
        return
    tables.mark_patterns(store, [each.id for each in patterns if must_wait(each, consent)], "queued")
    if fixes := [each.id for each in patterns if each.detector == "cli"]:
        catalogue.keep(store, fixes)
    quoting = [each for each in patterns if each.detector != "cli" and not must_wait(each, consent)]
    with store.lock():
        known = by_origin(repository.all_lessons(store, inactive=True))
        new = [lesson_of(each, confirmed=False) for each in quoting if each.id not in known]
        added = editing.add_many(store, new, now)
        tables.mark_patterns(store, [each.id for each in quoting], "kept")
        _tell_features(store, [lesson for lesson, _ in added], now)


def accept(store: Store, patterns: list[Pattern], now: float) -> list[Lesson]:
    """A person has approved these, as worded here. Returns their lessons, which are now in lessons.md."""
    if not patterns:
        return []
    proposed = {each.id: lesson_of(each) for each in patterns}  # Any that is unfit raises before a write.
    with store.lock():
        catalogue.keep(store, [each.id for each in patterns if each.detector == "cli"])
        listed = repository.all_lessons(store, inactive=True)
        known = {lesson.id: lesson for lesson in listed} | by_origin(listed)
        new = [each.id for each in patterns if each.id not in known]
        stored = dict(zip(new, _add(store, [proposed[id] for id in new], listed, now), strict=True))
        for pattern in patterns:
            if old := known.get(pattern.id):
                text, trigger = proposed[pattern.id].text, pattern.trigger or old.trigger
                if pattern.detector == "cli" and trigger.returns:
                    trigger = old.trigger  # Being kept has just given it its warnings.
                if old.scope == "machine" and (text, trigger) == (old.text, old.trigger):
                    stored[pattern.id] = old  # As a mined lesson, it is ranked in each project.
                    continue
                confirmed = replace(old, text=text, trigger=trigger, confidence="established")
                stored[pattern.id] = editing.update(store, confirmed)
        tables.mark_patterns(store, list(stored), "kept")
        _tell_features(store, list(stored.values()), now)
    return [stored[each.id] for each in patterns]


def _add(store: Store, new: list[Lesson], listed: list[Lesson], now: float) -> list[Lesson]:
    """Those in the same words become one lesson, which has the trigger of each."""
    by_words = {advice_key(each): each for each in listed if not each.plugin}
    for lesson in new:
        same = by_words.get(key := advice_key(lesson))
        by_words[key] = with_both(same, lesson.trigger, listed) if same else lesson
    stored = []
    for given, (lesson, _) in zip(new, editing.add_many(store, new, now), strict=True):
        joined = by_words[advice_key(given)]
        wanted = replace(lesson, trigger=joined.trigger, tags=list(dict.fromkeys(lesson.tags + joined.tags)))
        is_wider = joined is not given and wanted != lesson
        stored.append(editing.update(store, wanted) if is_wider else lesson)
    return stored


def _tell_features(store: Store, lessons: list[Lesson], now: float) -> None:
    for feature in extensions.modules("on_keep") if lessons else ():
        feature.on_keep(store, lessons, now)


def undecided(store: Store, patterns: list[Pattern]) -> list[Pattern]:
    """Without those whose lesson was forgotten, or that a lesson from elsewhere already covers."""
    gone = repository.forgotten(store)
    gone_tags = {tag for each in gone.values() for tag in each.detail["lesson"].get("tags", ())}
    live = [each for each in patterns if _ORIGIN + each.id not in gone_tags and each.id not in gone]
    live = [each for each in live if lesson_id(each.lesson) not in gone]
    if not any(each.detector in ("review", "correction") for each in live):
        return live
    # What reviews and people say is reworded from one time to the next, so keys alone would miss it.
    listed = repository.all_lessons(store)
    own = by_origin(listed)
    said = [terms(each.text) for each in listed]
    titles = [each.failure for each in listed if each.source == "learn:review"]
    titles += [each.detail.get("pattern", "") for each in decisions.dismissals(store).values()]
    judged = [terms(title) for title in titles]
    written = {lesson_id(each.text) for each in listed}

    def covered(pattern: Pattern) -> bool:
        if pattern.detector != "review":
            return lesson_id(pattern.lesson) in written
        title = terms(pattern.pattern)
        return any(alike(title, other) for other in said + judged)

    return [each for each in live if each.detector == "cli" or each.id in own or not covered(each)]


def by_origin(listed: list[Lesson]) -> dict[str, Lesson]:
    """By the id of the pattern that each came from."""
    tags = ((tag, lesson) for lesson in listed for tag in lesson.tags)
    return {tag.removeprefix(_ORIGIN): lesson for tag, lesson in tags if tag.startswith(_ORIGIN)}


def lesson_of(pattern: Pattern, confirmed: bool = True) -> Lesson:
    return editing.new_lesson(
        pattern.lesson,
        pattern.trigger or Trigger(on=["session-start"]),
        failure=pattern.pattern,
        evidence=pattern.evidence,
        confidence="established" if confirmed or pattern.cross_session or pattern.certain else "tentative",
        source=f"learn:{pattern.detector}",
        score=pattern.score,
        role=pattern.role,
        tags=[_ORIGIN + pattern.id, *pattern.tags],
        last_seen=pattern.last_seen * pattern.certain,  # Of two rules, the later one holds.
    )
