"""Distilling finished work into lessons."""

from typing import Literal

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import words
from hotstove.common.excerpts import excerpt
from hotstove.common.trigger_guess import trigger_for
from hotstove.core import editing, repository
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.features.capture import extract
from hotstove.features.capture.artifacts import Artifact
from hotstove.features.capture.extract import ExtractedAdvice

SOURCES = ("drill", "retro", "act", "mol")


class CaptureResult(Struct):
    action: Literal["write", "merge", "skipped"]
    source: str
    artifact: str
    reason: str = ""  # Why it is skipped.
    lesson: Lesson | None = None


def capture(
    store: Store, artifacts: list[Artifact], source: str, mol: str | None, now: float, dry_run: bool = False
) -> list[CaptureResult]:
    """`source` is one of SOURCES, or `all`."""
    forgotten = repository.forgotten(store)
    skipped, wanted = [], []
    for advice in _advice(artifacts, source, mol):
        lesson = _lesson(advice) if words(advice.text) else None
        if lesson and lesson.id not in forgotten:
            wanted.append((advice, lesson))
        else:
            reason = f"its lesson, {lesson.id}, was forgotten" if lesson else advice.lack or "it has no text"
            skipped.append(CaptureResult("skipped", advice.source, scrub(advice.artifact.id), reason))
    results = editing.add_many(store, [lesson for _, lesson in wanted], now, dry_run=dry_run)
    proposals = []
    for (advice, _), (lesson, outcome) in zip(wanted, results, strict=True):
        proposal = CaptureResult("write" if outcome == "added" else "merge", advice.source, "", "", lesson)
        proposal.artifact = scrub(advice.artifact.id)
        if outcome == "unchanged":
            proposal.action, proposal.reason = "skipped", "it is captured already"
        proposals.append(proposal)
    return proposals + skipped


def _advice(artifacts: list[Artifact], source: str, mol: str | None) -> list[ExtractedAdvice]:
    found, debts = [], []
    for artifact in artifacts:
        kind = extract.kind_of(artifact)
        if not kind and artifact.evidence.kind != "bead":
            lack = "its headings are not those of a drill or a retrospective"
            found.append(ExtractedAdvice(artifact=artifact, source="", lack=lack))
        elif not kind or source not in (kind, "all"):
            continue
        elif not artifact.closed:
            found.append(ExtractedAdvice(artifact=artifact, source=kind, lack="it is not closed"))
        elif kind == "act":
            debts.append(artifact)
        else:
            found.append(extract.drill(artifact, artifacts) if kind == "drill" else extract.retro(artifact))
    found += extract.debts(debts)
    if mol:
        root = next((each for each in artifacts if each.id.lower() == mol.strip().lower()), None)
        if not root:
            raise HotstoveError(f"There is no workflow {mol!r} in the export.", "Give --mol a bead's id.")
        found += extract.molecule(root, artifacts)
    return found


def _lesson(advice: ExtractedAdvice) -> Lesson:
    text, title = excerpt(advice.text, 4000), excerpt(extract.topic(advice.artifact), LINE_CHARS)
    return editing.new_lesson(
        excerpt(text, LINE_CHARS),
        trigger_for(f"{text} {title}", title),
        failure=title if advice.source in ("drill", "retro") else "",
        evidence=[advice.artifact.evidence, *advice.evidence],
        confidence="established" if advice.held else "tentative",
        source=f"capture:{advice.source}",
    )
