"""JSON through the standard library's C half alone.

`import json` pulls in `re` and `enum`, which cost a tool hook more than all of its own work.
"""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Options())  # type: ignore[arg-type]


def loads(data: bytes) -> Any:
    """The first JSON value in `data`. Raises ValueError if there is none."""
    try:
        return _scan(data.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"), 0)[0]
    # The scanner reports through json.decoder, and raises SystemError when that is not loaded.
    except (StopIteration, SystemError, RecursionError) as error:
        raise ValueError("not valid JSON") from error


def dumps(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{dumps(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join([dumps(item) for item in value]) + "]"
    if value is None:
        return "null"
    return repr(value).lower()  # A number, True or False.


def load_lines(data: bytes | None) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file, without any line that a killed writer left torn."""
    rows = []
    for line in (data or b"").splitlines():
        try:
            row = loads(line)
        except ValueError:
            continue
        if isinstance(row, dict):
            rows.append(row)
    return rows
