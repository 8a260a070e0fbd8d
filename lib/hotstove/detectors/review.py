"""Findings that recur in separate review reports. Ids restart in each report, so wording decides."""

from hotstove.model.config import Config
from hotstove.model.finding import Finding


def globs(config: Config) -> list[str]:
    return config.detectors.review_globs


def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]:
    from hotstove.prose.reports import recurrences  # Stop imports this file too, and never scans.

    return recurrences(documents), []
