"""Picking standing instructions out of what a person typed, in English.

A keyword says little: "no" mostly reports a bug, and "don't" mostly scopes the task at hand. So a
sentence counts only if it is the person's own, is shaped as a rule, and leans on nothing around it.
"""

import re

from hotstove.base.text import one_line

_TYPED_CHARS = 1500  # What is longer was pasted, or is a plan.
_SENTENCE_CHARS = 240
_PER_PROMPT = 3
_QUOTED = r"(?s)```.*?(?:```|\Z)|<([a-z]++[_-][\w-]++)[^<>\n]*+>.*?(?:</\1>|\Z)|\"[^\"\n]{40,}\"|“[^“”]{40,}”"
_PASTE_BEGINS = (
    r"(?im)^\s*(?:#{1,6} |\*\*|\||---|@@|diff --git|hotstove\b|\[pasted)|\bhotstove(?::| lessons)"
    r"|\b(?:review(?:er)?s?|comments?|feedback|says?|said|wrote|writes|output|error|log|following|message)"
    r"\b[^.\n:]{0,40}:\s"
)
_FILLER = (
    r"(?:(?:no+|nope|ok(?:ay)?|yes|yeah|and|also|but|oh|hey|wait|actually|again|btw|so|please|pls|just"
    r"|wrong|that'?s wrong|i told you(?: to)?|i said|note|important|stop(?=[,.!]))\b[\s,.:;!—–-]*)*"
)
_NOT_A_VERB = r"(?!mind\b|\w+(?<!e)ed\b|(?:seen|been|had|heard|saw|the|an?|on|in|at|with|when)\b|\w+[^s]s\b)"
_DONT = r"(?:do not|don'?t)"
_LASTING = (
    r"from now on|going forward|in (?:the )?future,|for (?:the )?future|next time"
    r"|in this (?:repo|repository|project|codebase),? (?:we|always|never|use|do not|don'?t)"
)
# Each form of a rule, with its score.
_RULES = (
    (rf"(?:{_LASTING})\b.{{10}}|(?!i |it ).{{10,}}\b(?:from now on|going forward)$", 0.8),
    (
        rf"(?:(?:you|we) (?:should |must |need to )?|make sure (?:to|you) )?(?:always|never) {_NOT_A_VERB}",
        0.75,
    ),
    (r"(?:when|whenever|before|after|every time) [^,]{5,80},? (?:please )?(?:always|never) \w", 0.75),
    (r"(?:\S+ ){1,6}(?:should|must) (?:never|always|not\b.{3,40}\bever)\b", 0.65),
    (r"(?:we )?(?:use|run|prefer) (?:\S+ ){1,4}(?:not|never|instead of|rather than|over) \S", 0.7),
    (rf"(?:we are [\w -]{{3,30}}, )?we (?:only (?:use|do)|prefer|{_DONT} (?:use|ever))\b", 0.65),
    (rf"i prefer (?!the )|remember(?: to| that|[:,]) |{_DONT} forget to ", 0.6),
    (r"(?:[a-z]+ ){1,2}[a-z]+s are never (?!\w+ed\b)|(?:.{0,60}\b)?it'?s better (?:not|never) to ", 0.55),
    (rf"(?:{_DONT} (?:ever|use)|stop using|avoid using) ", 0.65),
)
_CORRECTING = r"(?:no+|nope|wrong|that'?s wrong)\b[,.!:; —–-]"
_PROHIBITION = (
    rf"(?:{_DONT} (?!worry|know|think|see|understand|care|bother|mind|have|need|want|like|get|forget|do\b)"
    rf"{_NOT_A_VERB}|stop \w+ing |avoid \w)"
)
_ONE_OFF = (
    r"\b(?:for now|right now|not now|yet|this time|today|tonight|for the moment|anything|any changes"
    r"|(?:this|that) (?:one|task|pr|change|case|run|step|phase|branch|commit|fix)|above|below|image #)\b"
)
_BECAUSE = r",? (?:because|cause|since|as (?=(?:that|this|it|the|they|we)\b))|, (?:it|that|they)\b"
_HABIT = r"\b(?:every time|each time|directly|by hand|manually|any ?more|again|without asking)\b"
_LEANING = r"\b(?:it|its|this|that|these|those|them|there|now|one|both)\b"
_NOT_LEANING = rf"{_LASTING}|remember that|it'?s better|`[^`]*`"


def instructions(text: str) -> list[tuple[str, float]]:
    """Each standing instruction, worded as a lesson, with its score."""
    sentences = _own_sentences(text)
    correcting = bool(sentences and re.match(_CORRECTING, sentences[0] + " ", re.IGNORECASE))
    found = []
    for sentence in sentences:
        whole = re.sub(f"(?i)^{_FILLER}", "", sentence).rstrip(".!; ")
        # A rule may also follow a comma, where nothing before it makes it conditional.
        lead, *rest = re.split(
            rf"(?i), (?:and |so |but )?(?:please )?(?={_DONT} |never |always )", whole, maxsplit=1
        )
        if score := _score(whole.lower(), correcting, alone=len(sentences) == 1):
            found.append((_as_lesson(whole), score))
        elif rest and not re.match(r"(?i)(?:if|when|unless|on|in|for) ", lead):
            score = _score(rest[0].lower(), correcting, alone=False)
            found += [(_as_lesson(rest[0]), score)] if score else []
    return found[:_PER_PROMPT]


def objection(text: str) -> str:
    """The reason given for a rejection, unless it only asks something or puts the call off."""
    said = " ".join(_own_sentences(text))
    fleeting = re.search(rf"{_ONE_OFF}|\?|^(?:wait|hold on|let me|i'?ll|skip)\b", said, re.IGNORECASE)
    return said if 3 <= len(said.split()) <= 45 and not fleeting else ""


def _score(sentence: str, correcting: bool, alone: bool) -> float:
    if not (2 if correcting else 3) <= len(sentence.split()) <= 40 or len(sentence) > _SENTENCE_CHARS:
        return 0.0
    if re.search(rf"\?|{_ONE_OFF}", sentence):
        return 0.0
    rule, *reason = re.split(_BECAUSE, sentence, maxsplit=1)
    bare = re.sub(_NOT_LEANING, "", rule)
    score = next((score for form, score in _RULES if re.match(form, rule)), 0.0)
    if score >= 0.75:  # It says itself that it lasts, so only its object has to be plain.
        return 0.0 if re.search(_LEANING, " ".join(bare.split()[:4])) else score
    if re.search(_LEANING, bare.partition(", ")[0]):
        return 0.0
    if score:
        return round(score + 0.05 * correcting, 2)
    if correcting and re.match(r"(?:we )?use (?!the\b|an?\b)\S+(?: \S+){0,4}$", rule):
        return 0.6
    # Among other sentences, a prohibition that gives no reason only scopes the task.
    general = alone or correcting or reason or re.search(_HABIT, rule)
    return 0.55 if general and re.match(_PROHIBITION, rule) and not re.search(r"[,;] just ", rule) else 0.0


def _own_sentences(text: str) -> list[str]:
    """Without what was pasted, quoted or added by the client."""
    text = re.sub(_QUOTED, "\n", text.replace("’", "'"))
    if len(text) > _TYPED_CHARS:
        return []
    if pasted := re.search(_PASTE_BEGINS, text):
        text = text[: pasted.start()]
    lines = [
        line for line in text.splitlines() if not re.match(r"\s*(?:>|//|[-*+•] |\d+[.)] )|\t| {4}", line)
    ]
    parts = [part for line in lines for part in re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+", line)]
    return list(filter(None, map(one_line, parts)))


def _as_lesson(rule: str) -> str:
    rule = re.sub(r"(?i)^(?:from now on|going forward|remember(?: to| that)?)\b[\s,:]*(?:please )?", "", rule)
    rule = re.sub(r"(?i)^.{0,60}?\bit'?s better (?:not|never) to ", "do not ", rule)
    rule = re.sub(r"(?i)^dont\b", "don't", rule)
    first = rule.partition(" ")[0]
    return (rule[0].upper() + rule[1:] if first.replace("'", "").isalpha() else rule) + "."
