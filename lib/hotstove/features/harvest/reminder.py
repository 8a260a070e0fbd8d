"""Noticing with no network that a pull request may have merged: its additions reach this checkout.

That is no proof, since they may come from an unmerged branch. So it only leads to a message, and the
lessons stay until `harvest` has asked GitHub.
"""

import os

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.json_lines import JsonObject, dump_line, load_lines
from hotstove.base.limits import MB
from hotstove.base.text import one_line
from hotstove.common.agents_md import AGENTS_MD
from hotstove.core.storage.store import Store
from hotstove.features.harvest.settings import REMINDERS

_KEPT = 20


def add(store: Store, url: str, branch: str, additions: list[str]) -> None:
    """Without what AGENTS.md here says already, which would be no sign of a merge."""
    present = _agents_md(store)
    new = [text for text in map(one_line, additions) if text not in present]
    _write(store, [*_read(store), {"url": url, "branch": branch, "additions": new}][-_KEPT:])


def drop(store: Store, url: str) -> None:
    _write(store, [each for each in _read(store) if each["url"] != url])


def take(store: Store, room: int) -> str:
    """Once for each pull request. One addition is enough, since a reviewer may reword the others."""
    present, branch = _agents_md(store), store.project.branch
    for each in _read(store):
        if branch not in ("", each["branch"]) and any(text in present for text in each["additions"]):
            line = (
                f"hotstove: {AGENTS_MD} now has the lessons of {one_line(each['url'])}. "
                "Run `hotstove harvest` to remove them here, if it has merged."
            )
            if len(line) <= room:
                drop(store, each["url"])
                return line
    return ""


def _agents_md(store: Store) -> str:
    try:
        return one_line(read_document(os.path.join(store.project.root, AGENTS_MD), MB))
    except HotstoveError:
        return ""


def _read(store: Store) -> list[JsonObject]:
    return load_lines(store.folder.read(REMINDERS))


def _write(store: Store, reminders: list[JsonObject]) -> None:
    if reminders:
        store.folder.write(REMINDERS, b"".join(map(dump_line, reminders)))
    else:
        store.folder.remove(REMINDERS)
