"""Findings that recur in separate review reports. Ids restart in each report, so wording decides."""

from hotstove.base.text import words
from hotstove.model.config import Config
from hotstove.model.finding import Finding, Pattern

NEEDS_A_READER = True
_PATH_WORDS = 5  # A longer name could spell out an instruction.


def globs(config: Config) -> list[str]:
    return config.detectors.review_globs


def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]:
    from hotstove.detectors._reports import recurrences  # Stop imports this file too, and never scans.

    return recurrences(documents), []


def unquoted(pattern: Pattern) -> str:
    files = pattern.trigger.match.paths if pattern.trigger else []
    where = f" in {files[0]}" if files and len(words(files[0])) <= _PATH_WORDS else ""
    return (
        f"Reviews keep raising a {pattern.severity}-severity finding{where} ({pattern.subject}); "
        "check the latest review report before changing that code."
    )
