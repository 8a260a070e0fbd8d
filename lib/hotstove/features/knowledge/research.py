"""Research notes: findings from outside the repository, with their sources and a date to doubt them by."""

import re
from datetime import UTC, date, datetime, timedelta

import msgspec
from msgspec import Struct

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.limits import KB
from hotstove.base.redact import scrub
from hotstove.base.text import clip, encodable, one_line
from hotstove.common import front_matter, names
from hotstove.core.similarity import indexed_text
from hotstove.core.storage.store import Store

NOTE_BYTES = 50 * KB
KEPT = 1000
KIND = "research-finding"
CONFIDENCES = ("confirmed", "inferred", "weak")
SECTIONS = ("FINDINGS", "INFERENCES", "GAPS", "RECOMMENDATION")
TEMPLATE = """\
---
kind: research-finding
topic: What was looked into
confidence: inferred  # confirmed (needs a source), inferred or weak
sources:
  - https://example.com/page
---
## FINDINGS
What the sources say.
## INFERENCES
What follows from that.
## GAPS
What is still unknown.
## RECOMMENDATION
What to do.
"""
_LIFETIME = timedelta(days=90)
_BRIEF_CHARS = 300
# As `## FINDINGS`, `## 1. Findings`, or `**FINDINGS:** text`.
_HEADING = re.compile(
    r"^[#*\d.) \t]*+(FINDING|INFERENCE|GAP|RECOMMENDATION)S?[#* \t]*+(?::\**|$)", re.I | re.M | re.A
)
_REMEDY = "`hotstove knowledge template` prints a note to start from."


class Note(Struct, kw_only=True, rename="camel"):
    slug: str
    source: str = "research"
    kind: str = KIND
    topic: str
    confidence: str
    sources: list[str]
    accessed_at: date
    expires_at: date
    profile: str
    body: str
    expired: bool = False  # As of when it was read.

    @property
    def text(self) -> str:
        """All that it can be found by. The headings are the same in every note."""
        return "\n".join([self.topic, self.slug, _HEADING.sub("", self.body), *self.sources])

    @property
    def brief(self) -> str:
        """Its topic, and what it comes to."""
        sections = _sections(self.body)
        advice = one_line(sections.get("RECOMMENDATION", "")) or one_line(sections.get("FINDINGS", ""))
        return f"{self.topic}: {clip(advice, _BRIEF_CHARS)}" if advice else self.topic


def add(
    store: Store, slug: str, text: str, now: float, source: str = "research", replace: bool = False
) -> Note:
    """Adding the same note again changes nothing. Another one under its slug needs `replace`."""
    if source.strip().lower() != "research":
        raise UsageError(f"There is no source {source!r}.", "Use `research`.")
    note = parse(names.checked(slug, "slug"), text, now, store.profile)
    with store.history.transaction():
        old = _select(store, now, "slug = ?", note.slug)
        if old and not replace and old[0] != note:
            raise HotstoveError(
                f"Another note has the slug {note.slug}.",
                "Choose another, or use `hotstove knowledge add --replace`.",
            )
        if not old and store.history.value("SELECT count(*) FROM research") >= KEPT:
            raise HotstoveError(
                f"There are {KEPT:,} notes, which is the limit.", "Use `hotstove knowledge remove`."
            )
        _delete(store, note.slug)
        insert = "INSERT INTO research (slug, profile, note) VALUES (?, ?, ?)"
        store.history.write(insert, note.slug, note.profile, note)
        number = store.history.value("SELECT last_insert_rowid()")
        store.history.write(
            "INSERT INTO research_index (rowid, terms) VALUES (?, ?)", number, indexed_text(note.text)
        )
    return note


def index_new_notes(store: Store) -> None:
    sql = "SELECT number, note FROM research WHERE number NOT IN (SELECT rowid FROM research_index)"
    notes = [(number, msgspec.json.decode(note, type=Note)) for number, note in store.history.rows(sql)]
    rows = [(number, indexed_text(note.text)) for number, note in notes]
    store.history.write_many("INSERT INTO research_index (rowid, terms) VALUES (?, ?)", rows)


def remove(store: Store, slug: str, now: float) -> Note:
    note = find(store, slug, now)
    with store.history.transaction():
        _delete(store, note.slug)
    return note


def notes(store: Store, now: float, profile: str | None = None) -> list[Note]:
    """Newest first."""
    return _select(store, now, "?1 IS NULL OR profile = ?1 ORDER BY number DESC", profile)


def find(store: Store, slug: str, now: float) -> Note:
    for note in _select(store, now, "slug = ?", names.normal(slug)):
        return note
    raise HotstoveError(f"There is no research note {slug!r}.", "`hotstove knowledge list` shows every slug.")


def matching(store: Store, query: str, profile: str | None, now: float, limit: int) -> list[Note]:
    """`query` is in FTS5's syntax."""
    best = """SELECT number FROM research_index(?1) found JOIN research ON number = found.rowid
        WHERE ?2 IS NULL OR profile = ?2 ORDER BY rank LIMIT ?3"""
    return _select(store, now, f"number IN ({best})", query, profile, limit)


def parse(slug: str, text: str, now: float, profile: str) -> Note:
    """Every fault is named at once."""
    if len(text) > NOTE_BYTES or len(encodable(text).encode()) > NOTE_BYTES:
        raise HotstoveError(f"The note passes the limit of {NOTE_BYTES // KB} KB.", "Shorten or split it.")
    fields, body = _front_matter(text)
    field = {key: " ".join(values) for key, values in fields.items()}
    confidence, sources = field.get("confidence", "").lower(), fields.get("sources", [])
    present = _sections(body)
    checks = {
        f"`kind` must be {KIND}": field.get("kind", "").lower() == KIND,
        "`topic` is missing": field.get("topic"),
        f"`confidence` must be one of {', '.join(CONFIDENCES)}": confidence in CONFIDENCES,
        "a confirmed note needs an entry in `sources`": confidence != "confirmed" or sources,
        **{f"the section {name} is missing": name in present for name in SECTIONS},
    }
    problems = [problem for problem, passed in checks.items() if not passed]
    accessed = _date(field, "accessedAt", problems) or _today(now)
    expires = _date(field, "expiresAt", problems) or min(accessed, date.max - _LIFETIME) + _LIFETIME
    if expires < accessed and field.get("accessedat"):
        problems.append("`expiresAt` is before `accessedAt`")
    if problems:
        raise HotstoveError(f"The note is not valid: {'; '.join(problems)}.", _REMEDY)
    return Note(
        slug=slug,
        topic=field["topic"],
        confidence=confidence,
        sources=sources,
        accessed_at=accessed,
        expires_at=expires,
        profile=names.checked(field["profile"], "profile's name") if field.get("profile") else profile,
        body=body,
        expired=expires < _today(now),
    )


def _front_matter(text: str) -> tuple[dict[str, list[str]], str]:
    """Keys lose their case, hyphens and underscores, and each value becomes a list of lines."""
    given, body = front_matter.split("\n".join(encodable(text).splitlines()), "The note")
    fields = {}
    for name, value in given.items():
        lines = (one_line(scrub(_as_text(each))) for each in (value if isinstance(value, list) else [value]))
        fields[re.sub("[-_]", "", name.lower())] = [line for line in lines if line not in ("", "null", "~")]
    return fields, scrub(body)


def _as_text(value: object) -> str:
    """A source may be written as `url: ...` with `title: ...`."""
    if isinstance(value, dict):
        return " ".join(f"{key}: {item}" for key, item in value.items() if isinstance(item, str))
    return value if isinstance(value, str) else ""


def _select(store: Store, now: float, condition: str, *parameters: object) -> list[Note]:
    found = store.history.records(Note, f"SELECT note FROM research WHERE {condition}", *parameters)
    return [msgspec.structs.replace(note, expired=note.expires_at < _today(now)) for note in found]


def _delete(store: Store, slug: str) -> None:
    for (number,) in store.history.rows("SELECT number FROM research WHERE slug = ?", slug):
        store.history.write("DELETE FROM research WHERE number = ?", number)
        store.history.write("DELETE FROM research_index WHERE rowid = ?", number)


def _today(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()


def _date(field: dict[str, str], name: str, problems: list[str]) -> date | None:
    if value := field.get(name.lower()):
        try:
            return datetime.fromisoformat(value.upper()).date()
        except ValueError:
            problems.append(f"`{name}` is {clip(value, 40)!r}, not a date like 2026-03-31")
    return None


def _sections(body: str) -> dict[str, str]:
    """The prose under each heading."""
    _, *parts = _HEADING.split(re.sub(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)", "", body))
    found: dict[str, str] = {}
    for stem, text in zip(parts[::2], parts[1::2], strict=True):
        name = next(name for name in SECTIONS if name.startswith(stem.upper()))
        found[name] = found.get(name, "") + text
    return found
