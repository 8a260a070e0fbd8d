"""Making a lesson of a rule that is certain. It goes into history.db, since hooks never write lessons.md."""

from msgspec.structs import replace

from hotstove.base.limits import DAY
from hotstove.base.text import clip
from hotstove.core import repository, tables
from hotstove.core.finding import Pattern, summarise
from hotstove.core.lesson import REMEMBERED, TYPED, Lesson, with_evidence
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.features.corrections import pending
from hotstove.features.corrections.detect_correction import NAME
from hotstove.features.corrections.stance import may_compare, stance_of
from hotstove.learning import accepting

_MOST_RULES = 200  # Further ones wait in `review`.
_REPLACED_CHARS = 100


def apply_pending(store: Store, now: float) -> None:
    with store.history.transaction():
        for key in pending.take_keys(store):
            if findings := tables.findings_of(store, NAME, key):
                _apply(store, summarise(findings), now)


def _apply(store: Store, pattern: Pattern, now: float) -> None:
    listed, rule = repository.all_lessons(store, inactive=True), accepting.lesson_of(pattern)
    stored = {each.id: each for each in tables.kept_mined_lessons(store) if each.source == TYPED}
    if len(stored) >= _MOST_RULES:
        return
    tables.mark_patterns(store, [pattern.id], "kept")
    if pattern.id in decisions.dismissed(store) or _was_forgotten(store, pattern, rule):
        return
    if known := _already_said(pattern, rule, listed, stored):
        rule = replace(with_evidence(known, rule.evidence), last_seen=max(known.last_seen, rule.last_seen))
    elif any(each.id == rule.id for each in listed):
        rule = replace(rule, id=f"{rule.id}-{len(listed)}")  # One that was reworded has kept this id.
    if not known or (known.id in stored and stored[known.id].text == known.text):
        tables.put_mined_lesson(store, replace(rule, confidence="established"), keep=True)
    repository.set_status(store, rule.id, "replaced", None)
    replaced = replace_older(store, rule, listed, now)
    is_new = not known or known.status != "active"
    if replaced or (is_new and repository.with_status(store, [rule])[0].status == "active"):
        pending.add(store, messages=[announcement(rule, replaced)])


def replace_older(store: Store, rule: Lesson, listed: list[Lesson], now: float) -> list[Lesson]:
    """Those that it replaces. If it comes from old history, a newer one may replace it instead."""
    stance, replaced = stance_of(rule.text), []
    for other in _comparable(rule, listed):
        theirs = stance_of(other.text)
        if other.status != "active" or other.id == rule.id:
            continue
        # A lesson that was added by hand has no date. It gives way only to what was typed just now.
        if rule.last_seen < (other.last_seen or now - DAY):
            if theirs.overrules(stance):
                repository.set_status(store, rule.id, "replaced", other.id)
                return []
        elif stance.overrules(theirs) or (other.source == TYPED and stance.covers(theirs)):
            replaced.append(other)
    for other in replaced:
        repository.set_status(store, other.id, "replaced", rule.id)
    return replaced


def announcement(rule: Lesson, replaced: list[Lesson]) -> str:
    more = f" and {len(replaced) - 1} more" if len(replaced) > 1 else ""
    older = f' It replaces "{clip(replaced[0].text, _REPLACED_CHARS)}"{more}.' if replaced else ""
    undo = f"To undo: hotstove forget {rule.id}"
    return f'hotstove will tell later sessions in this project: "{rule.text}"{older} {undo}'


def _comparable(rule: Lesson, listed: list[Lesson]) -> list[Lesson]:
    """The user's own lessons on its subject, without those that hold only for some files or errors."""
    own = [each for each in listed if each.scope == "project" and not each.plugin]
    return [
        each
        for each in own
        if each.source in (TYPED, REMEMBERED)
        or (each.source == "manual" and not (each.trigger.match.paths or each.trigger.match.errors))
        if may_compare(rule.text, each.text)
    ]


def _was_forgotten(store: Store, pattern: Pattern, rule: Lesson) -> bool:
    gone, stance = repository.restorable(store), stance_of(rule.text)
    reworded = any(stance.repeats(stance_of(each.text)) for each in _comparable(rule, gone))
    return reworded or pattern.id in accepting.by_origin(gone) or any(each.id == rule.id for each in gone)


def _already_said(
    pattern: Pattern, rule: Lesson, listed: list[Lesson], stored: dict[str, Lesson]
) -> Lesson | None:
    """A lesson that says as much, or that a person made of this rule and has not turned around."""
    stance = stance_of(rule.text)
    for each in sorted(_comparable(rule, listed), key=lambda each: each.status != "active"):
        if each.text == rule.text or stance_of(each.text).covers(stance):
            return each
    made = accepting.by_origin(listed).get(pattern.id)
    is_edited = made and (made.id not in stored or made.text != stored[made.id].text)
    return made if made and is_edited and not stance.overrules(stance_of(made.text)) else None
