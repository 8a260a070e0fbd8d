"""What the clients share in finding the files that they give their agent to read."""

import os

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import KB

_FILE_BYTES = 256 * KB


def text_of(path: str) -> str:
    """Nothing for a file that is absent, unreadable or very large. A lesson is then merely repeated."""
    try:
        return read_document(path, _FILE_BYTES) if os.path.isfile(path) else ""
    except HotstoveError:
        return ""


def folders_above(folder: str) -> list[str]:
    """From the top of the disk down to this one."""
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [*folders_above(parent), folder]
