"""What a command line says about its output. A rough reading is enough for that."""

from __future__ import annotations

import re

_READ_CHARS = 20_000
_HEREDOC = r"""(?s)<<-? ?['"]?(\w{1,40})['"]?([^\n]{0,300})\n.*?(?:\n\s{0,8}\1\b|\Z)"""
_QUOTED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*+"|\\."""
_LEAD = r"(?:(?:do|then|else|if|while|time|sudo|xargs(?: -\S+)*|[!{]|\w+=\S*)(?: +|$))*+"
_SHOWS_TEXT = (
    r"(?:cat|bat|head|tail|less|grep|egrep|rg|ag|sed|awk|cut|sort|uniq|wc|tr|tee|jq|diff|echo|printf|ls|find"
    r"|cd|sleep|true|for|done|fi|read|gh|glab|curl|journalctl|(?:Get|Select|Where|Sort)-\w+|\}"
    r"|(?:docker|kubectl)(?: compose)? logs|git(?!.* (?:commit|push|merge|rebase|am|hook)\b))(?: |$)"
)


def steps(command: str) -> list[str]:
    """The simple commands, without here-documents, and with no separator left inside quotes."""
    text = re.sub(_HEREDOC, r"\2\n", command[:_READ_CHARS])
    text = re.sub(_QUOTED, _unquoted, text)
    parts = re.split(r"[|;\n()`]|(?<![<>])&", text)
    bare = [re.sub(f"^{_LEAD}", "", part.strip()) for part in parts]
    return [step for step in bare if step and step[0] != "#"]


def _unquoted(quoted: re.Match[str]) -> str:
    if quoted[0].startswith('"$('):  # It runs a command, as in: test -z "$(gofmt -l .)"
        return quoted[0][1:-1]
    return re.sub(r"""[|;&\n()`'"\\]""", " ", quoted[0]).strip() or " "


def only_shows_text(ran: list[str]) -> bool:
    """Whether the output is stored text, such as a log or search hits, so that no check ran now."""
    return bool(ran) and all(re.match(_SHOWS_TEXT, step) for step in ran)
