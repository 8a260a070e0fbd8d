"""Learnings that an agent publishes, since no rule can observe them."""

import json
import re
from typing import Any

from hotstove.base.errors import UsageError
from hotstove.base.redact import scrub_all
from hotstove.base.text import fold, one_line, words
from hotstove.core.storage.store import Store
from hotstove.features.friction import tables
from hotstove.features.friction.entries import HEADINGS, ReportEntry, canonical
from hotstove.features.friction.tables import add_entry

# The first field of each says what it is about.
FIELDS = {
    "recurring_failure_shape": ("shape", "instances"),
    "doc_gap": ("convention", "evidence_paths", "suggestion"),
    "adr_drift": ("decision_area", "observed_pattern", "candidate_adr_title"),
    "scope_mistake": ("branches", "shared_files", "suggestion"),
    "tooling_friction": ("friction", "occurrences", "suggestion"),
}
_TITLE_CHARS = 300
_BODY_CHARS = 4000
_ALIKE = 0.75
_PHRASE_WORDS = 3
_COMPARED = 200


def learn(store: Store, entry: ReportEntry, now: float) -> bool:
    """False if the session already has one much like it."""
    spelled = "_".join(words(fold(entry.category)))
    entry.category = spelled if spelled in HEADINGS else one_line(entry.category)
    _check(entry)
    earlier = tables.entries_like(store, entry, now - 12 * 3600, _COMPARED)
    key_words = _key_words(entry)
    if any(_alike(key_words, _key_words(each)) for each in earlier):
        return False
    entry.detail = _detail(entry)
    add_entry(store, entry, now)
    return True


def _check(entry: ReportEntry) -> None:
    category, body = entry.category, entry.body
    if not re.fullmatch(r"[\w .-]{1,64}", category):
        raise UsageError(
            f"{category[:70]!r} is not a category.", f"Use one of {', '.join(FIELDS)}, or a short name."
        )
    if not 0 < len(one_line(entry.title)) <= _TITLE_CHARS:
        raise UsageError(f"A title has 1 to {_TITLE_CHARS} characters.", "Say it in one sentence.")
    if len(canonical(body)) > _BODY_CHARS:
        raise UsageError(f"The body passes the limit of {_BODY_CHARS:,} characters.", "Shorten it.")
    if category in FIELDS and not body.get(FIELDS[category][0]):
        raise UsageError(
            f"The body has no {FIELDS[category][0]!r}.", f"{category} takes {', '.join(FIELDS[category])}."
        )
    if category == "recurring_failure_shape":
        instances = body.get("instances")
        _at_least(3, _size(instances), "instances", "List each as an object with a branch_id.")
        named = [_branch(each) for each in instances] if isinstance(instances, list) else []
        branches = {*named, *_names(body.get("branches"))} - {""}
        _at_least(2, len(branches), "branches", "Give each instance its branch_id.")
    elif category == "scope_mistake":
        _at_least(2, len(_names(body["branches"])), "branches", "List them in `branches`.")
    elif category == "tooling_friction":
        _at_least(2, _size(body.get("occurrences")), "occurrences", "Give their number in `occurrences`.")


def _at_least(needed: int, found: int, what: str, remedy: str) -> None:
    if found < needed:
        cause = f"This category needs {needed} or more {what}, and the body shows {found}."
        raise UsageError(cause, f"{remedy} If there are no more, do not publish it yet.")


def _size(value: object) -> int:
    return len(value) if isinstance(value, list) else value if isinstance(value, int) else 0


def _names(value: object) -> set[str]:
    return {each.strip() for each in value if isinstance(each, str)} if isinstance(value, list) else set()


def _branch(instance: object) -> str:
    """Of an object, or of text such as "feat-a: timed out"."""
    if isinstance(instance, dict):
        return str(instance.get("branch_id") or instance.get("branch") or "").strip()
    return str(instance).partition(":")[0].strip()


def _key_words(entry: ReportEntry) -> set[str]:
    """What two near-duplicates share. Titles are reworded too freely to tell by, where there is a choice."""
    body = scrub_all(entry.body)
    if entry.category == "scope_mistake":
        return _names(body["branches"])
    if entry.category not in FIELDS:
        return {canonical(body) if body else fold(one_line(entry.title))}
    subject = fold(_plain(body[FIELDS[entry.category][0]]))
    return set(words(subject)) or {subject}


def _alike(one: set[str], other: set[str]) -> bool:
    """Mostly the same words, or a phrase and a longer way to say it."""
    shared = len(one & other)
    return shared >= _ALIKE * len(one | other) or _PHRASE_WORDS <= shared == min(len(one), len(other))


def _detail(entry: ReportEntry) -> str:
    if entry.category not in FIELDS:
        return ""
    shown: dict[str, Any] = {name: entry.body[name] for name in FIELDS[entry.category] if name in entry.body}
    if isinstance(shown.get("instances"), list):
        branches = sorted({_branch(each) for each in shown["instances"]} - {""})
        shown["instances"] = f"{len(shown['instances'])} on {', '.join(branches)}"
    return f" ({'; '.join(f'{name}: {_plain(value)}' for name, value in shown.items())})"


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
