"""Why a lesson is believed, and why it would or would not speak."""

from typing import Any

from msgspec import Struct

from hotstove.mining import budget, ledger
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
        return [*opening, *_cues_in_words(trigger.precursors), "when its failure returns"]
    values = {name: getattr(trigger.match, name) for name in ("terms", "commands", "paths", "tools")}
    conditions = [f"{name}: {' or '.join(listed)}" for name, listed in values.items() if listed]
    conditions += ["the call failed"] * trigger.match.errors
    return [f"on {event}" + (f", if {'; '.join(conditions)}" if conditions else "") for event in trigger.on]


def _cues_in_words(cues: list[str]) -> list[str]:
    """Commands share one phrase, and so do words. A tool stands for its subcommands."""
    joints = {"run": "` or `", "say": '" or "'}
    names: dict[str, list[str]] = {}
    for cue in cues:
        if not any(cue.startswith(other + " ") for other in cues):
            kind, _, name = cue.partition(":")
            names.setdefault(kind if kind in joints else cue, []).append(name)
    return [
        _cue_in_words(f"{kind}:{joints[kind].join(listed)}" if kind in joints else kind)
        for kind, listed in names.items()
    ]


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
        elif why := ranking.FAILURE if _attempts(entry, facts) else ranking.occasion(entry, facts, now):
            due.append((entry, why))
            reasons[id] = f"it is due, but others outrank it (learn.maxInject is {learn.max_inject})"
        else:
            reasons[id] = _why_not(lesson, facts)
    settings = flatten(store.config) | {"learn.holdout": 0, ranking.THRIFT: budget.thrift(store)}
    chosen = ranking.choose(due, facts, [], settings, now)
    firing = {entry["id"]: _why(listed[entry["id"]], why, facts) for entry, why in chosen}
    silent = {id: reason for id, reason in reasons.items() if id not in firing}
    return [Verdict(id, listed[id].lesson, id in firing, reason) for id, reason in (firing | silent).items()]


def _why(lesson: Lesson, occasion: str, facts: Facts) -> str:
    if occasion == ranking.AHEAD:
        cue = min(facts.cues.intersection(lesson.trigger.precursors))
        return f"its mistake tends to come {_cue_in_words(cue)}"
    if occasion == ranking.FAILURE:
        return (
            "this is its failure" if facts.failed else "this is its mistake, so it speaks as the call fails"
        )
    return "its trigger matches"


def _attempts(entry: dict[str, Any], facts: Facts) -> bool:
    """A command in the form that fails is taken to fail, unless another error was given."""
    return facts.moment.event == POST_TOOL and not facts.failed and cued.attempts(entry, facts)


def _why_not(lesson: Lesson, facts: Facts) -> str:
    entry, match = compile_entry(lesson), lesson.trigger.match
    if unmet := list(failing(entry["match"], facts)):
        values = {name: " or ".join(getattr(match, name)) if name != "errors" else "" for name in unmet}
        return "; ".join(_UNMET[name].format(value) for name, value in values.items())
    if facts.moment.event == POST_TOOL and not facts.failed:
        return "this is none of its precursors; --error shows whether it would answer a failure"
    return "this is neither its failure nor one of its precursors"
