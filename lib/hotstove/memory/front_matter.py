"""The part of YAML that a note's front matter needs: keys with a value or a list of values."""

import re

from hotstove.base.errors import HotstoveError

_FENCED = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_QUOTED = r"""\"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_ITEM = re.compile(rf"\s*+({_QUOTED}|\{{[^{{}}]*+\}}|[^,]++)")
_SCALAR = re.compile(rf"({_QUOTED})\s*(?:#.*)?")
_KEY = re.compile(r"([A-Za-z][\w-]*+)\s*+:(.*)")
_FIELDS = ("kind", "topic", "confidence", "sources", "accessedat", "expiresat", "profile")
_BLOCK_MARKS = (">", ">-", "|", "|-")


def split(text: str) -> tuple[dict[str, list[str]], str]:
    """The fields and the body. Keys lose their case, hyphens and underscores; each value is a list."""
    fenced = _FENCED.match(text)
    if not fenced:
        raise HotstoveError("The note has no front matter.", "Begin it with fields between two `---` lines.")
    fields: dict[str, list[str]] = {}
    values: list[str] | None = None
    depth, in_list = 0, False
    first = text.count("\n", 0, fenced.start(1)) + 1
    for number, line in enumerate(fenced[1].split("\n"), first):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content or content.startswith("#"):
            continue
        if values is not None and content.split()[0] == "-":
            values.append(_scalar(content[1:]))
            depth, in_list = indent, True
        elif values is not None and indent > depth and (in_list or not _is_field(content)):
            values[-1:] = [" ".join([*values[-1:], _scalar(content)])]
        elif field := _KEY.fullmatch(content):
            key = _key(field[1])
            if key in fields:
                raise HotstoveError(f"Line {number} gives `{field[1]}` a second time.", "Keep one.")
            values, depth = fields.setdefault(key, _values(field[2].strip(), key)), indent
            in_list = False
        else:
            raise HotstoveError(f"Line {number} of the note is not `key: value`.", "Mend or remove it.")
    filled = {key: [value for value in each if value] for key, each in fields.items()}
    return filled, text[fenced.end() :].strip()


def _key(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _is_field(content: str) -> bool:
    """A stray space before one of a note's own keys does not make it a part of the value above."""
    return _key(content.partition(":")[0].strip()) in _FIELDS


def _values(text: str, key: str) -> list[str]:
    if key == "sources" and (listed := re.fullmatch(r"\[(.*)\](?:\s+#.*)?", text)):
        return [_scalar(item) for item in _ITEM.findall(listed[1])]
    return [] if text in _BLOCK_MARKS else [value for value in [_scalar(text)] if value]


def _scalar(text: str) -> str:
    if quoted := _SCALAR.fullmatch(text.strip()):
        inner = quoted[1][1:-1]
        return (
            inner.replace("''", "'") if quoted[1][0] == "'" else re.sub(r'\\(["\\])', r"\1", inner)
        ).strip()
    plain = re.split(r"(?:^|\s)#(?:\s|$)", text.strip(), maxsplit=1)[0].strip()
    return "" if plain in ("null", "~", "[]") else plain
