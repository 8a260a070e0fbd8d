"""Picking standing instructions out of what a person typed.

A marker alone proves little: "always" also reports a bug and specifies a program. So a rule is `marked`,
and may hold without review, only if it is an order about the way of working, or a fact to remember.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.limits import LINE_CHARS
from hotstove.base.text import is_unspaced, words
from hotstove.features.corrections import english
from hotstove.features.corrections.language import (
    Language,
    cued,
    has,
    likely,
    may_state_a_fact,
    without,
    without_courtesy,
)
from hotstove.features.corrections.named import commands_in, paths_in
from hotstove.features.corrections.stance import stance_of
from hotstove.features.corrections.typed import sentences

_SENTENCE_CHARS = 240
_SENTENCES = 30
_PER_PROMPT = 5
_CHAT_SENTENCES = 6  # What has more is a brief for one task.
CERTAIN, _LIKELY, _DOUBTFUL = 0.9, 0.7, 0.55
_QUOTATION = r"\"[^\"]*\"|“[^“”]*”|«[^«»]*»|„[^„“]*“|「[^「」]*」|『[^『』]*』"
_PUNCTUATION = " ,.:;!?，、。：！？—–-"


class Instruction(Struct):
    text: str
    score: float
    language: Language
    general: bool  # It is not about one task, so it may hold without review if it is said again.
    marked: bool  # It is general, and says that it lasts.


def instructions(text: str, correcting: bool = False) -> list[Instruction]:
    """`correcting` says that the text answers something that the agent tried."""
    said = ["No."] * correcting + _with_bare_markers_attached(sentences(text)[:_SENTENCES])
    found: list[Instruction] = []
    previous = None
    for at, sentence in enumerate(said):
        if found and has(found[-1].language.retraction, sentence):
            found.clear()
        if found and has(found[-1].language.limit, sentence):
            found[-1:], previous = _limited(found[-1], sentence), None
            continue
        rule = _read(at, said) if len(sentence) <= _SENTENCE_CHARS else None
        if at and (whole := _joined(previous, said[at - 1], rule, sentence)):
            found[len(found) - bool(previous) :], previous = [whole], None
            continue
        found += [rule] if rule else []
        previous = rule
    return [rule for rule in found if not _holds_only_for_now(said, rule.language)][:_PER_PROMPT]


def _limited(rule: Instruction, limit: str) -> list[Instruction]:
    """Without its limit, a rule would say more than the person did."""
    text = _one_after_the_other(rule.text, _worded(limit))
    return [replace(rule, text=text)] if len(text) <= LINE_CHARS and not has("[?？]", limit) else []


def _holds_only_for_now(said: list[str], language: Language) -> bool:
    """ "Just for today." may stand before or after the rules that it is about."""
    return len(said) > 1 and any(has(language.limit, each) and has(language.fleeting, each) for each in said)


def _one_after_the_other(first: str, second: str) -> str:
    return first + ("" if first.endswith("。") or is_unspaced(first[-1:] or " ") else " ") + second


def _with_bare_markers_attached(said: list[str]) -> list[str]:
    """ "Remember this." is about the sentence after it or, at the end, about the one before it."""
    for at, sentence in enumerate(said if len(said) > 1 else ()):
        for language in _cued(sentence):
            if not may_state_a_fact(language, sentence):
                continue
            bare = without_courtesy(language, sentence)
            if bare and not has("[?？]", bare) and not without(language.remember, bare, ""):
                fact = at + 1 if at + 1 < len(said) else at - 1
                start, end = min(at, fact), max(at, fact) + 1
                return [*said[:start], f"{bare.rstrip(_PUNCTUATION)}: {said[fact]}", *said[end:]]
    return said


def _cued(sentence: str) -> list[Language]:
    return cued(sentence, likely(sentence))


def _read(at: int, said: list[str]) -> Instruction | None:
    for language in _cued(said[at]):
        if rule := _fact(said[at], language) or _order(at, said, language):
            return rule
    return None


def _fact(sentence: str, language: Language) -> Instruction | None:
    if not may_state_a_fact(language, sentence):
        return None
    bare = without_courtesy(language, sentence)
    if not has(language.remember, bare):
        return None
    fact = without_courtesy(language, without(language.lasting, without(language.remember, bare, ""), ""))
    if len(words(fact)) < 2 or has("[?？¿]", sentence):
        return None
    if has(language.fleeting, fact) or (language is english.ENGLISH and english.leans(fact)):
        is_dictated = has("[:：]", bare.partition(fact)[0])
        return Instruction(_worded(fact), _DOUBTFUL, language, False, False) if is_dictated else None
    return Instruction(_worded(fact), CERTAIN, language, True, True)


def _order(at: int, said: list[str], language: Language) -> Instruction | None:
    sentence = said[at]
    is_english = language is english.ENGLISH
    rule, score = english.rule_in(sentence, said) if is_english else _plain_order(sentence, language)
    if not score:
        return None
    own_words = _own_words(sentence, language)
    lasts = has(language.lasting, own_words)
    rule = without(language.lasting, rule, "")
    if has(language.fleeting, own_words) and not lasts:
        return None
    of_work = has(language.work, rule) or has(language.ours, rule) or bool(commands_in(rule))
    if has(language.product, rule) and not of_work:
        general = marked = False
        score = _DOUBTFUL * (lasts and has(language.order, rule))
    elif lasts:
        general = marked = (of_work or has(language.order, rule)) and not has(language.fleeting, own_words)
    else:
        general = _outlasts_the_task(rule, at, said, language)
        insists = score > _DOUBTFUL and has(language.always, _own_words(rule, language))
        marked = general and insists and (of_work or has(language.choice, rule) or bool(paths_in(rule)))
    score = CERTAIN if marked else score
    return Instruction(_worded(rule), score, language, general, marked) if score else None


def _own_words(sentence: str, language: Language) -> str:
    """Without what it quotes, and without its reason, which may well tell of the past."""
    return without(language.reason, without(_QUOTATION, sentence), "")


def _plain_order(sentence: str, language: Language) -> tuple[str, float]:
    rule = without_courtesy(language, sentence)
    rule = without_courtesy(language, without(language.lasting, rule, "").lstrip(_PUNCTUATION))
    own_words = _own_words(rule, language)
    if has("[?？¿]", sentence) or not has(language.order, own_words):
        return rule, 0.0
    if has(language.lasting, _own_words(sentence, language)) or has(language.always, own_words):
        return rule, _LIKELY
    return rule, _LIKELY * (has(language.choice, own_words) and bool(stance_of(rule).unwanted))


def _outlasts_the_task(rule: str, at: int, said: list[str], language: Language) -> bool:
    """After "write a script", even "never push" may be what that script must do."""
    if has(language.ours, rule):
        return True
    if len(said) > _CHAT_SENTENCES or has(language.product, rule) or english.scopes_a_task(rule):
        return False
    follows_a_task = any(has(language.task, without_courtesy(language, each)) for each in said[: at + 1])
    return not follows_a_task or bool(commands_in(rule))


def _joined(
    first: Instruction | None, first_said: str, second: Instruction | None, second_said: str
) -> Instruction | None:
    """One rule from two sentences, as in "Stop doing X. Use Y instead."."""
    if not (known := first or second):
        return None
    language = known.language
    halves = [
        rule.text if rule else _worded(without_courtesy(language, sentence))
        for rule, sentence in ((first, first_said), (second, second_said))
    ]
    if any(has(f"[?？]|{language.fleeting}", each) for each in (first_said, second_said)):
        return None
    one, other = map(stance_of, halves)
    rules_out = bool(one.unwanted) and not one.wanted and (bool(first) or has(language.order, halves[0]))
    replaces = has(language.instead, second_said) or (
        has(language.choice, halves[0]) and has(language.choice, halves[1]) and not other.unwanted
    )
    text = _one_after_the_other(*halves)
    if not ((rules_out and replaces) or other.completes(one)) or len(text) > LINE_CHARS:
        return None
    both = [each for each in (first, second) if each]
    general, marked = any(each.general for each in both), any(each.marked for each in both)
    return Instruction(text, max(each.score for each in both), language, general, marked)


def _worded(rule: str) -> str:
    rule = re.sub(r"^[\s,:，、：]+|[\s,.;!?，、。！？]+$", "", rule)
    first = rule.partition(" ")[0]
    is_prose = first.replace("'", "").isalpha() and not commands_in(first)
    ending = "。" if any("ぁ" <= char <= "鿿" for char in rule) else "."
    return (rule[:1].upper() + rule[1:] if is_prose and not any(map(is_unspaced, rule)) else rule) + ending
