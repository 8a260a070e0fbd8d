"""The secret gate for a whole record, where one field may repeat another's secret without its name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from hotstove.base.redact import scrub, secrets_in, without

_ID_FIELDS = ("id", "lesson", "key")
_LESSON_ID = r"[^\sA-Z]+-(?:[0-9a-f]{6}|[0-9a-z]{8})"


def cleaned(record: Any, known: Sequence[str] = ()) -> Any:
    """Plain data without its own secrets and the `known` ones. Lessons keep their ids."""
    secrets = [*known, *[secret for text in strings(record) for secret in secrets_in(text)]]

    def clean(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {clean(key): clean(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [clean(item) for item in value]
        if not isinstance(value, str) or (name in _ID_FIELDS and re.fullmatch(_LESSON_ID, value)):
            return value
        return scrub(without(scrub(value), secrets))

    return clean(record)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
