"""Giving a new session's shell the cures that a person has applied."""

import os

from hotstove.base import paths
from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.cure import FILE

_MARK = b" # hotstove cure\n"


def on_open(store: Store, event: HookEvent, now: float) -> None:
    if not os.path.exists(os.path.join(paths.data_root(), FILE)):
        return
    from hotstove.features.cure import records, silencing
    from hotstove.features.cure.allowed_changes import shell_line

    if event.shell_file:
        cures = [each.cure for each in records.in_force(store.project).values() if each.cure.fits_a_template]
        _write(event.shell_file, [line for line in dict.fromkeys(map(shell_line, cures)) if line])
    silencing.update(store, records.read())


def _write(path: str, lines: list[str]) -> None:
    """The client keeps the file when a session is resumed or compacted, so our earlier lines are replaced."""
    if not (lines or os.path.exists(path)):
        return
    with open(path, "a+b") as file:
        file.seek(0)
        old = file.readlines()
        new = [line.rstrip(b"\n") + b"\n" for line in old if not line.endswith(_MARK)]
        new += [os.fsencode(line) + _MARK for line in lines]
        if new != old:
            file.truncate(0)
            file.writelines(new)
