"""Distilling finished work into lessons."""

from typing import Literal

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import words
from hotstove.curation import distil
from hotstove.curation.artifacts import Artifact
from hotstove.curation.distil import Advice
from hotstove.model.lesson import Lesson
from hotstove.prose.excerpts import excerpt
from hotstove.prose.terms import trigger_for
from hotstove.store import Store, lessons

SOURCES = ("drill", "retro", "act", "mol")


class Proposal(Struct):
    action: Literal["write", "merge", "skipped"]
    source: str
    artifact: str
    reason: str = ""  # Why it is skipped.
    lesson: Lesson | None = None


def capture(
    store: Store, artifacts: list[Artifact], source: str, mol: str | None, now: float, dry_run: bool = False
) -> list[Proposal]:
    """`source` is one of SOURCES, or `all`."""
    forgotten = lessons.forgotten(store)
    skipped, wanted = [], []
    for advice in _advice(artifacts, source, mol):
        lesson = _lesson(advice) if words(advice.text) else None
        if lesson and lesson.id not in forgotten:
            wanted.append((advice, lesson))
        else:
            reason = f"its lesson, {lesson.id}, was forgotten" if lesson else advice.lack or "it has no text"
            skipped.append(Proposal("skipped", advice.source, scrub(advice.artifact.id), reason))
    results = lessons.add_many(store, [lesson for _, lesson in wanted], now, dry_run=dry_run)
    proposals = []
    for (advice, _), (lesson, outcome) in zip(wanted, results, strict=True):
        proposal = Proposal("write" if outcome == "added" else "merge", advice.source, "", "", lesson)
        proposal.artifact = scrub(advice.artifact.id)
        if outcome == "unchanged":
            proposal.action, proposal.reason = "skipped", "it is captured already"
        proposals.append(proposal)
    return proposals + skipped


def _advice(artifacts: list[Artifact], source: str, mol: str | None) -> list[Advice]:
    found, debts = [], []
    for artifact in artifacts:
        kind = distil.kind_of(artifact)
        if not kind and artifact.evidence.kind != "bead":
            lack = "its headings are not those of a drill or a retrospective"
            found.append(Advice(artifact=artifact, source="", lack=lack))
        elif not kind or source not in (kind, "all"):
            continue
        elif not artifact.closed:
            found.append(Advice(artifact=artifact, source=kind, lack="it is not closed"))
        elif kind == "act":
            debts.append(artifact)
        else:
            found.append(distil.drill(artifact, artifacts) if kind == "drill" else distil.retro(artifact))
    found += distil.debts(debts)
    if mol:
        root = next((each for each in artifacts if each.id.lower() == mol.strip().lower()), None)
        if not root:
            raise HotstoveError(f"There is no workflow {mol!r} in the export.", "Give --mol a bead's id.")
        found += distil.molecule(root, artifacts)
    return found


def _lesson(advice: Advice) -> Lesson:
    text, title = excerpt(advice.text, 4000), excerpt(distil.topic(advice.artifact), LINE_CHARS)
    return lessons.new_lesson(
        excerpt(text, LINE_CHARS),
        trigger_for(f"{text} {title}", title),
        failure=title if advice.source in ("drill", "retro") else "",
        evidence=[advice.artifact.evidence, *advice.evidence],
        confidence="established" if advice.held else "tentative",
        source=f"capture:{advice.source}",
    )
