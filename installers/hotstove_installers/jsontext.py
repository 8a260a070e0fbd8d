"""Changing a JSON document while every part that stays the same keeps its exact text."""

import json
import re
from typing import Any, NamedTuple, NoReturn

_SPACE = re.compile(r"[\ufeff \t\r\n]*")
_COLON = re.compile(r"\s*:\s*")
_DECODER = json.JSONDecoder()


class _Style(NamedTuple):
    indent: str
    newline: str


class _Member(NamedTuple):
    lead: str  # White space before it.
    key: str | None
    label: str  # The key and its colon, as written.
    source: str
    suffix: str  # White space before the comma or the closing bracket.


def parse(text: str) -> Any:
    """Strict JSON, as the clients read it. A blank file is an empty object."""
    if _SPACE.fullmatch(text):
        return {}
    return json.loads(text.removeprefix("\ufeff"), parse_constant=_refuse)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def rewrite(text: str, value: Any) -> str:
    """`text`, changed as little as it takes to mean `value`."""
    indent = re.search(r'\n([ \t]+)"', text)
    style = _Style(indent[1] if indent else "  ", "\r\n" if "\r\n" in text else "\n")
    if _SPACE.fullmatch(text):
        text += "{}" + style.newline
    start = _skip(_SPACE, text, 0)
    _, end = _DECODER.raw_decode(text, start)
    return text[:start] + _patched(text[start:end], value, "", style) + text[end:]


def _patched(source: str, new: Any, margin: str | None, style: _Style) -> str:
    """`margin` is the indentation of the value's line, or None inside a container written on one line."""
    old = json.loads(source)
    if json.dumps(old) == json.dumps(new):
        return source
    if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
        return _fresh(new, margin, style)
    members = _members(source)
    usual_lead = members[-1].lead if len(members) > 1 or "\n" in members[0].lead else " "
    parts: list[str] = []
    for key, value, member in _paired(members, new):
        lead = member.lead if member and member is not members[0] else usual_lead
        lead = lead if parts else members[0].lead
        inner = lead.rpartition("\n")[2] if "\n" in lead else None
        if member:
            suffix = "" if member is members[-1] else member.suffix
            parts.append(lead + member.label + _patched(member.source, value, inner, style) + suffix)
        else:
            label = "" if key is None else f"{_fresh(key, None, style)}: "
            parts.append(lead + label + _fresh(value, inner, style))
    return source[0] + ",".join(parts).rstrip() + members[-1].suffix + source[-1]


def _paired(members: list[_Member], new: Any) -> list[tuple[str | None, Any, _Member | None]]:
    """Each new key and value, with the old member whose text it builds on."""
    if isinstance(new, dict):
        by_key = {member.key: member for member in members}
        if repeated := [member.key for member in members if by_key[member.key] is not member]:
            raise ValueError(f"the key {json.dumps(repeated[0])} appears twice in one object")
        return [(key, value, by_key.get(key)) for key, value in new.items()]
    unused = dict(enumerate(members))
    same = []
    for value in new:
        index = next((index for index, old in unused.items() if json.loads(old.source) == value), -1)
        same.append(unused.pop(index, None))
    return [(None, value, same[index] or unused.get(index)) for index, value in enumerate(new)]


def _members(source: str) -> list[_Member]:
    members, position = [], 1
    while position < len(source):
        label = start = _skip(_SPACE, source, position)
        key = None
        if source[0] == "{":
            key, after_key = _DECODER.raw_decode(source, label)
            start = _skip(_COLON, source, after_key)
        _, end = _DECODER.raw_decode(source, start)
        comma = _skip(_SPACE, source, end)
        members.append(
            _Member(source[position:label], key, source[label:start], source[start:end], source[end:comma])
        )
        position = comma + 1
    return members


def _fresh(value: Any, margin: str | None, style: _Style) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=None if margin is None else style.indent)
    # UTF-8 cannot hold a lone surrogate, so it goes back to being an escape.
    return text.encode(errors="backslashreplace").decode().replace("\n", style.newline + (margin or ""))


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
