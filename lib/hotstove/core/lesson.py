"""A lesson: one line of advice, when to say it, and why it is believed."""

import posixpath
import re
from typing import Annotated, Any, Literal, cast, get_args

from msgspec import Meta, Struct, convert, field, to_builtins
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import EVIDENCE_PER_LESSON, LINE_CHARS
from hotstove.base.redact import MASK, scrub, secrets_in
from hotstove.base.redact_records import cleaned
from hotstove.base.text import fold, in_word, one_line
from hotstove.core.similarity import wording

On = Literal["session-start", "prompt-submit", "post-tool"]
Confidence = Literal["tentative", "established", "proven"]
EvidenceKind = Literal["bead", "pr", "session", "command", "text"]
EVENTS: tuple[On, ...] = get_args(On)
CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
EVIDENCE_KINDS: tuple[EvidenceKind, ...] = get_args(EvidenceKind)
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
Scope = Literal["project", "folder", "machine"]
# Only an active lesson is shown to the agent. Where several of the others hold, the first one counts.
Status = Literal["forgotten", "retired", "risky", "unconfirmed", "cured", "active"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
STATUSES: tuple[Status, ...] = get_args(Status)

# Values of `Lesson.source` that the code tells apart.
MINED = "learn:cli"
IMPORTED = "import"
REMEMBERED = "remember"
TYPED = "learn:correction"  # A rule that a person gave in a session.
ALWAYS = "always-shown"  # The tag of a lesson that opens every session, outside learn.maxInject.
# These begin the tags that name a command which follows a lesson, and one which goes against it.
PREFERS, AVOIDS = "prefers:", "avoids:"
FOR_THIS_PROJECT = "for-this-project"  # The tag of a mined lesson that a person gave the scope `project`.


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
    # A mined lesson has cues (see miner/recall.py) in place of `match`.
    returns: list[str] = []  # Its failure is happening again.
    precursors: list[str] = []  # Its mistake usually comes next.
    # Its failing form: the marks (see miner/calls/forms.py) of a command that makes its mistake. A leading !
    # is a mark that the command lacks. When a command of this form passes, the lesson retires.
    attempts: list[str] = []


class Lesson(Struct, kw_only=True):
    id: str
    text: str = field(name="lesson")
    failure: str = ""
    trigger: Trigger
    evidence: list[Evidence] = []
    confidence: Confidence = "tentative"
    source: str = "manual"  # Its origin.
    score: float = 0.5
    tags: list[str] = []
    role: str = ""
    profile: str = ""
    authored_version: str = ""
    last_validated_version: str = ""
    upstream: str | None = None
    plugin: str = ""  # Whose file holds it; empty for the project's own lessons.
    # Mined lessons only: the model requests per session that a warning is expected to save.
    weight: float = 0.0
    last_seen: float = 0.0
    scope: Scope = "project"
    folder: str = ""  # With the scope `folder`: its path from the top of the project.
    # The repository works these two out. They are never stored with the lesson.
    status: Status = "active"
    reason: str = ""  # A sentence: why it is not active, or why it is proven.


def as_stored(lesson: Lesson) -> dict[str, Any]:
    """For storing and hashing. An unused scope is left out, so that hashes from before scopes still hold."""
    left_out = ("status", "reason", *(("scope", "folder") if lesson.scope == "project" else ()))
    return {name: value for name, value in to_builtins(lesson).items() if name not in left_out}


def lesson_id(text: str) -> str:
    """Readable, and the same for the same wording on every machine."""
    kept = "".join(char if char.isalnum() or in_word(char) else " " for char in fold(text))
    readable = "-".join(kept.split()[:5])[:32].strip("-") or "lesson"
    # Forty bits, since many lessons may begin with the same words.
    digest = int(fnv1a(wording(text)), 16)
    digest ^= digest >> 24
    return f"{readable}-{''.join(_ID_LETTERS[digest >> shift & 31] for shift in range(0, 40, 5))}"


def advice_key(lesson: Lesson) -> str:
    """What two lessons share if they are the same. The same words for two folders are two lessons."""
    return wording(lesson.text) + (f" {lesson.folder}" if lesson.folder and lesson.source != MINED else "")


def with_folder(lesson: Lesson) -> str:
    """Its text, led by its folder unless it names that already or there is no room."""
    led = f"In `{lesson.folder}/`: {lesson.text}"
    is_named = not lesson.folder or re.search(
        rf"`{re.escape(lesson.folder)}[`/]|\b{re.escape(lesson.folder)}/", lesson.text
    )
    return lesson.text if is_named or len(led) > LINE_CHARS else led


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


def without_secrets_of(text: str, lesson: Lesson) -> Lesson:
    """`text` is as it was typed. Its trigger or evidence may repeat what the gate took out of that."""
    if MASK not in lesson.text or not (secrets := secrets_in(text)):
        return lesson
    return convert(cleaned(to_builtins(lesson), secrets) | {"id": lesson.id}, Lesson)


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


def with_support(lesson: Lesson, other: Lesson) -> Lesson:
    """One lesson that was given twice: it keeps its text and trigger, and gains what the other knows."""
    confidence = max(lesson.confidence, other.confidence, key=CONFIDENCES.index)
    return replace(
        with_evidence(replace(lesson, confidence=confidence), other.evidence),
        failure=lesson.failure or other.failure,
        tags=list(dict.fromkeys(lesson.tags + other.tags)),
        upstream=lesson.upstream or other.upstream,
    )


def parse_scope(scope: str, folder: str) -> tuple[Scope, str]:
    """A folder implies the scope `folder`."""
    scope = scope.strip().lower() or ("folder" if folder else "project")
    path = posixpath.normpath(folder.strip().replace("\\", "/")) if folder else ""
    if scope not in SCOPES:
        raise UsageError(f"There is no scope {scope!r}.", f"Use one of {', '.join(SCOPES)}.")
    if (scope == "folder") != bool(path):
        raise UsageError("A folder and the scope `folder` go together.", "Give both, or neither.")
    if path and (path.partition("/")[0] in ("", ".", "..", "~") or path[1:2] == ":"):
        raise UsageError(f"{folder!r} is not a folder inside the project.", "Give its path from the top.")
    return scope, path


def from_sources(lesson: Lesson, sources: list[str]) -> bool:
    """No sources allows all, and `capture` allows `capture:drill` and its siblings."""
    names = {source.lower() for source in sources}
    return not names or not names.isdisjoint((lesson.source.lower(), lesson.source.lower().partition(":")[0]))
