"""Files with one JSON object on each line."""

import json

# dict[str, typing.Any]. The prompt and tool hooks leave `typing` out: it costs half an interpreter start.
JsonObject = dict[str, "Any"]  # type: ignore[name-defined]  # noqa: F821


def dump_line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def load_lines(data: bytes | None) -> list[JsonObject]:
    """Without any line that a killed writer left unfinished."""
    rows = []
    for line in (data or b"").splitlines():
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict):
            rows.append(row)
    return rows
