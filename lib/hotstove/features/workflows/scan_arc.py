"""Workflow phases that failed or timed out, from the checkpoints that a workflow leaves."""

import json
import re
from typing import Any

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.text import clip, fold
from hotstove.common.excerpts import excerpt
from hotstove.core.config import Config
from hotstove.core.finding import Finding
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.features.workflows.settings import DetectorSettings

_FAILURES = {"failed": "failed", "timeout": "timed out"}


def globs(config: Config) -> list[str]:
    return config[DetectorSettings].checkpoint_globs


def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]:
    """With `json`, which unlike msgspec names the line of a fault and reads a lone surrogate."""
    findings, problems = [], []
    for path, text in documents.items():
        try:
            phases = _fields(json.loads(text)).get("phases")
        except (ValueError, RecursionError) as error:
            problems.append(f"{path} is skipped: it is not valid JSON ({error}).")
            continue
        if not isinstance(phases, dict):
            problems.append(f"{path} is skipped: it has no `phases` object.")
            continue
        for name, phase in phases.items():
            fields = _fields(phase)
            if outcome := _FAILURES.get(str(fields.get("status")).strip().lower()):
                findings.append(_finding(path, excerpt(name, 60), outcome, fields.get("error")))
    return findings, problems


def _finding(path: str, phase: str, outcome: str, error: object) -> Finding:
    error = _fields(error).get("message", error)
    reason = excerpt(error if isinstance(error, str) else str(error), 200)
    because = f": {reason}" if error and reason else ""
    return Finding(
        detector="arc",
        id=fnv1a(f"{path} {phase}"),
        key=fnv1a(fold(f"{phase} {outcome}{re.sub(r'[0-9]+', '', because)}")),
        type="PhaseFailure" if outcome == "failed" else "PhaseTimeout",
        subject=phase,
        pattern=f"{phase} {outcome}{because}",
        lesson=clip(f"The workflow phase `{phase}` {outcome} before{because or '.'}", LINE_CHARS),
        trigger=Trigger(on=["prompt-submit"], match=Match(terms=list(filter(None, [phase, "arc"])))),
        evidence=[Evidence("text", path)],
        score=0.6,
        role="orchestrator",
        session=path,  # Each run of a workflow is evidence of its own.
        paths=[path],
        preview=reason if because else "",
    )


def _fields(value: object) -> dict[str, Any]:
    return {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
