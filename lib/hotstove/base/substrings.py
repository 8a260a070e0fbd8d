"""Finds which of many short strings a text holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Pattern

_WORTH_A_PATTERN = 300  # Searches. After so many, compiling costs less than it saves.


class Substrings:
    """A hook searches a few texts, so it tries each string in turn. A scan searches many thousands, so it
    gets one pattern for them all, which is several times faster."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._strings = tuple(set(strings))
        self._searches = 0
        self._pattern: Pattern[str] | None = None
        self._starts: dict[str, list[str]] = {}  # For each string, those that it begins with.

    def any_in(self, text: str) -> bool:
        pattern = self._pattern or self._compiled_if_due()
        return bool(pattern.search(text)) if pattern else any(map(text.__contains__, self._strings))

    def found_in(self, text: str) -> set[str]:
        if not (pattern := self._pattern or self._compiled_if_due()):
            return set(filter(text.__contains__, self._strings))
        found: set[str] = set()
        at = 0
        while match := pattern.search(text, at):
            found.update(self._starts[match[0]])
            at = match.start() + 1  # They may overlap.
        return found

    def _compiled_if_due(self) -> Pattern[str] | None:
        self._searches += 1
        if self._searches > _WORTH_A_PATTERN:
            import re

            self._starts = {each: list(filter(each.startswith, self._strings)) for each in self._strings}
            self._pattern = re.compile(_longest_of(self._strings))
        return self._pattern


def _longest_of(strings: Iterable[str]) -> str:
    """As a tree of shared beginnings, since `re` tries the branches of an alternation one by one."""
    import re

    rests: dict[str, list[str]] = {}
    for each in sorted(strings, reverse=True):  # So the empty one, which always matches, comes last.
        rests.setdefault(each[:1], []).append(each[1:])
    branches = [first and re.escape(first) + _longest_of(rest) for first, rest in rests.items()]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
