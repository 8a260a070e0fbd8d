"""Reading HEAD from git's reftable format (Documentation/technical/reftable in git's source)."""

import os

from hotstove.base.limits import KB, MB

_HEADER_BYTES = {b"REFT\x01": 24, b"REFT\x02": 28}
_SYMBOLIC = 3


def head_target(folder: str) -> str:
    """The ref that HEAD points to. Nothing if it is detached, or if git is rewriting the tables."""
    try:
        with open(os.path.join(folder, "tables.list"), "rb") as listing:
            tables = listing.read(64 * KB).split()
        for name in reversed(tables):  # The newest table that has HEAD decides.
            with open(os.path.join(folder, os.fsdecode(name)), "rb") as table:
                if (target := _head_in(table.read(MB))) is not None:
                    return os.fsdecode(target)
    except (OSError, LookupError, ValueError):
        pass
    return ""


def _head_in(table: bytes) -> bytes | None:
    """Refs are sorted, and only a few such as AUTO_MERGE come before HEAD, so it is in the first block."""
    at = _HEADER_BYTES[table[:5]]
    id_bytes = 32 if table[24:at] == b"s256" else 20
    if table[at : at + 1] != b"r":
        return None  # It holds no refs.
    block_end = int.from_bytes(table[at + 1 : at + 4])
    if block_end > len(table):
        raise ValueError("The table is cut short.")
    at, name = at + 4, b""
    # The block ends with a list of 3-byte offsets, and then their number.
    records_end = block_end - 2 - 3 * int.from_bytes(table[block_end - 2 : block_end])
    while at < records_end and name < b"HEAD":
        shared, at = _number(table, at)
        length_and_kind, at = _number(table, at)
        length, kind = divmod(length_and_kind, 8)
        name = name[:shared] + table[at : at + length]
        _, at = _number(table, at + length)
        # The other kinds hold that many object ids.
        size, at = _number(table, at) if kind == _SYMBOLIC else (kind * id_bytes, at)
        if name == b"HEAD":
            return table[at : at + size] if kind == _SYMBOLIC else b""
        at += size
    return None


def _number(data: bytes, at: int) -> tuple[int, int]:
    """One of git's variable-length integers, and where it ends."""
    value = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        value = (value + 1) << 7 | data[at] & 0x7F
    return value, at + 1
