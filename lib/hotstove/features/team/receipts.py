"""The hash of each lessons file as a person last imported it. Session start imports this module."""

import os

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.json_lines import dump_line, load_lines
from hotstove.base.limits import MB
from hotstove.base.paths import relative_to
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core.storage.store import Store

DEFAULT_FILE = ".hotstove/lessons.md"
FILE_BYTES = 4 * MB
RECEIPTS = "imports.json"  # In the trust folder.
MAX_FILES = 20
_TOLD = "imports-told"
_TOLD_HASHES = 100


def name_of(store: Store, path: str) -> str:
    """The same in every worktree."""
    return scrub(relative_to(os.path.realpath(path), store.project.root))


def content_hash(text: str) -> str:
    """Of decoded text, so that a checkout with other line ends is no change."""
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def read(store: Store) -> dict[str, str]:
    return next(iter(load_lines(store.trust.read(RECEIPTS))), {})


def write(store: Store, name: str, text: str) -> None:
    others = [(other, seen) for other, seen in read(store).items() if other != name]
    receipts = dict([*others, (name, content_hash(text))][-MAX_FILES:])
    store.trust.write(RECEIPTS, dump_line(receipts), durable=True)


def notice(store: Store, room: int) -> str:
    """Once for each content that was not imported. It quotes nothing from the file."""
    for name, imported in ({DEFAULT_FILE: ""} | read(store)).items():
        path = os.path.join(store.project.root, os.path.expanduser(name))
        if not os.path.isfile(path):
            continue
        try:
            current = content_hash(read_document(path, FILE_BYTES))
        except HotstoveError:
            current = f"unreadable-{os.path.getsize(path)}"  # `import` will say why.
        if current == imported or current in (told := (store.folder.read(_TOLD) or b"").decode().split()):
            continue
        shown = clip(one_line(name), 200)
        state = "changed since you imported it" if imported else "has lessons that you have not imported"
        command = "hotstove import" + f" {shown}" * (name != DEFAULT_FILE)  # So it works in any subfolder.
        line = f"hotstove: {shown} {state}. Nothing new is injected until you run `{command}`."
        if len(line) + 2 <= room:
            store.folder.write(_TOLD, "\n".join([*told, current][-_TOLD_HASHES:]).encode())
            return line
    return ""
