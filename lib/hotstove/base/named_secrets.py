"""Finds the value beside a secret's name: in an assignment, an option, a field or a sentence.

The looser the link between name and value, the more the value itself must look like a secret.
"""

from __future__ import annotations

from hotstove.base.random_words import is_id, oddness
from hotstove.base.secret_names import NAME_HINTS, PASSWORD, UNSURE, is_secret_name, secret_kind
from hotstove.base.secret_values import LONGEST_JUDGED, Value, compiled, fits, value_at
from hotstove.base.text import is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

_NAME_CHARS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_HINT = "|".join(sorted(NAME_HINTS, key=len, reverse=True))
_CLOSE = r"""(?:\\?["'`]|\*\*?|\]){0,3}"""
_IS = (
    r"(?:(?:has been|is|was) )?(?:set|changed|reset) to|(?:should|must|will) be|is|was|to|as|becomes|equals"
    r"|ist|lautet|auf|es|est|é|è|era|jest|är|это|—|–|-|->|→"
)
_OF = r"for|of|on|in|to|at|für|von|des|der|de|du|del|do|da|para|pour|per|voor|для|от|к"
# What may stand between the name and the value, from the tightest link to the loosest.
_ASSIGNMENT = r"=(?![=>~])|:-(?=[^\s}]{1,200}\})"
_FIELD = (
    rf"{_CLOSE}(?:: ?[\w\[\]|&]{{2,20}} =| ?(?::=|[:：]|\?=|=>|={{1,3}}|!==?)"
    rf"(?:(?:\*\*?|__?)(?= ))?| {{2,20}}=)"
    r"(?: [|>]-?(?=\r?\n))?(?:\r?\n {1,20}+(?![\w-]{1,80}:)|[ \t]{0,20})"
    rf"""|{_CLOSE},?\s{{1,20}}["']?value["']? ?[:=] ?|>(?=[^<\n]{{1,200}}</)"""
)
_SENTENCE = (
    rf"{_CLOSE}(?: (?:{_OF})(?: [^\s:]{{1,40}}(?<![.,;])){{1,5}}?(?::| (?:{_IS}):?)"
    rf"|(?: (?:variable|env var|value))? (?:{_IS}):?)(?: (?:now|still|just|currently))? "
    rf"|{_CLOSE} ?(?:是|为|為|は|는|은|设置为|改为)[:：]? ?"
)
_BESIDE = rf"{_CLOSE}(?: {{0,20}}\| {{1,20}}| ?\((?=['\"])|,? {{1,20}}|\t)"
_WORD = r"""(?<![^\s"'`(«“‘*])[^\s"'`/\\=]{8,80}+(?![^\s"'`])"""


class _Name:
    def __init__(self, text: str, hint_start: int, hint_end: int) -> None:
        lead, tail = text[max(hint_start - 60, 0) : hint_start], text[hint_end : hint_end + 40]
        self.start = hint_start - len(lead) + len(lead.rstrip(_NAME_CHARS))
        self.end = hint_end + len(tail) - len(tail.lstrip(_NAME_CHARS))
        self.text, self.before = text[self.start : self.end], text[max(self.start - 30, 0) : self.start]
        self.kind = secret_kind(self.text)
        if self.text.lower() == "key" and self.before.endswith(" "):  # "API key" is a name of two words.
            self.kind = secret_kind(f"{self.before[:-1].rpartition(' ')[2].lower()} key") or UNSURE
        if self.before.lower().endswith(("unexpected ", "near ", "--- ")):  # From a parser or a test runner.
            self.kind = self.kind and UNSURE
        if self.kind and is_id(self.text) and oddness(self.text) > 0:  # It holds "Pw" or "Key" by chance.
            self.kind = ""
        self.is_variable = self.text.isupper() and "_" in self.text


def named_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    at = searched = 0
    lowered = text.replace("İ", "i").lower()  # That letter alone would become two.
    while hint := compiled(_HINT).search(lowered, at):
        name = _Name(text, *hint.span())
        at = name.end
        if name.kind and (value := _value_of(name, text)):
            spans.append(value.span)
            at = value.span[1]
        elif name.kind not in ("", UNSURE):
            # A clearly random word close by is the secret, whatever the language or the order of words.
            first = max(name.start - 60, searched)
            first = max(text.rfind("\n", first, name.start), first)
            searched = at + len(text[at : at + 100].partition("\n")[0])
            spans += _random_words(text, first, searched)
    return spans


def _value_of(name: _Name, text: str) -> Value | None:
    is_read = name.before.endswith("$")  # What follows "$TOKEN" is the next argument.
    for link in (_ASSIGNMENT, _FIELD) if is_read else (_ASSIGNMENT, _FIELD, _SENTENCE, _BESIDE):
        if (gap := compiled(link).match(text, name.end)) and (value := _value_after(gap)):
            if len(value.text) > LONGEST_JUDGED:
                return value
            if not value.is_literal() or value.text == name.text:
                return None
            is_last = bool(compiled(r"""[.!]?(?:[\r\n"]|\Z)|[.,] """).match(text, value.span[1]))
            if _is_secret(name, link, value, is_last):
                return value
    return None


def _value_after(gap: Match[str]) -> Value | None:
    # Chinese, Japanese and Korean go on without a space.
    ascii_word = any(map(is_unspaced, gap[0])) and compiled(r"[!#-&(-_a-~]+|(?=\w)").match(
        gap.string, gap.end()
    )
    return Value(ascii_word[0].rstrip(",;"), gap.end()) if ascii_word else value_at(gap.string, gap.end())


def _is_secret(name: _Name, link: str, value: Value, is_last: bool) -> bool:
    if value.is_long_key():
        return True
    if name.kind == UNSURE:
        return link is not _BESIDE and value.is_clearly_random()
    if link is _ASSIGNMENT:
        is_command = value.quote == "`" and " " in value.text
        is_count = name.text == "PASS" and fits(r"\d{1,3}", value.text)
        return not is_command and not is_count
    if link is _BESIDE:
        return _is_argument(name, value)
    if value.looks_made_up() or (name.kind == PASSWORD and fits(r"\d{4,}", value.text)):
        return True
    if value.names_a_thing() or value.is_prose() or (is_secret_name(value.text) and not value.quote):
        return False
    if value.quote:
        if name.kind == PASSWORD or (link is _FIELD and value.quote != "`"):
            return True
        return " " not in value.text and name.text != "token"  # "The secret is `pass show db`" is a source.
    # A plain word counts where nothing follows it: "The password is swordfish."
    is_plain_name = name.is_variable or (name.kind == PASSWORD and name.text[1:] == name.text[1:].lower())
    return is_plain_name and is_last and len(value.text) >= 5 and value.text.isascii()


def _is_argument(name: _Name, value: Value) -> bool:
    """After an option or a command that sets a variable, any word is the value."""
    is_option = name.text[0] == "-" and not name.before.endswith(("`", "'"))
    if is_option or (name.is_variable and fits(r"(?s).*\b(?:ENV|setx|setenv|set(?: -\w+)?) ", name.before)):
        return not value.is_prose() and not fits(r"--?[a-z-]*(?:=.*)?|id=.*", value.text)
    is_sql = value.quote == "'" and (name.text == "PASSWORD" or name.before.lower().endswith("with "))
    is_compound = "_" in name.text or name.before.endswith(".") or name.text.lower().endswith("authtoken")
    is_default = name.is_variable and name.before.endswith(("('", '("')) and value.quote in ("'", '"')
    return is_sql or is_default or ((name.kind == PASSWORD or is_compound) and value.looks_made_up())


def _random_words(text: str, first: int, last: int) -> list[tuple[int, int]]:
    words = compiled(_WORD).finditer(text, first, last + 82)
    values = [Value(word[0].rstrip(",;"), word.start()) for word in words if word.start() < last]
    return [value.span for value in values if value.is_literal() and value.is_clearly_random()]
