"""What any project needs to rank and judge the machine's mined lessons: one small file, for Stop."""

import msgspec
from msgspec import Struct

from hotstove.base.errors import Unavailable
from hotstove.core.storage.store import Store

FILE = "claims.json"


class MachineClaim(Struct):
    key: str
    text: str
    since: float  # When it came to hold in every project.
    rate: float  # The share of sessions that make its mistake, in the projects that showed it.
    works: list[str]  # The marks of a step that makes its change.
    # These four are as in `ranking.Candidate`.
    prior: float
    cost: float
    cues: list[str]
    may_open: bool


def read(store: Store) -> dict[str, MachineClaim]:
    """By lesson id. A damaged file counts as none, and the next promotion replaces it."""
    try:
        data = store.machine.folder.read(FILE) if store.machine else None
        return msgspec.json.decode(data, type=dict[str, MachineClaim]) if data else {}
    except (Unavailable, msgspec.DecodeError):
        return {}
