"""Reads the value at a place in a text, and judges whether it could be a secret."""

from __future__ import annotations

from hotstove.base.random_words import is_id, oddness
from hotstove.base.secret_names import is_secret_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

MASK = "[redacted]"
LONGEST_JUDGED = 200  # A longer value is removed unread, so that no text is read again and again.
# A quote that a space follows is the end of another string, as in: ask("Password:", "x").
_QUOTED = (
    r"""(?!["'`](?:[,)]?\s))(?:"(?:[^"\\\n]|\\.)*+"|\$?'[^'\n]*+'|\\"(?:[^"\\\n]|\\[^"])*+\\"|`[^`\n]*+`"""
    r"|“[^“”\n]*+”|„[^„“\n]*+“|‘[^‘’\n]*+’|«[^«»\n]*+»|「[^「」\n]*+」)"
)
# Punctuation is part of a value, unless it closes a string, ends a command or starts the next assignment.
_BARE = (
    r"""[^\s"'`\\&;,|<、。，：；！？）」]|\\(?!["`n]).?|\\n(?=[a-z\d])|<(?!/\w+>)|["'`](?=[\w!@#$%^*+=?~(\[{-])"""
    r"""|[&;,|](?![\s"'`]|[&|] |(?:[a-z][a-z_.-]*|[A-Z][A-Z_]*|(?:[A-Z][a-z]+ ?)+)=[^=\s]|\Z)"""
)
_VALUE = rf"{_QUOTED}(?:(?![.,;:)\]}}>*/\x80-\U0010ffff])(?:{_QUOTED}|{_BARE})++)?|(?:{_BARE})++"
_VARIABLE = r"\\?\$(?:env:)?(?:[A-Z][A-Z_]*\d{0,2}(?:_[A-Z\d]+)*|[a-z_]+(?:[A-Z][a-z]+)*|\d)"
# A reference to a secret ($TOKEN, <token>, {{ token }}) is no secret, and is often the lesson.
_REFERENCES = (
    r"(?i:\[redacted\]|true|false|yes|no|on|off|none|null|nil|undefined|include|omit|same-origin|[01]|)",
    rf"{_VARIABLE}(?:[/:][\w./$-]*|{_VARIABLE})?|\[{_VARIABLE}\]|%[A-Z_]+%|%s",
    r"\\?\$\((?:[a-z<./$][\w./$~-]*(?:[ )].*)?)?|\\?\$\{(?:\{.*|[A-Za-z_]\w*(?:[}:.\[].*)?)",
    r"\{\{(?:[ .].*|[\w.]*\}*)|\{[A-Za-z_.]*\}|<[A-Za-z][\w -]*>|<[a-z]+(?:[-_][A-Za-z]+)*",
    r"[*x.•]{3,}|…|\W{1,2}|\d?>.?/.*|2>&1",
    r"(?:~|\.\.?|/Users|\b[A-Z]:)[/\\][\w./\\-]*|(?:/[a-z][a-z\d._-]*){2,}/?",
    r"(?:process\.env|import\.meta|os|self|this|settings|config|env|secrets|var|args|req|ENV)[.\[].*",
)
_REFERENCE = "|".join(_REFERENCES)
_CODE = (
    r"(?:[a-z]{3,}+|[A-Z][a-z]{2,}+)(?:[A-Z][a-z]{2,}+)*+(?:\((?:[a-z_.=]*\)?|[\"'].*)|\[[\w\"']{1,3}\]!?)"
    r"|_?[a-z]{3,}+\d*+(?:(?:[._]|::)[A-Za-z][A-Za-z\d]++)++[(\[].*"
)
_NAMES_A_THING = (
    r"[A-Z]{2,}\d?(?:_[A-Z]+\d?)+|--?[a-z][a-z-]*|[\w./-]*\.[a-z]{1,4}(?::[\d:-]+)?|\w+://.*|v?\d+(?:\.\d+)+"
    r"|(?i:(?:hs|rs|es|sha|aes|utf|base|argon|pbkdf|ed|oauth|uint|int|bytes)-?\d+(?:id)?(?:-\w+)*)"
    r"|\d{1,4}-?(?:[a-z]{1,2}|bits?|bytes?|chars?)|\d{4}-\d\d-\d\d.*|#\d+"
)
_PROSE = (
    r"(?i:a|after|all|also|always|an|and|any|argument|as|at|because|before|blank|boolean|both|but|by|can"
    r"|correct|does|empty|every|fails|fine|first|flag|for|from|given|good|has|header|here|hidden|if|in"
    r"|incorrect|instead|invalid|is|it|its|kept|known|long|must|needs|never|not|now|of|ok|okay|one|only"
    r"|option|optional|or|prefix|present|public|read|reset|right|safe|secure|sent|set|short|should|shown|so"
    r"|still|str|string|strong|takes|text|that|the|there|this|to|too|unknown|unless|unset|valid|was|weak"
    r"|what|when|whenever|will|with|without|works|wrong|your)|[A-Za-z][a-z-]+(?:ed|ing|ly|[ai]ble|ive|tion|ory)"
)
_compiled: dict[str, Pattern[str]] = {}


def compiled(pattern: str) -> Pattern[str]:
    if pattern not in _compiled:
        import re

        _compiled[pattern] = re.compile(pattern)
    return _compiled[pattern]


def fits(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).fullmatch(text))


def value_at(text: str, at: int) -> Value | None:
    raw = compiled(_VALUE).match(text, at)
    return Value(raw[0], at) if raw else None


class Value:
    """A value without its quotes, and without the punctuation after it."""

    def __init__(self, raw: str, start: int) -> None:
        self.quote = ""
        if fits(_QUOTED, raw):
            opening = 2 if raw[0] in "\\$" else 1
            self.quote = raw[opening - 1]
            raw, start = raw[opening : -2 if raw[0] == "\\" else -1], start + opening
        elif len(raw) <= LONGEST_JUDGED:
            while raw.endswith((".", ":")) or _closes_more_than_it_opens(raw):
                raw = raw[:-1]
            if len(raw) > 4 and raw[:2] == raw[-2:] == "**":
                raw, start = raw[2:-2], start + 2
        self.text, self.span = raw, (start, start + len(raw))

    def is_literal(self) -> bool:
        """Whether it is the secret itself, and no variable, placeholder, path or switch."""
        text = self.text if self.quote else self.text.lstrip("\"'`")
        if len(text) > LONGEST_JUDGED:
            return True
        if self.quote == "'" and fits(r"\$\w+", text):  # The shell expands nothing inside these quotes.
            return not (is_secret_name(text) and text.isupper())
        return not fits(_REFERENCE, text) and bool(self.quote or not fits(_CODE, text))

    def is_prose(self) -> bool:
        return not self.quote and fits(_PROSE, self.text.rstrip("!?"))

    def names_a_thing(self) -> bool:
        """Whether it is a variable, option, file, address, algorithm, amount or date."""
        return fits(_NAMES_A_THING, self.text)

    def looks_made_up(self) -> bool:
        """Whether it is unlike a word, and unlike a name that is made of words."""
        text = self.text[:80]
        if len(text) < 6 or " " in text or not text.isascii() or self.names_a_thing():
            return False
        has_digit = not text.isdigit() and fits(r".*(?:\d.*[A-Za-z]|[A-Za-z].*\d).*", text)
        return has_digit or fits(r".*\w[!@#$%^&+?~]+\w.*", text) or oddness(text) > 2

    def is_long_key(self) -> bool:
        """Hexadecimal keys and UUIDs count too: beside a secret's name, they are no digests or ids."""
        text = self.text[:80]
        if not fits(r"(?=.*(?:[A-Za-z\d]{12}|[\da-f]{8}))[\w+/=.~-]{16,}", text) or self.names_a_thing():
            return False
        return fits(r"[\da-fA-F-]+", text) or (oddness(text) > 0 and not is_id(text))

    def is_clearly_random(self) -> bool:
        text = self.text[:80]
        if len(text) < 8 or text.islower() or text.isupper() or is_id(text) or not self.looks_made_up():
            return False
        return oddness("".join(filter(str.isalnum, text))) >= 3


def _closes_more_than_it_opens(raw: str) -> bool:
    return any(
        raw.endswith(pair[1]) and raw.count(pair[1]) > raw.count(pair[0]) for pair in ("()", "[]", "{}")
    )
