"""Why a lesson is believed, and why it would or would not be shown."""

from functools import partial
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import astuple

from hotstove.core import extensions, repository
from hotstove.core.hook_event import POST_TOOL, HookEvent
from hotstove.core.lesson import Lesson
from hotstove.core.recall import AHEAD, FAILURE, ranking
from hotstove.core.recall.compiler import compile_entry, events_of, hook_settings, is_allowed
from hotstove.core.recall.context import MatchContext
from hotstove.core.recall.matching import failing, in_scope
from hotstove.core.storage.store import Store
from hotstove.miner import effect
from hotstove.miner.effect import Counts, Delivery
from hotstove.miner.examples import Example, examples
from hotstove.miner.recall import RULES
from hotstove.reports.all_projects import of_each
from hotstove.reports.parts import ReportWithParts
from hotstove.reports.triggers import cues_in_words, when_shown

_EXAMPLES = 3
_DELIVERIES = 20
_UNMET = {
    "tools": "the call's tool is not {}",
    "commands": "no command begins with {}",
    "errors": "the call did not fail",
    "terms": "the text does not have {}",
    "paths": "no path matches {}",
}


class Explanation(ReportWithParts, kw_only=True):
    lesson: Lesson
    standing: str  # Its status unless that is active; or else proven, faded, or nothing.
    shown: list[str] = field(name="speaks")  # Its trigger, in words.
    examples: list[Example]
    counts: Counts
    deliveries: list[Delivery]  # The latest, oldest first.


class MatchResult(Struct):
    id: str
    lesson: str
    fires: bool
    reason: str


def _record(id: str, store: Store) -> tuple[list[Example], Counts, list[Delivery]]:
    return examples(store, id), effect.counts(store).get(id, Counts()), effect.deliveries(store, id)


def explain(store: Store, lesson: Lesson) -> Explanation:
    """For one of the machine's lessons, what happened in every project counts."""
    earned = "proven" if lesson.confidence == "proven" else "faded" if effect.is_faded(lesson) else ""
    if lesson.scope == "machine" and store.machine:
        records = of_each(partial(_record, lesson.id))[0]
    else:
        records = [_record(lesson.id, store)]
    found, counts, deliveries = zip(*records, ([], Counts(), []), strict=True)
    return Explanation(
        lesson=lesson,
        standing=earned if lesson.status == "active" else lesson.status,
        shown=when_shown(lesson),
        examples=sorted(chain(*found), key=lambda each: each.time)[-_EXAMPLES:],
        counts=Counts(*map(sum, zip(*map(astuple, counts), strict=True))),
        deliveries=sorted(chain(*deliveries), key=lambda each: each.time)[-_DELIVERIES:],
        parts=[each.on_why(store, lesson) for each in extensions.modules("on_why")],
    )


def match_results(store: Store, event: HookEvent, now: float) -> list[MatchResult]:
    """For every lesson, in a conversation that has been told nothing. Those that fire come first."""
    context, learn = MatchContext(event, store.project, RULES), store.config.learn
    listed = {lesson.id: lesson for lesson in repository.all_lessons(store, inactive=True)}
    reasons, due = {}, []
    for id, lesson in listed.items():
        entry = compile_entry(lesson)
        if not learn.enabled:
            reasons[id] = "learn.enabled is off"
        elif not is_allowed(lesson, store.config):
            reasons[id] = f"its source, {lesson.source}, is not in learn.sources"
        elif lesson.status != "active":
            reasons[id] = f"it is {lesson.status}: {lesson.reason[:1].lower()}{lesson.reason[1:].rstrip('.')}"
        elif event.name not in events_of(lesson):
            reasons[id] = f"it is shown only on {', '.join(lesson.trigger.on)}"
        elif why := FAILURE if _would_fail(lesson, context) else ranking.occasion(entry, context, now):
            due.append((entry, why))
            reasons[id] = f"it is due, but others outrank it (learn.maxInject is {learn.max_inject})"
        else:
            reasons[id] = _why_not(lesson, context)
    chosen = ranking.choose(due, context, [], hook_settings(store) | {"learn.holdout": 0}, now)
    firing = {entry["id"]: _why(listed[entry["id"]], why, context) for entry, why in chosen}
    silent = {id: reason for id, reason in reasons.items() if id not in firing}
    return [
        MatchResult(id, listed[id].text, id in firing, reason) for id, reason in (firing | silent).items()
    ]


def _why(lesson: Lesson, occasion: str, context: MatchContext) -> str:
    if occasion == AHEAD:
        cue = min(context.cues.intersection(lesson.trigger.precursors))
        return f"its mistake tends to come {cues_in_words([cue], lesson)[0]}"
    if occasion == FAILURE:
        return (
            "this is its failure"
            if context.failed
            else "this is its mistake, so it is shown as the call fails"
        )
    return "its trigger matches"


def _would_fail(lesson: Lesson, context: MatchContext) -> bool:
    """A command in the form that fails is taken to fail, unless another error was given."""
    return not context.failed and context.has_failing_form(lesson.trigger.attempts)


def _why_not(lesson: Lesson, context: MatchContext) -> str:
    entry, match = compile_entry(lesson), lesson.trigger.match
    if unmet := list(failing(entry["match"], context)):
        values = {name: " or ".join(getattr(match, name)) if name != "errors" else "" for name in unmet}
        return "; ".join(_UNMET[name].format(value) for name, value in values.items())
    if not in_scope(entry, context):
        return f"it is for work in {lesson.folder}/"
    if context.event.name == POST_TOOL and not context.failed:
        return "this is none of its precursors; --error shows whether it would answer a failure"
    return "this is neither its failure nor one of its precursors"
