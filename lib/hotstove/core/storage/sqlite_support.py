"""What hotstove needs of the SQLite library that Python was built with."""

import sqlite3
import sys
from contextlib import closing
from functools import cache

from hotstove.base.errors import Unavailable

# The first with generated columns, which format 1 has. tests/test_sql.py keeps newer syntax out.
OLDEST = (3, 31)
_TRIALS = {"FTS5": "SELECT fts5_source_id()", "JSON": "SELECT json('1')"}


def require_sqlite() -> None:
    """Before history.db is opened: an older library would report a sound file as corrupt."""
    is_old = sqlite3.sqlite_version_info < OLDEST
    if is_old or _missing():
        lack = "is too old" if is_old else f"lacks {' and '.join(_missing())}"
        raise Unavailable(
            f"SQLite {sqlite3.sqlite_version}, which {sys.executable} uses, {lack}. "
            f"hotstove needs {OLDEST[0]}.{OLDEST[1]} or later, with FTS5 and JSON.",
            "Get a Python that brings its own, as `uv python install` does, and install hotstove again "
            "with PYTHON set to its path.",
        )


@cache
def _missing() -> list[str]:
    missing = []
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, trial in _TRIALS.items():
            try:
                connection.execute(trial)
            except sqlite3.OperationalError:
                missing.append(name)
    return missing
