"""Picking standing instructions out of what a person typed, in English.

A keyword says little: "no" mostly reports a bug, and "don't" mostly scopes the task at hand. So a
clause counts only if it is shaped as a rule and leans on nothing around it. Courtesies are taken off
first, which leaves few shapes: "could you please stop adding X?" is "stop adding X".
"""

import re

from hotstove.base.text import words
from hotstove.features.corrections import phrases
from hotstove.features.corrections.typed import sentences

_CLAUSE_CHARS = 240
_PER_PROMPT = 5
_OPENING = (
    rf"(?:(?:{phrases.COURTESY}|(?P<lasting>{phrases.LASTING})|(?P<reminder>{phrases.REMINDER}))"
    r"(?![\w'])[\s,.:;!—–-]*)+"
)


def instructions(text: str, correcting: bool = False) -> list[tuple[str, float]]:
    """Each standing instruction, worded as a lesson, with its score."""
    own, found = sentences(text), []
    # Among other sentences, a prohibition that gives no reason only scopes the task.
    alone = sum(not re.match(phrases.PLEASANTRY, sentence.lower()) for sentence in own) <= 1
    for sentence in own:
        lowered = sentence.lower()
        correcting = correcting or bool(re.search(phrases.CORRECTING, lowered))
        if re.search(phrases.ONE_OFF, lowered) or (
            "?" in lowered and not re.search(phrases.REQUEST, lowered)
        ):
            continue
        rule, score = _judge(sentence, correcting, alone)
        lead, *rest = re.split(f"(?i){phrases.NEXT_CLAUSE}", sentence, maxsplit=1)
        if rest and not score and not lowered.startswith(("if ", "when ", "unless ", "on ", "in ", "for ")):
            rule, score = _judge(
                rest[0], correcting, alone and bool(re.match(phrases.PLEASANTRY, lead.lower()))
            )
        if score:
            is_prose = rule.partition(" ")[0].replace("'", "").isalpha()
            found.append(((rule[0].upper() + rule[1:] if is_prose else rule) + ".", score))
    return found[:_PER_PROMPT]


def objection(text: str) -> str:
    """The reason given for a rejection, unless it only asks something or puts the call off."""
    said = " ".join(sentences(text))
    fleeting = re.search(rf"{phrases.ONE_OFF}|[?？]|^(?:wait|hold on|let me|i'?ll|skip)\b", said.lower())
    return said if len(words(said)) >= 3 and len(said) <= _CLAUSE_CHARS and not fleeting else ""


def _judge(clause: str, correcting: bool, alone: bool) -> tuple[str, float]:
    """The clause as a plain order, and its score."""
    opening = re.match(_OPENING, clause.lower())
    rule = clause[opening.end() if opening else 0 :].rstrip(".!?; ")
    negation = re.match(f"(?:{phrases.NEGATION}) ", rule.lower())
    if negation and (opening or not negation[0].startswith(("not", "didn"))):
        rule, alone = "do not " + rule[negation.end() :], alone or "better" in negation[0]
    elif correcting and re.fullmatch(r"(?!it|that|still)[\w.`-]+,? not [\w.`-]+(?<!ing)", rule):
        rule = f"use {rule}"
    if len(rule.split()) < 2 or len(rule) > _CLAUSE_CHARS:
        return rule, 0.0
    return rule, _score(rule.lower(), opening, correcting, alone)


def _score(clause: str, opening: re.Match[str] | None, correcting: bool, alone: bool) -> float:
    rule, *reason = re.split(phrases.BECAUSE, clause, maxsplit=1)
    said = set(words(rule))
    shapes = [(form, score) for cues, form, score in phrases.RULES if not said.isdisjoint(cues.split())]
    score = next((score for form, score in shapes if re.match(form, rule)), 0.0)
    if _says_it_lasts(rule, bool(opening and opening["lasting"])):
        score = 0.8
    bare = re.sub(phrases.NOT_LEANING, "", rule).strip()
    if score >= 0.75:  # Only its object has to be plain, which in "never do that" it is not.
        return 0.0 if re.match(phrases.LEANING_OBJECT, bare) else score
    if re.search(phrases.LEANING, bare.partition(", ")[0]):
        return 0.0
    if score:
        return round(score + 0.05 * correcting, 2)
    if correcting and re.match(phrases.REPLACEMENT, rule):
        return 0.6
    if len(said) > 3 and opening and opening["reminder"]:
        return 0.6
    general = alone or correcting or reason or re.search(phrases.HABIT, rule)
    scoping = len(rule.partition(", ")[0].split()) < 3 or re.search(r"[,;] (?:just|only) (?!on\b)", rule)
    return 0.55 if general and not scoping and re.match(phrases.PROHIBITION, rule) else 0.0


def _says_it_lasts(rule: str, opened_so: bool) -> bool:
    marked = opened_so or rule.endswith((" from now on", " going forward"))
    return marked and not re.match(r"(?:i|it|we (?:might|may|could|can|will)|\w+ing)\b", rule)
