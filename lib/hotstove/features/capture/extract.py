"""What each kind of finished work has to teach."""

import re

from msgspec import Struct

from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import clip, fold, one_line
from hotstove.common.markdown import sections
from hotstove.core.lesson import Evidence
from hotstove.features.capture.artifacts import Artifact

_KINDS = {"drill": "drill", "investigation": "drill", "retro": "retro", "retrospective": "retro"}
_KINDS |= {"debt": "act", "review-debt": "act", "tech-debt": "act"}
_PREFIX = r"\s*(?:\[\s*([\w -]{1,20}?)\s*\]:?|([\w -]{1,20}?)\s*(?:[:：]|\s[—–-]\s))\s*"
_BULLET = r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s*)?"
_PULL_REQUEST = (
    r"(?i)(?:\b(?:PR|pull request)s?[ :#=-]{0,3}|/pull/|\bin #)(\d{1,9})"
    r"((?:\s*(?:,|,? and|&)\s*(?:#\d{1,9}|\d{1,9}(?! ?(?!and\b)\w))){0,20})"
)


class ExtractedAdvice(Struct, kw_only=True):
    artifact: Artifact
    source: str
    text: str = ""
    lack: str = ""  # Why there is no text.
    held: bool = False  # It has held under a real gate.
    evidence: list[Evidence] = []


def kind_of(artifact: Artifact) -> str:
    prefix = re.match(_PREFIX, artifact.title)
    names = [part.strip() for label in artifact.labels for part in label.split(":")]
    names += [(prefix[1] or prefix[2]).lower().replace(" ", "-")] if prefix else []
    if named := next((_KINDS[name] for name in names if name in _KINDS), ""):
        return named
    if artifact.evidence.kind == "bead":
        return ""
    if _under(artifact, "result") and _under(artifact, "prevention"):
        return "drill"
    return "retro" if _retro_text(artifact) or re.search(r"(?i)\bretro(spective)?\b", artifact.title) else ""


def topic(artifact: Artifact) -> str:
    """Its title, without the prefix that names its kind."""
    prefix = re.match(_PREFIX, artifact.title)
    named = prefix and (prefix[1] or prefix[2]).lower().replace(" ", "-") in _KINDS
    return artifact.title[prefix.end() :] if prefix and named else artifact.title


def drill(artifact: Artifact, everything: list[Artifact]) -> ExtractedAdvice:
    result, listed = _items(_under(artifact, "result")), _under(artifact, "prevention")
    if not (result and (preventions := _items(listed))):
        missing = "Prevention" if result else "Result"
        return ExtractedAdvice(artifact=artifact, source="drill", lack=f"it has no `## {missing}`")
    named = set(re.findall(r"\w(?:[\w.-]*\w)?", " ".join(listed)))
    done = [
        each
        for each in everything
        if each.closed and each is not artifact and (each.id in named or _prevents(each, artifact))
    ]
    # The preventions are the advice, so it is the result that gives way.
    prevent = "Prevent: " + "; ".join(item.rstrip(".") for item in preventions) + "."
    lead = clip(scrub(result[0]).rstrip(".") + ".", max(LINE_CHARS - len(prevent) - 1, 100))
    ticked = any(re.match(r"\s*[-*+]\s+\[[xX]\]", line) for line in listed)
    return ExtractedAdvice(
        artifact=artifact, source="drill", text=f"{lead} {prevent}", held=bool(done) or ticked
    )


def retro(artifact: Artifact) -> ExtractedAdvice:
    text = _retro_text(artifact)
    lack = "" if text else "it has none of `PREVENT:`, `## Why`, `WHY:` and `## What`"
    return ExtractedAdvice(artifact=artifact, source="retro", text=text, lack=lack)


def debts(artifacts: list[Artifact]) -> list[ExtractedAdvice]:
    """Items with one title are one debt, whose pull requests add up."""
    groups: dict[str, list[Artifact]] = {}
    for artifact in artifacts:
        groups.setdefault(fold(topic(artifact)).rstrip(". "), []).append(artifact)
    found = []
    for first, *others in groups.values():
        text = "\n".join(f"{each.title}\n{' '.join(each.labels)}\n{each.text}" for each in (first, *others))
        numbers = re.findall(r"\d+", " ".join(map(" ".join, re.findall(_PULL_REQUEST, text))))
        prs = [Evidence("pr", number) for number in dict.fromkeys(numbers)]
        advice = ExtractedAdvice(
            artifact=first, source="act", held=True, evidence=[e.evidence for e in others] + prs
        )
        advice.text = topic(first) if len(prs) > 1 else ""
        advice.lack = "" if len(prs) > 1 else "it came up in fewer than two pull requests"
        found.append(advice)
    return found


def molecule(root: Artifact, everything: list[Artifact]) -> list[ExtractedAdvice]:
    if not root.closed:
        return [ExtractedAdvice(artifact=root, source="mol", lack="it is not closed")]
    found = []
    for step in (each for each in everything if each.depends_on.get(root.id) == "parent-child"):
        lines = _labelled(step, "learn(?:ing)?", wrapped=False) if step.closed else []
        found += [ExtractedAdvice(artifact=step, source="mol", text=line, held=True) for line in lines]
        if not lines:
            lack = "it has no `learn:` line" if step.closed else "it is not closed"
            found.append(ExtractedAdvice(artifact=step, source="mol", lack=lack))
    return found or [ExtractedAdvice(artifact=root, source="mol", lack="it has no steps")]


def _prevents(item: Artifact, investigation: Artifact) -> bool:
    if investigation.id not in item.depends_on and item.id not in investigation.depends_on:
        return False
    says_so = any("prevent" in name.lower() for name in (*item.labels, item.title[:12]))
    return says_so or item.depends_on.get(investigation.id) in ("discovered-from", "parent-child")


def _retro_text(artifact: Artifact) -> str:
    candidates = (
        _labelled(artifact, "prevent"),
        _items(_under(artifact, "why")),
        _labelled(artifact, "why"),
        _items(_under(artifact, "what(?! went well)")),
    )
    return next((found[0] for found in candidates if found), "")


def _under(artifact: Artifact, word: str) -> list[str]:
    """The lines under the first heading that begins with this word, its subheadings' included."""
    lines: list[str] = []
    level = 0
    for section in sections(artifact.text):
        if level and section.level <= level:
            break
        if level or (section.level > 1 and re.match(rf"(?i)[\W\d]*{word}s?\b", section.title)):
            level = level or section.level
            lines += [*section.lines, ""]
    return lines if any(line.strip() for line in lines) else []


def _labelled(artifact: Artifact, label: str, wrapped: bool = True) -> list[str]:
    """What follows `label:` at the start of a line."""
    lines = [line for section in sections(artifact.text) for line in (*section.lines, "")]
    found = []
    for at, line in enumerate(lines):
        if start := re.match(rf"(?i)(?:{_BULLET}|\s*)\**{label}\**\s*[:：]\**", line):
            rest = lines[at + 1 : at + 20] if wrapped else []
            end = next(
                (n for n, each in enumerate(rest) if re.match(r"\W*\w+\**\s*[:：]\**(\s|$)", each)), None
            )
            found += _items([line[start.end() :], *rest[:end]])[:1]
    return found


def _items(lines: list[str]) -> list[str]:
    """Each paragraph or bullet as one line."""
    items: list[list[str]] = [[]]
    for line in re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", "\n".join(lines)).split("\n"):
        bullet = re.match(_BULLET, line)
        if bullet or not line.strip():
            items.append([])
        items[-1].append(line[bullet.end() if bullet else 0 :])
    return list(filter(None, (one_line(" ".join(item)) for item in items)))
