"""Reading the files that people write."""

import os
import sys

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import KB


def decode(data: bytes, name: str) -> str:
    """Without a byte order mark, and with Unix line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise HotstoveError(f"{name} is not UTF-8 text (line {line}).", "Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_document(path: str, limit: int) -> str:
    try:
        with open(path, "rb", opener=_without_waiting) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise HotstoveError(
            f"Cannot read {path}: {error.strerror}.", "Check the path and its mode."
        ) from error
    if len(data) > limit:
        raise HotstoveError(f"{path} passes the limit of {limit // KB:,} KB.", "Shorten or split it.")
    return decode(data, path)


def _without_waiting(path: str, flags: int) -> int:
    """Without O_NONBLOCK, a FIFO in a cloned repository would hang the reader."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor
