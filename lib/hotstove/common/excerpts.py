"""Quoting text that someone else wrote."""

import re

from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line, start_of

_READ_CHARS = 8000


def excerpt(text: str, limit: int) -> str:
    """One line without colour codes. Secrets go before it is clipped: half of one is not recognised."""
    return clip(one_line(scrub(uncoloured(start_of(text, _READ_CHARS)))), limit)


def uncoloured(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]{0,30}[A-Za-z]", "", text)
