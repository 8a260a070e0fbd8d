"""The sentences of a prompt that the person typed: not what was pasted, quoted or added by the client."""

import re

from hotstove.base.text import one_line
from hotstove.features.corrections.language import has, likely, without, without_courtesy

_TYPED_CHARS = 1500  # What is longer was pasted, or is a plan.
_QUOTED = r"(?s)```.*?(?:```|\Z)|<([a-z]++[_-][\w-]++)[^<>\n]*+>.*?(?:</\1>|\Z)|\"[^\"\n]{40,}\"|“[^“”]{40,}”"
_PASTE_BEGINS = (
    r"^(?:#{1,6} |\*\*|\||---|@@|diff --git|hotstove\b|\[pasted)|\bhotstove(?::| lessons)"
    r"|\b(?:review(?:er)?s?|comments?|feedback|says?|said|wrote|writes|output|error|log|following|message)"
    r"(?: [^.:]{0,40})?:(?: |$)"
)
_ASKS_ABOUT_A_TEXT = (
    r"\b(?:review|read|check|look at|think|translate|summari[sz]e|proofread|explain|rewrite|improve)\b"
    r".*\b(?:this|these|below)(?: \w+)?\W*$"
)
_PLAIN = str.maketrans({"’": "'", "\ufeff": "", "\u200b": ""})
_BULLET = r"(?m)^ {0,3}(?:[-*+•]|\d+[.)]) "
_SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.) |(?<=[。！？])"
_RULES_HEADING = r"\b(?:rules?|conventions?|preferences?)\b[^.]{0,30}:$"


def sentences(text: str) -> list[str]:
    """Each line under "Remember:" or "From now on:" begins with those words."""
    text = text.translate(_PLAIN)
    if any(mark in text for mark in '`<"“'):  # Otherwise Stop need not compile it.
        text = re.sub(_QUOTED, "\n", text)
    if len(text) > _TYPED_CHARS:
        return []
    found: list[str] = []
    heading = None
    lines = list(filter(str.strip, text.splitlines()))
    for line in lines:
        item, listed = re.subn(_BULLET, "", line)
        # A list is a task's requirements, or a paste, unless it is announced as rules.
        if line.startswith(("\t", "    ")) or line.lstrip().startswith((">", "//")):
            continue
        if listed and heading is None:
            continue
        own = [each.strip() for each in re.split(_SENTENCE_END, one_line(item)) if each.strip()]
        for number, sentence in enumerate(own):
            if sentence.endswith((":", "：")):
                if (heading := _heading(sentence)) is None:
                    return found  # What it introduces was pasted.
            elif re.search(_PASTE_BEGINS, sentence.lower()):
                return found
            else:
                found.append(f"{heading} {sentence}" if heading and not number else sentence)
        if len(lines) > 1 and has(_ASKS_ABOUT_A_TEXT, item[-200:]):
            return found
        if not (listed or item.rstrip().endswith((":", "："))):
            heading = None
    return found


def _heading(sentence: str) -> str | None:
    """The words that the lines under it begin with; or None if it announces no rules."""
    for language in likely(sentence):
        bare = without_courtesy(language, sentence)
        if not without(f"{language.remember}|{language.lasting}|[\\s:：]", bare, ""):
            return bare
    is_own = has(_RULES_HEADING, sentence) and len(sentence.split()) <= 4 and not has(_PASTE_BEGINS, sentence)
    return "" if is_own else None
