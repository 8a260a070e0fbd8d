"""Each lesson of a team's file as of the last import or export, which tells who changed it since."""

import msgspec

from hotstove.base.fnv import fnv1a
from hotstove.core.storage.store import Store
from hotstove.features.team import receipts


class Seen(msgspec.Struct, array_like=True):
    theirs: str  # Its mark in the file; empty if it has left.
    ours: str  # Its mark in the store; empty if it was not there.
    exported: bool  # From this store.


def read(store: Store, name: str) -> dict[str, Seen]:
    """By the id in the file. A damaged one counts as none, and the next import replaces it."""
    try:
        return msgspec.json.decode(store.trust.read(_file(name)) or b"{}", type=dict[str, Seen])
    except msgspec.DecodeError:
        return {}


def write(store: Store, name: str, seen: dict[str, Seen]) -> None:
    store.trust.write(_file(name), msgspec.json.encode(seen), durable=True)


def elsewhere(store: Store, name: str) -> set[str]:
    """The ids that other imported files hold."""
    others = receipts.read(store).keys() - {name}
    return {id for other in others for id, seen in read(store, other).items() if seen.theirs}


def _file(name: str) -> str:
    return f"import-{fnv1a(name)}.json"
