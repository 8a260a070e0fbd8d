"""Which files an answer names."""

import os
import re
import unicodedata

from hotstove.base.redact import scrub
from hotstove.base.text import in_word, is_unspaced

_URL = re.compile(r"://\S+")
_NAME = re.compile(r"(repo:)?([\w@~/.+-]{1,300}+)")
_EXTENSION = re.compile(r"[\w-]\.([a-z][a-z0-9]{0,7})$")
_ITALIC = re.compile(r"(?<![\w/.])(_{1,2})([^\s_]\S{0,300}?)\1(?![\w/-]|\.\w)")
_SCRIPT_EDGE = re.compile(r"(?<=[A-Za-z0-9])(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])(?=[A-Za-z0-9])")
# Neither Node.js nor example.com/page.html is a file here.
_LOOK_ALIKE = re.compile(r"[A-Z]\w*\.js(?:/[A-Z]\w*\.js)*$|[\w.-]+\.(?:com|org|net|io|dev)/")


def citations(answer: str, recorded: list[str], root: str) -> tuple[list[str], list[str]]:
    """The recorded targets that it names exactly, and the other files of the repository that it names."""
    text, cited = _plain(answer, root), []
    for target in sorted(recorded, key=len, reverse=True):  # "my notes.md" is not also "notes.md".
        text, count = _without(text, unicodedata.normalize("NFC", target))
        cited += [target] * bool(count)
    found = _NAME.findall(_SCRIPT_EDGE.sub(_gap, text))
    named = [(bool(marked), name.rstrip(".").removeprefix("./")) for marked, name in found]
    others = [
        name for marked, name in dict.fromkeys(named) if name and (marked or _is_file(name, recorded, root))
    ]
    return sorted(cited), list(dict.fromkeys(others))


def _plain(answer: str, root: str) -> str:
    """With relative paths, and without URLs or Markdown's underscores. A root of /app leaves src/app be."""
    text = re.sub(rf"(?:file://|(?<![A-Za-z0-9_.)\]/-])){re.escape(root)}/", "", answer)
    text = _ITALIC.sub(r"\2", _URL.sub(" ", text).replace("\\_", "_"))
    return unicodedata.normalize("NFC", scrub(text))


def _gap(edge: re.Match[str]) -> str:
    """Chinese or Thai prose runs into a name, whereas an accent is a part of it."""
    return " " * any(map(is_unspaced, edge.string[edge.start() - 1 : edge.start() + 1]))


def _without(text: str, target: str) -> tuple[str, int]:
    """With each exact mention blanked, and how many there were."""
    count, start = 0, text.find(target)
    while start >= 0:
        end = start + len(target)
        before = text[max(start - 8, 0) : start].removesuffix("./")
        after = text[end : end + 2]
        if not _continues(before[-1:], "/.-_") and not _continues(after[:1], "/-_") and not _extends(after):
            text = text[:start].removesuffix("./").removesuffix("repo:").ljust(end) + text[end:]
            count += 1
        start = text.find(target, end)
    return text, count


def _continues(char: str, marks: str) -> bool:
    return bool(char) and (char in marks or in_word(char))


def _extends(after: str) -> bool:
    """A full stop ends a sentence, unless more of a name follows it, as in `auth.py.bak`."""
    return after[:1] == "." and _continues(after[1:], "")


def _is_file(name: str, recorded: list[str], root: str) -> bool:
    """It is there, or it has the look of one: a name that was made up is what most needs catching."""
    if name.startswith(("/", "~", "..")) or not {".", "/"} & set(name):
        return False
    if os.path.isfile(os.path.join(root, name)):
        return True
    extension = _EXTENSION.search(name)
    if not extension or _LOOK_ALIKE.match(name) or any(target.endswith(f"/{name}") for target in recorded):
        return False
    return "/" in name or any(target.endswith(f".{extension[1]}") for target in recorded)
