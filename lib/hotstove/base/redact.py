"""The gate that every write passes: it removes secrets, account ids and home paths.

Each pattern names substrings without which it cannot match. Most text has none, and then no pattern
is compiled and `re` is not imported. Time is linear in the text.
"""

from __future__ import annotations

from hotstove.base.home_paths import without_homes
from hotstove.base.named_secrets import named_spans
from hotstove.base.random_words import looks_random, random_spans
from hotstove.base.secret_names import NAME_HINTS, is_secret_name
from hotstove.base.secret_shapes import HINTS, shaped_spans
from hotstove.base.secret_values import MASK
from hotstove.base.substrings import Substrings
from hotstove.base.text import encodable, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "MASK",
    "has_secret",
    "is_secret_name",
    "looks_random",
    "scrub",
    "scrub_all",
    "secrets_in",
    "without",
]

_known: dict[str, str] = {}  # Field names, paths and session ids come by again and again.
_KNOWN_TEXTS, _KNOWN_CHARS = 20_000, 200
_HINTS = Substrings((*HINTS, *NAME_HINTS))
_PASSES = 6
_TELLING_CHARS = 6  # A shorter secret may also be an ordinary word.


def scrub(text: str) -> str:
    """Its result passes the gate unchanged, so stored text can be compared with new text."""
    if (clean := _known.get(text)) is not None:
        return clean
    clean = encodable(text)
    for _ in range(_PASSES):  # Removing one thing can uncover another.
        before, clean = clean, without_homes(_masked(clean))
        if clean == before:
            break
    else:
        return MASK
    if len(text) <= _KNOWN_CHARS:
        if len(_known) >= _KNOWN_TEXTS:
            _known.clear()
        _known[text] = _known[clean] = clean
    return clean


def has_secret(text: str) -> bool:
    return _masked(text) != text


def scrub_all(value: Any) -> Any:
    """Every string in plain data."""
    if isinstance(value, str):
        return scrub(value)
    if isinstance(value, dict):
        return {
            _known.get(key) or scrub_all(key): item if type(item) is int else scrub_all(item)
            for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [scrub_all(item) for item in value]
    return value


def secrets_in(text: str) -> list[str]:
    return [] if _known.get(text) == text else [text[start:end] for start, end in _spans(text)]


def without(text: str, secrets: list[str]) -> str:
    """For a text that may repeat another's secrets with nothing to tell them by, as an error does."""
    # A shell may have split one, as at a comma.
    parts = [part for each in secrets for part in words(each) if not (part.isalpha() or part.isdigit())]
    if telling := [each for each in secrets + parts if len(each) >= _TELLING_CHARS and each not in MASK]:
        import re

        longest_first = sorted(set(telling), key=len, reverse=True)
        return re.sub("|".join(map(re.escape, longest_first)), MASK, text, flags=re.IGNORECASE)
    return text


def _spans(text: str) -> list[tuple[int, int]]:
    spans = random_spans(text)
    if not (present := _HINTS.found_in(text.lower())):
        return spans
    spans += shaped_spans(text, present)
    # A path or a field's name has no value beside it.
    has_value = " " in text or "=" in text or ":" in text or ">" in text or "\t" in text or not text.isascii()
    if has_value and not present.isdisjoint(NAME_HINTS):
        spans += named_spans(text)
    return spans


def _masked(text: str) -> str:
    if not (spans := _spans(text)):
        return text
    parts, done = [], -1
    for start, end in sorted(spans):
        if start > done:
            parts += [text[max(done, 0) : start], MASK]
        done = max(done, end)
    return "".join(parts) + text[max(done, 0) :]
