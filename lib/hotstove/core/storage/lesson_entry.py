"""One lesson as Markdown: a heading with its id, then a bullet for each value."""

import re
from typing import Any

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.text import one_line
from hotstove.core.lesson import (
    Lesson,
    lesson_line,
    parse_events,
    parse_evidence,
    parse_scope,
    without_secrets_of,
)

_SINGLE = (
    "lesson",
    "failure",
    "errors",
    "budget",
    "confidence",
    "source",
    "score",
    "role",
    "profile",
    "authored-version",
    "last-validated-version",
    "upstream",
    "weight",
    "last-seen",
    "scope",
    "folder",
)
_MATCHES = ("term", "command", "path", "tool")
_REPEATED = ("on", *_MATCHES, "returns", "precursor", "attempt", "evidence", "tag")
_SPELLINGS = {
    spelling: name
    for name in (*_SINGLE, *_REPEATED)
    for spelling in (name, f"{name}s", f"match-{name}", f"match-{name}s")
}
_AS_RENDERED = {f"- {name}": name for name in (*_SINGLE, *_REPEATED)}
_BULLETS = ("- ", "* ", "+ ")
_SENTENCES = ("lesson", "failure")
_COMMENT_OR_FENCE = r"(?ms)^ {0,3}<!--(?:(?!<!--).)*?-->|^```[^`\n]*\n.*?^```"


class Typo(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line  # Counted from the entry's heading, which is 0.


def render(lesson: Lesson, notes: list[str]) -> str:
    trigger, match = lesson.trigger, lesson.trigger.match
    values: dict[str, Any] = {
        "lesson": lesson.text,
        "failure": lesson.failure,
        "scope": "" if lesson.scope == "project" else lesson.scope,
        "folder": lesson.folder,
        "on": ", ".join(trigger.on),
        "term": match.terms,
        "command": match.commands,
        "path": match.paths,
        "tool": match.tools,
        "errors": "true" if match.errors else "",
        "returns": trigger.returns,
        "precursor": trigger.precursors,
        "attempt": trigger.attempts,
        "budget": trigger.budget,
        "evidence": lesson.evidence,
        "confidence": lesson.confidence,
        "source": lesson.source,
        "score": str(lesson.score),
        "tag": lesson.tags,
        "role": lesson.role,
        "profile": lesson.profile,
        "authored-version": lesson.authored_version,
        "last-validated-version": lesson.last_validated_version,
        "upstream": lesson.upstream,
        "weight": lesson.weight,
        "last-seen": lesson.last_seen,
    }
    bullets = [
        f"- {name}: {_quoted(name, one_line(str(item)))}\n"
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
        if item
    ]
    return f"## {lesson.id}\n\n{''.join(bullets)}\n" + ("\n".join(notes) + "\n\n" if notes else "")


def parse(id: str, text: str, plugin: str = "") -> tuple[Lesson, list[str]]:
    """The lesson, and the lines of prose that its writer keeps beside it."""
    fields, notes = _fields(text)
    for required in ("lesson", "on"):
        if required not in fields:
            raise Typo(0, f"It has no `- {required}:` line.")
    try:
        return _lesson(id, fields, plugin), notes
    except HotstoveError as error:
        raise Typo(0, str(error)) from error
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at ")
        raise Typo(0, f"Its {where.strip('`').rpartition('.')[2]} is wrong: {problem}.") from error


def masked(text: str) -> str:
    """With comments and fenced code turned into `>`, so that nothing in them is a heading or a field."""
    if "<!--" not in text and "```" not in text:
        return text
    return re.sub(_COMMENT_OR_FENCE, lambda block: re.sub(".", ">", block[0]), text)


def _fields(text: str) -> tuple[dict[str, list[str]], list[str]]:
    fields: dict[str, list[str]] = {}
    notes: list[str] = []
    last = ""  # The field that the next line may continue.
    lines = zip(text.split("\n")[1:], masked(text).split("\n")[1:], strict=True)
    for number, (written, visible) in enumerate(lines, 1):
        line = " ".join(visible.split())
        wraps = last and (last in _SENTENCES or written[:1].isspace())
        name, value = _field(line) if line else (None, "")
        if name:
            if name in _SINGLE and name in fields:
                raise Typo(number, f"`{name}` is given twice.")
            fields.setdefault(last := name, []).append(value)
        elif line.startswith(_BULLETS):
            typed = line[2:].partition(":")[0]
            raise Typo(
                number, f"{typed[:40]!r} is no field. Fields are {', '.join(_SINGLE[:2] + _REPEATED)}, ..."
            )
        elif line and wraps and not line.startswith(("#", ">", "<!--")):
            fields[last][-1] = f"{fields[last][-1]} {line}".strip()
        else:
            last = ""
            notes += [written] if line or notes else []
    while notes and not notes[-1].strip():
        notes.pop()
    return {name: kept for name, values in fields.items() if (kept := list(filter(None, values)))}, notes


def _unquoted(value: str) -> str:
    """People put code in backticks."""
    return value[1:-1] if len(value) > 2 and value[0] == value[-1] == "`" else value


def _quoted(name: str, value: str) -> str:
    return f"`{value}`" if name in _MATCHES and _unquoted(value) != value else value


def _field(line: str) -> tuple[str | None, str]:
    typed, _, value = line.partition(": ")
    if typed in _AS_RENDERED:
        return _AS_RENDERED[typed], value
    # The name may be bold, or end in the full-width colon of a CJK keyboard.
    typed, *values = re.split("[:：]", line[2:] if line.startswith(_BULLETS) else line, maxsplit=1)
    name = _SPELLINGS.get(typed.strip("*_` ").lower().replace("_", "-").replace(" ", "-"))
    if not values:
        return None, ""
    return name, (values[0].removeprefix("**") if typed.count("**") == 1 else values[0]).strip()


def _lesson(id: str, fields: dict[str, list[str]], plugin: str) -> Lesson:
    single = {name.replace("-", "_"): fields[name][0] for name in _SINGLE if name in fields}
    errors = single.pop("errors", "false").lower()
    match = {f"{name}s": [_unquoted(value) for value in fields.get(name, [])] for name in _MATCHES}
    trigger = {
        "on": parse_events(fields["on"]),
        "match": {**match, "errors": {"yes": True, "no": False}.get(errors, errors)},
        "budget": single.pop("budget", 1),
        "returns": fields.get("returns", []),
        "precursors": fields.get("precursor", []),
        "attempts": fields.get("attempt", []),
    }
    scope, folder = parse_scope(single.get("scope", ""), _unquoted(single.get("folder", "")))
    record = {
        **single,
        "scope": scope,
        "folder": folder,
        "id": id,
        "lesson": lesson_line(single["lesson"]),
        "confidence": single.get("confidence", "tentative").lower(),
        "trigger": trigger,
        "evidence": [parse_evidence(value) for value in fields.get("evidence", [])],
        "tags": fields.get("tag", []),
        "plugin": plugin,
    }
    return without_secrets_of(single["lesson"], msgspec.convert(record, Lesson, strict=False))
