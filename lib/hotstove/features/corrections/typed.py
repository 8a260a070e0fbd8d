"""The sentences of a prompt that the person typed: not what was pasted, quoted or added by the client."""

import re

from hotstove.base.text import one_line

_TYPED_CHARS = 1500  # What is longer was pasted, or is a plan.
_QUOTED = r"(?s)```.*?(?:```|\Z)|<([a-z]++[_-][\w-]++)[^<>\n]*+>.*?(?:</\1>|\Z)|\"[^\"\n]{40,}\"|“[^“”]{40,}”"
_PASTE_BEGINS = (
    r"^(?:#{1,6} |\*\*|\||---|@@|diff --git|hotstove\b|\[pasted)|\bhotstove(?::| lessons)"
    r"|\b(?:review(?:er)?s?|comments?|feedback|says?|said|wrote|writes|output|error|log|following|message)"
    r"(?: [^.:]{0,40})?:(?: |$)"
)
_OWN_RULES = r"\b(?:rules?|conventions?|preferences?|remember|from now on|going forward)\b[^.\n]{0,30}:\s*\n"
_BULLET = r"(?m)^ {0,3}(?:[-*+•]|\d+[.)]) "


def sentences(text: str) -> list[str]:
    text = re.sub(_QUOTED, "\n", text.replace("’", "'"))
    if len(text) > _TYPED_CHARS:
        return []
    # A list is a task's requirements, or a paste, unless it is announced as rules.
    text = re.sub(_BULLET, "" if re.search(_OWN_RULES, text.lower()) else "> ", text)
    found: list[str] = []
    for line in text.splitlines():
        if line.startswith(("\t", "    ")) or line.lstrip().startswith((">", "//")):
            continue
        for sentence in re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ", one_line(line)):
            if re.search(_PASTE_BEGINS, sentence.lower()):
                return found
            found += [sentence] if sentence else []
    return found
