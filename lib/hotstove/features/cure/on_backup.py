"""The cures that are applied, in every project."""

import msgspec

from hotstove.features.cure import records


def on_backup(now: float) -> object:
    return msgspec.to_builtins([each for each in records.read() if each.until is None]) or None
