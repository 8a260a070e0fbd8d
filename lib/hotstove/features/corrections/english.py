"""Whether an English sentence is shaped as a rule.

A keyword says little: "no" mostly reports a bug, and "don't" mostly scopes the task at hand. So a
clause counts only if it is shaped as a rule and leans on nothing around it. Courtesies are taken off
first, which leaves few shapes: "could you please stop adding X?" is "stop adding X".
"""

import re

from hotstove.base.text import words
from hotstove.features.corrections import phrases
from hotstove.features.corrections.language import has_a_word, without_courtesy
from hotstove.features.corrections.languages import en

ENGLISH = en.LANGUAGE
# Each with the words of which it needs one, as in `phrases.RULES`.
_MARKERS = {
    "lasting": ("from forward henceforth rule convention future", ENGLISH.lasting),
    "later": ("next general", phrases.LATER),
    "reminder": ("remember mind forget", rf"(?:{phrases.REMINDER})\b"),
}


def rule_in(sentence: str, said: list[str]) -> tuple[str, float]:
    """As a plain order, with its score, which is 0 if it is no rule. `said` is all of the prompt."""
    lowered = sentence.lower()
    if re.search(phrases.ONE_OFF, lowered) or ("?" in lowered and not re.search(phrases.REQUEST, lowered)):
        return "", 0.0
    correcting = any(re.search(phrases.CORRECTING, each.lower()) for each in said[: said.index(sentence) + 1])
    # Among other sentences, a prohibition that gives no reason only scopes the task.
    alone = sum(not re.match(phrases.PLEASANTRY, each.lower()) for each in said) <= 1
    rule, score = _judge(sentence, correcting, alone)
    if score or not has_a_word(phrases.NEXT_CLAUSE_CUES, sentence):
        return rule, score
    lead, *rest = re.split(f"(?i){phrases.NEXT_CLAUSE}", sentence, maxsplit=1)
    is_whole = bool(rest) and len(rest[0].split()) > 2  # Unlike the end of "maybe pnpm, never npm".
    if is_whole and _stands_apart(lead.lower(), lowered[len(lead) :].startswith(":")):
        return _judge(rest[0], correcting, alone and bool(re.match(phrases.PLEASANTRY, lead.lower())))
    return rule, score


def _stands_apart(lead: str, has_colon: bool) -> bool:
    if has_colon and not re.search(phrases.OWN_HEADING, lead):
        return False
    return not re.search(phrases.BINDS_THE_NEXT_CLAUSE, lead)


def scopes_a_task(rule: str) -> bool:
    return bool(re.match(phrases.TASK_SCOPE, rule.lower()))


def leans(fact: str) -> bool:
    """Whether it needs the conversation to be understood, as "it is slow" does."""
    return bool(re.match(phrases.LEANING_OBJECT, re.sub(phrases.NOT_LEANING, "", fact.lower()).strip()))


def _judge(clause: str, correcting: bool, alone: bool) -> tuple[str, float]:
    """The clause as a plain order, and its score."""
    rest, opening = _after_opening(clause)
    rule = rest.rstrip(".!?; ")
    negation = re.match(f"(?:{phrases.NEGATION}) ", rule.lower())
    if negation and (rest != clause or not negation[0].startswith(("not", "didn"))):
        rule, alone = "do not " + rule[negation.end() :], alone or "better" in negation[0]
    elif correcting and re.fullmatch(r"(?!it|that|still)[\w.`-]+,? not [\w.`-]+(?<!ing)", rule):
        rule = f"use {rule}"
    if len(rule.split()) < 2:
        return rule, 0.0
    return rule, _score(rule.lower(), opening, correcting, alone)


def _after_opening(clause: str) -> tuple[str, set[str]]:
    """Without its courtesies and markers, and which markers those were."""
    rest = without_courtesy(ENGLISH, clause)
    for name, (cues, marker) in _MARKERS.items():
        if has_a_word(cues, rest) and (found := re.match(marker, rest, re.IGNORECASE)):
            rest, others = _after_opening(rest[found.end() :].lstrip(" ,.:;!—–-"))
            return rest, {name, *others}
    return rest, set()


def _score(clause: str, opening: set[str], correcting: bool, alone: bool) -> float:
    rule, *reason = re.split(phrases.BECAUSE, clause, maxsplit=1)
    said = set(words(rule))
    shapes = [
        (form, score)
        for cues, form, score in phrases.RULES
        if all(said.intersection(each.split()) for each in cues.split("+"))
    ]
    score = next((score for form, score in shapes if re.match(form, rule)), 0.0)
    if _says_it_lasts(rule, bool(opening - {"reminder"})):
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
    if len(said) > 3 and "reminder" in opening:
        return 0.6
    general = alone or correcting or reason or re.search(phrases.HABIT, rule)
    scoping = len(rule.partition(", ")[0].split()) < 3 or re.search(r"[,;] (?:just|only) (?!on\b)", rule)
    return 0.55 if general and not scoping and re.match(phrases.PROHIBITION, rule) else 0.0


def _says_it_lasts(rule: str, opened_so: bool) -> bool:
    marked = opened_so or rule.endswith((" from now on", " going forward"))
    return marked and not re.match(r"(?:i|it|we (?:might|may|could|can|will)|\w+ing)\b", rule)
