"""A person's standing instructions, and what they said when rejecting a call."""

from itertools import pairwise

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import clip, words
from hotstove.core.events import AnyEvent, Call, Prompt
from hotstove.core.finding import Finding
from hotstove.core.lesson import Evidence, Trigger
from hotstove.core.similarity import terms

NEEDS_REVIEW = True
# A prompt with none of these holds no rule, and spares Stop the compiling of patterns.
_CUE_WORDS = (
    "always|never|ever|don|dont|do not|shouldn|not allowed|use|uses|using|prefer|rather|stop|quit|avoid|no"
    "|nope|remember|in mind|future|going forward|moving forward|now on|here on|next time|rule|convention"
    "|in general|policy|every|each|whenever|any time|before|after|when you|when we|when writing|when adding"
    "|when editing|must|told you|not in|not with|better not|instead|this repo|this project|this codebase"
    "|only|we squash|we deploy|should not"
)
_CUES = frozenset(_CUE_WORDS.split("|"))


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    findings = []
    for event in events:
        if isinstance(event, Prompt) and event.human and _has_a_cue(event.text):
            from hotstove.features.corrections.instructions import instructions

            findings += [_finding(event, "Correction", *each) for each in instructions(event.text)]
        elif isinstance(event, Call) and event.status == "rejected" and event.feedback:
            findings += _from_feedback(event)
    return findings, None


def _has_a_cue(text: str) -> bool:
    said = words(text.lower())
    return not _CUES.isdisjoint([*said, *map(" ".join, pairwise(said))])


def _from_feedback(call: Call) -> list[Finding]:
    """What is said of a plan or a question is mostly about that task, so it is held to a prompt's test."""
    from hotstove.common.trigger_guess import command_shape
    from hotstove.features.corrections.instructions import instructions, objection

    found = instructions(call.feedback, correcting=call.kind != "other")
    if not found and call.kind != "other" and (text := objection(call.feedback)):
        shape = command_shape(call.command)
        found = [(f"Before {f'running `{shape}`' if shape else f'using {call.tool}'}: {text}", 0.5)]
    return [_finding(call, "Rejection", *each) for each in found]


def _finding(event: Prompt | Call, kind: str, text: str, score: float) -> Finding:
    line = clip(scrub(text), LINE_CHARS)
    # The order of terms stays, or "pnpm not npm" would be one pattern with "npm not pnpm".
    key = " ".join(term for word in line.split() for term in sorted(terms(word)))
    negated = line.lower().startswith(("never", "do not", "don"))
    return Finding(
        detector="correction",
        id=fnv1a(f"{event.id} {line}"),
        key=fnv1a(f"{negated} {key}"),
        type=kind,
        subject=event.tool if isinstance(event, Call) else "prompt",
        pattern=line,
        lesson=line,
        trigger=Trigger(on=["session-start"]),  # Once the call has been made, it is too late to say it.
        evidence=[Evidence("session", event.session)],
        score=score,
        session=event.session,
        time=event.time,
    )
