"""Why a lesson is believed, and why it would or would not speak."""

from msgspec import Struct

from hotstove.mining import ledger
from hotstove.mining.counts import Counts, counts
from hotstove.mining.records import FADED, Delivery
from hotstove.model.lesson import Lesson, from_sources
from hotstove.model.moment import POST_TOOL, Moment
from hotstove.recall import mined as cued
from hotstove.recall import ranking
from hotstove.recall.compiler import compile_entry
from hotstove.recall.facts import Facts
from hotstove.recall.matching import failing
from hotstove.store import Store, lessons, mined
from hotstove.store.config import flatten

_EXAMPLES = 3
_DELIVERIES = 20
_UNMET = {
    "tools": "the call's tool is not {}",
    "commands": "no command begins with {}",
    "errors": "the call did not fail",
    "terms": "the text does not have {}",
    "paths": "no path matches {}",
}


class Example(Struct):
    """Clipped excerpts: data to show, never markup."""

    session: str
    time: float
    failed: str
    corrected: str
    preview: str


class Elsewhere(Struct):
    machines: int
    delivered: int
    held: int
    ignored: int


class Account(Struct):
    lesson: Lesson
    standing: str  # proven, retired, faded, or nothing.
    speaks: list[str]  # Its trigger, in words.
    examples: list[Example]
    counts: Counts
    elsewhere: Elsewhere | None
    deliveries: list[Delivery]  # The latest, oldest first.


class Verdict(Struct):
    id: str
    lesson: str
    fires: bool
    reason: str


def account(store: Store, id: str) -> Account:
    (lesson,) = mined.up_to_date(store, [lessons.find(store, id)])
    findings = [case.finding for case in ledger.cases(store, lesson.id)][-_EXAMPLES:]
    team = store.history.rows(
        "SELECT machines, delivered, held, ignored FROM team_effect WHERE lesson = ?", lesson.id
    )
    return Account(
        lesson=lesson,
        standing=mined.standing(store, lesson.id) or (FADED if FADED in lesson.tags else ""),
        speaks=in_words(lesson),
        examples=[
            Example(each.session, each.time, each.failed, each.corrected, each.preview) for each in findings
        ],
        counts=counts(store).get(lesson.id, Counts()),
        elsewhere=Elsewhere(*team[0]) if team else None,
        deliveries=ledger.deliveries(store, lesson.id)[-_DELIVERIES:],
    )


def in_words(lesson: Lesson) -> list[str]:
    trigger = lesson.trigger
    if trigger.returns:
        opening = ["when a session opens, if it ranks high enough"] * ("session-start" in trigger.on)
        return [*opening, *map(_cue_in_words, trigger.precursors), "when its failure returns"]
    values = {name: getattr(trigger.match, name) for name in ("terms", "commands", "paths", "tools")}
    conditions = [f"{name}: {' or '.join(listed)}" for name, listed in values.items() if listed]
    conditions += ["the call failed"] * trigger.match.errors
    return [f"on {event}" + (f", if {'; '.join(conditions)}" if conditions else "") for event in trigger.on]


def _cue_in_words(cue: str) -> str:
    kind, _, name = cue.partition(":")
    return {
        "run": f"after `{name}`",
        "say": f'on a prompt with the word "{name}"',
        "cd": "after a `cd`" + (" to an absolute path" if name else " to a relative path"),
    }.get(kind, f"after a call to {kind} a {name} file")


def verdicts(store: Store, moment: Moment, now: float) -> list[Verdict]:
    """For every lesson, in a conversation that has been told nothing. Those that fire come first."""
    facts, learn = Facts(moment, store.project.root), store.config.learn
    listed = {
        lesson.id: lesson for lesson in mined.up_to_date(store, lessons.all_lessons(store, retired=True))
    }
    standings = mined.standings(store)
    reasons, due = {}, []
    for id, lesson in listed.items():
        entry = compile_entry(lesson)
        if not learn.enabled:
            reasons[id] = "learn.enabled is off"
        elif not from_sources(lesson, learn.sources):
            reasons[id] = f"its source, {lesson.source}, is not in learn.sources"
        elif standings.get(id) == "retired":
            reasons[id] = "it is retired: its failing form now succeeds"
        elif moment.event not in lesson.trigger.on:
            reasons[id] = f"it speaks only on {', '.join(lesson.trigger.on)}"
        elif why := ranking.occasion(entry, facts, now):
            due.append((entry, why))
            reasons[id] = f"it is due, but others outrank it (learn.maxInject is {learn.max_inject})"
        else:
            reasons[id] = _why_not(lesson, facts)
    chosen = ranking.choose(due, facts, [], flatten(store.config) | {"learn.holdout": 0}, now)
    firing = {entry["id"]: _why(listed[entry["id"]], why, facts) for entry, why in chosen}
    silent = {id: reason for id, reason in reasons.items() if id not in firing}
    return [Verdict(id, listed[id].lesson, id in firing, reason) for id, reason in (firing | silent).items()]


def _why(lesson: Lesson, occasion: str, facts: Facts) -> str:
    if occasion == ranking.AHEAD:
        cue = min(facts.cues.intersection(lesson.trigger.precursors))
        return f"its mistake tends to come {_cue_in_words(cue)}"
    return "this is its failure" if occasion == ranking.FAILURE else "its trigger matches"


def _why_not(lesson: Lesson, facts: Facts) -> str:
    entry, match = compile_entry(lesson), lesson.trigger.match
    if unmet := list(failing(entry["match"], facts)):
        values = {name: " or ".join(getattr(match, name)) if name != "errors" else "" for name in unmet}
        return "; ".join(_UNMET[name].format(value) for name, value in values.items())
    if facts.moment.event == POST_TOOL and not facts.failed and cued.attempts(entry, facts):
        return "this is its mistake, and it would speak once the call had failed"
    return "this is neither its failure nor one of its precursors"
