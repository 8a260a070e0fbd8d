"""Finds long words that a random generator made. It uses no `re`, since every text is searched."""

from __future__ import annotations

_LONG = 20
# For each letter, those that often follow it in English words and in code.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxy b:aeijlorsuy c:acehiklorstuy d:abdeilorsuy e:abcdefgilmnopqrstvwxy f:aefilorstuy"
    " g:aeghilnorsu h:aeiortu i:abcdefgklmnoprstvxz j:aeosu k:aeins l:adefilopstuy m:abeilmopsuy"
    " n:acdefgiklnopstuvy o:abcdefgijklmnoprstuvwx p:adehiloprstuy q:lu r:acdefgiklmnorstuvy"
    " s:acehiklmnopqstuwy t:acehilmoprstuwy u:abcdefgilmnprst v:aeio w:aehinors x:aceipt y:elmnopst z:aeio"
)
_USUAL_PAIRS = frozenset(entry[0] + second for entry in _FOLLOWERS.split() for second in entry[2:])
# What agents' clients and model services put before the ids of calls, messages and sessions.
_ID_PREFIXES = frozenset(
    """toolu srvtoolu mcptoolu tooluse tool call msg req resp chatcmpl fc ctc rs ws ses session prt
    thread turn run agent""".split()  # noqa: SIM905
)
_HEX = "0123456789abcdefABCDEF"
_ALPHANUMERIC = bytes(code for code in range(128) if chr(code).isalnum())
_WORD_MAP = bytes(ord("w") if code in _ALPHANUMERIC + b"+/_-" else ord(" ") for code in range(256))
_SEPARATORS = str.maketrans("+/_-=:", "      ")


def looks_random(word: str) -> bool:
    """Whether it is, or holds, a key with no known prefix.

    Hexadecimal digests, UUIDs, ULIDs, the ids of calls and messages, and file names do not count.
    """
    return bool(random_spans(word))


def random_spans(text: str) -> list[tuple[int, int]]:
    if len(text) < _LONG:
        return []
    marks, spans, end = text.encode("ascii", "replace").translate(_WORD_MAP) + b" ", [], 0
    while (start := marks.find(b"w" * _LONG, end)) >= 0:
        end = marks.find(b" ", start)
        word, before = text[start:end], text[max(start - 200, 0) : start]
        if not _is_path(word, before[-1:], text[end : end + 7]):
            if _is_random(word):
                spans.append((start, end + len(text[end : end + 2]) - len(text[end : end + 2].lstrip("="))))
        elif "://" in (before + word[:2]).rpartition(" ")[2].replace("file://", ""):
            for part in word.split("/"):  # An address often holds the key that opens it.
                if _is_random(part) and not part.islower():
                    spans.append((start, start + len(part)))
                start += len(part) + 1
    return spans


def oddness(word: str) -> float:
    """Above zero where neighbouring characters are likelier from a generator than from a person."""
    score = 0.0
    for part in word.translate(_SEPARATORS).split():
        if not part.strip(_HEX):
            continue
        lowered = part.lower()
        for at in range(len(part) - 1):
            first, second = part[at], part[at + 1]
            if first.isdigit() or second.isdigit():
                score += -0.3 if first.isdigit() and second.isdigit() else 1.2
            elif first.islower() and second.isupper():
                score += 0.8
            elif lowered[at : at + 2] not in _USUAL_PAIRS:
                score += 1.5
            else:
                score -= 1.0 if second.islower() else 0.5
    return score


def is_id(word: str) -> bool:
    parts = word.translate(_SEPARATORS).split()
    is_ulid = any(len(part) == 26 and part[0] == "0" and (part.isupper() or part.islower()) for part in parts)
    return is_ulid or not _ID_PREFIXES.isdisjoint(parts[:-1]) or not word.strip(_HEX + "-")


def _is_path(word: str, before: str, after: str) -> bool:
    # A backslash before n, t or a quote is an escape, as in JSON.
    if (before == "\\" and word[0] not in "nt") or (after[:1] == "\\" and after[1:2] not in "nt\"'"):
        return True
    if after[:1] == "." and after[1:2].islower():
        extension = "".join([char if char.isalnum() else " " for char in after[1:]]).split()[0]
        if len(extension) <= 5 and extension.islower():
            return True
    if "/" not in word:
        return False
    # Base64 has slashes too, but no plain words between them.
    return before in (".", "~") or word.islower() or any(map(_is_plain, word.split("/")))


def _is_plain(part: str) -> bool:
    return len(part) > 2 and part[1:].islower() and oddness(part) < 0


def _is_random(word: str) -> bool:
    if len(word) < _LONG or len(set(word)) < 10 or is_id(word):  # "xxxx..." is unusual, but not random.
        return False
    longest = max([len(part) for part in word.translate(_SEPARATORS).split() if part.strip(_HEX)], default=0)
    # Names in one case are often made of short parts and a short digest, as the ids of lessons are.
    if longest < (_LONG if word.islower() or word.isupper() else 9):
        return False
    return oddness(word) >= max(4, len(word) / 8)
