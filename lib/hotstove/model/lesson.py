"""A lesson: one line of advice, when to say it, and why it is believed."""

import re
from typing import Annotated, Literal, cast, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import EVIDENCE_PER_LESSON, LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import fold, in_word, one_line

On = Literal["session-start", "prompt-submit", "post-tool"]
Confidence = Literal["tentative", "established", "proven"]
EvidenceKind = Literal["bead", "pr", "session", "command", "text"]
EVENTS: tuple[On, ...] = get_args(On)
CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
EVIDENCE_KINDS: tuple[EvidenceKind, ...] = get_args(EvidenceKind)
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
MINED = "learn:cli"  # The one source that becomes a lesson with no person's say.


class Evidence(Struct, frozen=True):
    kind: EvidenceKind
    ref: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.ref}"


class Match(Struct, kw_only=True):
    """Categories are ANDed; the values within one are ORed."""

    terms: list[str] = []
    commands: list[str] = []
    paths: list[str] = []
    tools: list[str] = []
    errors: bool = False


class Trigger(Struct, kw_only=True):
    on: list[On]
    match: Match = field(default_factory=Match)
    budget: Annotated[int, Meta(ge=1)] = 1
    # A mined lesson has cues (see recall.mined) in place of `match`.
    returns: list[str] = []  # Its failure is happening again.
    precursors: list[str] = []  # Its mistake usually comes next.
    # Marks of a command that is about to make its mistake; a leading ! is one that it lacks.
    attempts: list[str] = []


class Lesson(Struct, kw_only=True):
    id: str
    lesson: str
    failure: str = ""
    trigger: Trigger
    evidence: list[Evidence] = []
    confidence: Confidence = "tentative"
    source: str = "manual"
    score: float = 0.5
    tags: list[str] = []
    role: str = ""
    profile: str = ""
    authored_version: str = ""
    last_validated_version: str = ""
    upstream: str | None = None
    plugin: str = ""  # Whose file holds it; empty for the project's own lessons.
    # Mined lessons only: how much an opening slot was worth when the mistake last came up.
    weight: float = 0.0
    last_seen: float = 0.0


def lesson_id(text: str) -> str:
    """Readable, and the same for the same wording on every machine."""
    kept = "".join(char if char.isalnum() or in_word(char) else " " for char in fold(text))
    readable = "-".join(kept.split()[:5])[:32].strip("-") or "lesson"
    # Forty bits, since many lessons may begin with the same words.
    digest = int(fnv1a(wording(text)), 16)
    digest ^= digest >> 24
    return f"{readable}-{''.join(_ID_LETTERS[digest >> shift & 31] for shift in range(0, 40, 5))}"


def wording(text: str) -> str:
    """What two lessons must share to be the same lesson."""
    return fold(one_line(text)).rstrip(".。 ")


def lesson_line(text: str) -> str:
    line = one_line(scrub(text))
    if not line:
        raise UsageError("The lesson is empty.", "Give one line of advice.")
    if len(line) > LINE_CHARS:
        raise UsageError(
            f"The lesson has {len(line)} characters, and the limit is {LINE_CHARS}.",
            "Shorten it, or split it into two lessons.",
        )
    return line


def parse_events(values: list[str] | tuple[str, ...]) -> list[On]:
    """Comma lists work and repeats collapse."""
    names = [name.strip().lower() for value in values for name in value.split(",") if name.strip()]
    unknown = [name for name in names if name not in EVENTS]
    if unknown or not names:
        cause = f"There is no event {unknown[0]!r}." if unknown else "No event is given."
        raise UsageError(cause, f"Use one or more of {', '.join(EVENTS)}.")
    return cast("list[On]", list(dict.fromkeys(names)))


def parse_evidence(value: str) -> Evidence:
    kind, _, ref = (part.strip() for part in value.partition(":"))
    if kind.lower() not in EVIDENCE_KINDS or not ref:
        raise UsageError(
            f"The evidence {value!r} is not KIND:REF.",
            f"KIND is one of {', '.join(EVIDENCE_KINDS)}; for example pr:42.",
        )
    return Evidence(cast(EvidenceKind, kind.lower()), one_line(ref))


def parse_upstream(value: str) -> str | None:
    if value.strip() and not re.fullmatch(r"\w[\w.-]*/[\w.-]+#[1-9]\d*", value.strip(), re.ASCII):
        raise UsageError(f"The upstream link {value!r} is not OWNER/REPO#N.", "Give one like acme/tool#12.")
    return value.strip() or None


def with_evidence(lesson: Lesson, more: list[Evidence]) -> Lesson:
    """A second session, pull request or task establishes a tentative lesson."""
    evidence = list(dict.fromkeys([*lesson.evidence, *more]))[:EVIDENCE_PER_LESSON]
    independent = sum(item.kind in ("session", "pr", "bead") for item in evidence)
    earned = lesson.confidence == "tentative" and independent > 1
    return replace(lesson, evidence=evidence, confidence="established" if earned else lesson.confidence)


def from_sources(lesson: Lesson, sources: list[str]) -> bool:
    """No sources allows all, and `capture` allows `capture:drill` and its siblings."""
    names = {source.lower() for source in sources}
    return not names or not names.isdisjoint((lesson.source.lower(), lesson.source.lower().partition(":")[0]))
