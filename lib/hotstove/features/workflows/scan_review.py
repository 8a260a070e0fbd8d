"""Findings that recur in separate review reports. Ids restart in each report, so wording decides."""

import re
from collections import Counter

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.text import fold
from hotstove.common.excerpts import excerpt
from hotstove.common.markdown import sections
from hotstove.common.trigger_guess import is_path, trigger_for
from hotstove.core.config import Config
from hotstove.core.finding import Finding, Severity
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.core.similarity import alike, terms
from hotstove.features.workflows.settings import DetectorSettings

_HEADING = r"(?a:\[?([A-Za-z]{1,10})[-‑–]([0-9]{1,5})\]?)(?:\s*[:：]|\s+[—–-]\s|(?<=\])\s)\s*(.+)"
_MARKER = r"(?is)<!--\s*RUNE\s*:\s*FINDING\b(.{0,1000}?)-->"
_ATTRIBUTE = r"""(\w+)\s*=\s*(?:["“”']([^"“”']*)["“”']|(\S+))"""
_STANDARDS = frozenset(["SHA", "UTF", "ISO", "RFC", "AES", "RSA", "MD", "CRC", "PEP", "HTTP", "TLS"])
_BY_PRIORITY: dict[str, Severity] = {"P1": "high", "P2": "medium", "P3": "low"}
_BY_PREFIX: dict[str, Severity] = {"SEC": "high"}
_BY_PREFIX |= {"BACK": "medium", "VEIL": "medium", "PERF": "medium", "ARCH": "medium"}
_SCORES = {"high": 0.72, "medium": 0.55, "low": 0.4}  # Each further report raises these.
_PER_REPORT = 1000


class Remark(Struct):
    report: str
    id: str
    title: str
    file: str
    severity: Severity


def globs(config: Config) -> list[str]:
    return config[DetectorSettings].review_globs


def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]:
    return recurrences(documents), []


def recurrences(documents: dict[str, str]) -> list[Finding]:
    remarks = [remark for path in sorted(documents) for remark in _remarks(path, documents[path])]
    return [
        finding
        for group in _grouped(remarks)
        if len(by_report := {remark.report: remark for remark in reversed(group)}) > 1
        for finding in _findings(group, list(reversed(by_report.values())))
    ]


def _remarks(report: str, text: str) -> list[Remark]:
    markers = {}
    for marker in re.findall(_MARKER, text):
        given = {name.lower(): (a or b).strip() for name, a, b in re.findall(_ATTRIBUTE, marker)}
        markers[given.get("id", "").upper()] = given
    remarks = []
    for section in sections(text):
        if section.level < 2 or not (heading := re.match(_HEADING, section.title[:1000])):
            continue
        prefix = heading[1].upper()
        id = f"{prefix}-{heading[2]}"
        if prefix in _STANDARDS and id not in markers:
            continue
        given = markers.get(id, {})
        severity = _BY_PRIORITY.get(given.get("severity", "").upper()) or _BY_PREFIX.get(prefix, "low")
        file = given.get("file", "").replace("\\", "/").removeprefix("./")
        title = excerpt(heading[3].partition("<!--")[0], 200)
        remarks.append(Remark(report, id, title, file if is_path(file) else "", severity))
    return remarks[:_PER_REPORT]


def _grouped(remarks: list[Remark]) -> list[list[Remark]]:
    """Each remark joins the group whose first title is most like its own."""
    groups: list[tuple[set[str], list[Remark]]] = []
    having: dict[str, list[int]] = {}
    for remark in remarks:
        own = terms(remark.title)
        near = Counter(number for term in sorted(own) for number in having.get(term, ())).most_common(20)
        home = next((groups[number][1] for number, _ in near if alike(own, groups[number][0])), None)
        if home is not None:
            home.append(remark)
            continue
        for term in own:
            having.setdefault(term, []).append(len(groups))
        groups.append((own, [remark]))
    return [group for _, group in groups]


def _findings(group: list[Remark], one_per_report: list[Remark]) -> list[Finding]:
    title = group[0].title
    files = list(dict.fromkeys(remark.file for remark in group if remark.file))[:10]
    trigger = Trigger(on=["post-tool"], match=Match(paths=files)) if files else trigger_for(title, title)
    return [
        Finding(
            detector="review",
            id=fnv1a(f"{remark.report} {fold(remark.title)}"),
            key=fnv1a(" ".join(sorted(terms(title)))),
            type="ReviewRecurrence",
            subject=group[0].id,
            pattern=title,
            lesson=f"Reviews keep finding this, so check for it: {title.rstrip('.')}.",
            trigger=trigger,
            evidence=[Evidence("text", f"{remark.id} in {remark.report}")],
            score=_SCORES[remark.severity],
            severity=remark.severity,
            role="reviewer",
            session=remark.report,  # Each report is evidence of its own.
            paths=list(filter(None, [remark.report, remark.file])),
        )
        for remark in one_per_report
    ]
