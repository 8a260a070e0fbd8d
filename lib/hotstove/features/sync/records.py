"""What machines tell each other, and the checks on what arrives."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import EVIDENCE_PER_LESSON, KB
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core.lesson import MINED, Evidence, Lesson
from hotstove.core.storage.lesson_file import LessonFile
from hotstove.features.memory.observation import Observation

Kind = Literal["lesson", "evidence", "observation"]
BODY_BYTES = 32 * KB
# The text of an observation that travels beside what it says.
LABELS = ("commit", "target", "branch", "session", "superseded_by", "superseded_reason")
_NAME_CHARS = 100
_TEXT_CHARS = 1000
_FILES = 50
_Count = Annotated[int, Meta(ge=0, le=10**12)]


class Stamp(NamedTuple):
    """The greatest is a lesson's current version: forgetting beats an edit, and a person beats mining."""

    life: int = 0
    written: bool = False
    edition: int = 0
    machine: str = ""


class Version(Struct):
    """A lesson as one machine last changed it."""

    life: _Count  # Forgetting makes it odd, and restoring even again.
    written: bool  # By a person, and so kept in lessons.md.
    edition: _Count
    lesson: Lesson | None  # None once forgotten.


class Support(Struct):
    """What one machine has seen of a lesson."""

    evidence: Annotated[list[Evidence], Meta(max_length=EVIDENCE_PER_LESSON)] = []
    established: bool = False
    weight: Annotated[float, Meta(ge=0, le=1e6)] = 0.0
    last_seen: Annotated[float, Meta(ge=0)] = 0.0
    delivered: _Count = 0
    held: _Count = 0
    ignored: _Count = 0


class SyncRecord(Struct):
    kind: Kind
    key: str
    machine: str
    body: Version | Support | Observation

    @property
    def text(self) -> str:
        """What it can be found by."""
        if isinstance(self.body, Observation):
            return self.body.text if self.body.state == "active" else ""
        lesson = self.body.lesson if isinstance(self.body, Version) else None
        return " ".join([lesson.text, lesson.failure, *lesson.tags]) if lesson else ""


def stamp(machine: str, version: Version) -> Stamp:
    return Stamp(version.life, version.written, version.edition, machine)


def advice(lesson: Lesson, id: str) -> Lesson:
    """Without what each machine has its own of."""
    local = {"weight": 0.0, "last_seen": 0.0, "profile": "", "plugin": "", "status": "active", "reason": ""}
    return replace(lesson, id=id, evidence=[], confidence="tentative", **local)


def fits(body: object) -> bool:
    return len(msgspec.json.encode(body)) <= BODY_BYTES


def received(kind: Kind, key: str, machine: str, body: str, now: float) -> SyncRecord | None:
    """A record that is fit to store, or None. Anyone who can reach the server may have written it."""
    if not (_is_name(key) and _is_name(machine)):
        return None
    try:
        if kind == "lesson":
            return SyncRecord(kind, key, machine, _version(key, msgspec.json.decode(body, type=Version)))
        if kind == "evidence":
            return SyncRecord(kind, key, machine, _support(msgspec.json.decode(body, type=Support), now))
        return SyncRecord(
            kind, key, machine, _observation(key, msgspec.json.decode(body, type=Observation), now)
        )
    except (ValueError, RecursionError, HotstoveError):
        return None


def _is_name(name: str) -> bool:
    """It has to survive as a heading of lessons.md."""
    return 0 < len(name) <= _NAME_CHARS and one_line(scrub(name)).strip("#` ") == name


def _version(key: str, version: Version) -> Version:
    lesson = version.lesson
    if (lesson is None) != (version.life % 2 == 1):
        raise ValueError("Only a forgotten version has no lesson.")
    if lesson is None:
        return version
    if not version.written and lesson.source != MINED:
        raise ValueError("No hotstove writes such a lesson.")
    file = LessonFile("", "", [])
    # The checks and the gate that a lesson typed here would pass.
    file.put(replace(advice(lesson, key), score=min(max(lesson.score, 0.0), 1.0)))
    return replace(version, lesson=file.lessons[0])


def _support(support: Support, now: float) -> Support:
    evidence = [Evidence(item.kind, ref) for item in support.evidence if (ref := one_line(scrub(item.ref)))]
    return replace(support, evidence=evidence, last_seen=min(support.last_seen, now))


def _observation(key: str, seen: Observation, now: float) -> Observation:
    if not (0 <= seen.salience <= 1 and seen.time >= 0 and seen.started >= 0):
        raise ValueError("No hotstove writes such an observation.")
    return replace(
        portable(seen),
        id=key,
        time=min(seen.time, now),
        started=min(seen.started, now),
        files=[_line(path) for path in seen.files[:_FILES]],
        changed=[_line(path) for path in seen.changed[:_FILES]],
        tool_counts={_line(tool): count for tool, count in seen.tool_counts.items()},
        **{name: _line(getattr(seen, name)) for name in ("summary", "conclusion", *LABELS)},
    )


def portable(seen: Observation) -> Observation:
    """Without what means something on one machine only."""
    return replace(
        seen,
        cwd="",
        last_turn="",
        profile="",
        origin="",
        files=seen.files[:_FILES],
        changed=seen.changed[:_FILES],
    )


def _line(text: str) -> str:
    return text and clip(one_line(scrub(text)), _TEXT_CHARS)
