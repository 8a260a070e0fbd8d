"""Exchanging lessons through PostgreSQL. Hooks never import this.

A machine writes only records of its own, each whole, and every machine draws the same result from the
same records. So sending twice, or in any order, changes nothing.
"""

import os

from hotstove.store import Store


def address(store: Store) -> str:
    """Empty when none is set. It may hold a password."""
    return os.environ.get("HOTSTOVE_SYNC_URL", "").strip() or store.config.sync.url.strip()
