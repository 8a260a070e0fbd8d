"""A person's standing instructions, in a prompt or in what they said when rejecting a call."""

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import clip
from hotstove.core.events import AnyEvent, Call, Prompt
from hotstove.core.finding import Finding
from hotstove.core.lesson import Evidence, Trigger
from hotstove.core.similarity import terms
from hotstove.features.corrections.language import cued

NAME = "correction"
NEEDS_REVIEW = True


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    findings = []
    for event in events:
        if isinstance(event, Prompt) and event.human:
            findings += _found(event, event.text)
        elif isinstance(event, Call) and event.status == "rejected" and event.feedback:
            findings += _found(event, event.feedback)
    return findings, None


def _found(event: Prompt | Call, text: str) -> list[Finding]:
    """A text without a cue holds no rule, and spares Stop the compiling of patterns."""
    if not cued(text):
        return []
    from hotstove.features.corrections.instructions import instructions

    # What is said of a plan or a question is mostly about that task, so it is held to a prompt's test.
    found = instructions(text, correcting=isinstance(event, Call) and event.kind != "other")
    return [
        _finding(event, each.text, each.score, {"general": each.general, "marked": each.marked})
        for each in found
    ]


def _finding(event: Prompt | Call, text: str, score: float, detail: dict[str, bool]) -> Finding:
    line = clip(scrub(text), LINE_CHARS)
    # The order of terms stays, or "pnpm not npm" would be one pattern with "npm not pnpm".
    key = " ".join(term for word in line.split() for term in sorted(terms(word)))
    negated = line.lower().startswith(("never", "do not", "don"))
    return Finding(
        detector=NAME,
        id=fnv1a(f"{event.id} {line}"),
        key=fnv1a(f"{negated} {key}"),
        type="Rejection" if isinstance(event, Call) else "Correction",
        subject=event.tool if isinstance(event, Call) else "prompt",
        pattern=line,
        lesson=line,
        trigger=Trigger(on=["session-start"]),  # Once the call has been made, it is too late to say it.
        evidence=[Evidence("session", event.session)],
        score=score,
        session=event.session,
        time=event.time,
        detail=detail | {"by_hand": isinstance(event, Call) or event.by_hand},
    )
