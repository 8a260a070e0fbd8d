"""What a tool call's payload must hold for a lesson to be due: a test that is cheap, and never too strict.

A sign is a letter for a part of the call, and a text that this part has in it. A condition is a list of
clauses that must all hold, and a clause is a list of signs of which one must.
"""

import re
from collections.abc import Iterable

from hotstove.base.json_lines import JsonObject

Clause = list[str]

TOOL, INPUT, OUTPUT = "t", "i", "o"  # The input has the working folder too.
ERROR = "e"  # The output, for a text that is compared in lower case and not folded.
WORD = "w"  # The words of a shell command, and the tool's name, as written and not folded.
FAILED, SHELL = "sfailed", "sshell"
INSIDE, OUTSIDE = "sinside", "soutside"  # It may name an absolute path in the project, or one that is not.
_NOT_PLAIN = "\x02"  # Holds only for a part that has letters other than ASCII.


def of_phrase(part: str, phrase: str) -> str:
    plain = re.sub(r"[\"'$\\]", "", phrase.lower())
    return part + (plain if phrase.isascii() and phrase.isprintable() else _NOT_PLAIN)


def of_names(parts: str, names: Iterable[str]) -> Clause:
    """By the longest plain word of each, since quoting and spacing may differ. Empty if any call may do."""
    words = [_longest_word(name) for name in names]
    return [part + word for word in dict.fromkeys(words) for part in parts] if all(words) else []


def of_program(name: str) -> Clause:
    """A short name such as `fd` is a part of many words, so it has to stand alone."""
    word = _longest_word(name)
    return [f"{WORD} {word} "] if word and name.isascii() else []


def of_match(entry: JsonObject, hidden_failure: Clause) -> list[Clause]:
    """For an entry's `match` and folder. See matching.failing and matching.in_scope."""
    match, clauses = entry["match"], []
    if "tools" in match:
        clauses.append(of_names(TOOL, match["tools"]))
    if "commands" in match:
        clauses += [[SHELL], *[of_names(INPUT, words) for words in zip(*match["commands"], strict=False)]]
    if "terms" in match:
        clauses.append(of_names(INPUT + OUTPUT, match["terms"]))
    places = [[re.sub(r"\[.*\]", " ", glob) for glob in match["paths"]]] if "paths" in match else []
    places += [[entry["folder"]]] if "folder" in entry and "returns" not in entry else []
    clauses += [[*signs, OUTSIDE] for names in places if (signs := of_names(INPUT, names))]
    if "errors" in match:
        clauses.append([FAILED, *hidden_failure])
    return clauses


def _longest_word(name: str) -> str:
    has_other_letters = any(char.isalnum() for char in name)
    return str(max(re.findall("[a-z0-9]+", name.lower()), key=len, default=_NOT_PLAIN * has_other_letters))
