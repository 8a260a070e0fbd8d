"""Put each lesson that format 1 mined to the tests of a claim. It keeps its id, whatever the result."""

import sqlite3

from hotstove.miner.format_1 import convert_lesson

_LESSONS_AT_ONCE = 5


def migrate(connection: sqlite3.Connection, position: int) -> int | None:
    sql = "SELECT rowid, lesson FROM origins WHERE rowid > ? ORDER BY rowid LIMIT ?"
    rows = connection.execute(sql, (position, _LESSONS_AT_ONCE)).fetchall()
    for _, lesson in rows:
        convert_lesson(connection, lesson)
    if rows:
        return int(rows[-1][0])
    connection.execute("DELETE FROM findings WHERE detector = 'cli'")
    connection.execute("DROP TABLE origins")
    connection.execute("DROP TABLE slips")
    return None
