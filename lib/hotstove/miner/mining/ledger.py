"""The tables of mining: failures, which lesson answers each cause, and deliveries."""

from hotstove.core import tables
from hotstove.core.finding import Finding
from hotstove.core.storage.store import Store
from hotstove.miner.mining.records import Case, Delivery, Occurrence, Origin

_RECENT_CASES = 40
_RECENT_SLIPS = 500
_SLIPS = 50_000
_DELIVERIES = 100_000
_SESSIONS = 20_000
_LESSONS = 2000
_OF_LESSON = "FROM slips JOIN causes USING (cause) WHERE lesson = ?"


def add_slip(store: Store, slip: Occurrence, cause: str) -> None:
    values = (slip.call, cause, slip.session, slip.agent, slip.time)
    store.history.write("INSERT OR IGNORE INTO slips VALUES (?, ?, ?, ?, ?, NULL, NULL)", *values)


def add_case(store: Store, case: Case) -> None:
    finding, detail = case.finding, case.detail
    values = (
        detail.call,
        detail.cause,
        finding.session,
        detail.agent,
        finding.time,
        finding.key,
        finding.score,
    )
    store.history.write("REPLACE INTO slips VALUES (?, ?, ?, ?, ?, ?, ?)", *values)


def leading_key(store: Store, cause: str) -> str:
    """Each session gives one vote, as strong as its surest fix. The later fix wins a tie."""
    votes = "SELECT key, max(score) AS score, max(time) AS time FROM slips WHERE cause = ? AND key NOT NULL"
    key: str = store.history.value(
        f"SELECT key FROM ({votes} GROUP BY key, session)"
        " GROUP BY key ORDER BY round(sum(score), 1) DESC, max(time) DESC LIMIT 1",
        cause,
    )
    return key


def lesson_for(store: Store, cause: str) -> str | None:
    lesson: str | None = store.history.value("SELECT lesson FROM causes WHERE cause = ?", cause)
    return lesson


def cases(store: Store, lesson: str) -> list[Case]:
    """The latest, oldest first."""
    ids = f"SELECT 'cli:' || call AS id, session {_OF_LESSON} AND key NOT NULL ORDER BY time DESC"
    sql = (
        f"SELECT finding FROM ({ids} LIMIT {_RECENT_CASES}) CROSS JOIN findings USING (id, session)"
        " WHERE detector = 'cli' ORDER BY time, id"
    )
    return [Case.of(finding) for finding in store.history.records(Finding, sql, lesson)]


def slips(store: Store, lesson: str, limit: int = _RECENT_SLIPS) -> list[Occurrence]:
    """The latest, oldest first."""
    sql = f"SELECT call, session, agent, time {_OF_LESSON} ORDER BY time DESC, call LIMIT ?"
    return [Occurrence(*row) for row in reversed(store.history.rows(sql, lesson, limit))]


def slips_in(store: Store, lesson: str, session: str) -> set[str]:
    return {
        call for (call,) in store.history.rows(f"SELECT call {_OF_LESSON} AND session = ?", lesson, session)
    }


def note_session(store: Store, session: str, began: float, calls: int, withheld: bool | None) -> None:
    store.history.write(
        "INSERT INTO shell_sessions VALUES (?, ?, ?, ?) ON CONFLICT (session)"
        " DO UPDATE SET began = min(began, excluded.began), calls = calls + excluded.calls",
        *(session, began, calls, withheld),
    )


def sessions_between(store: Store, start: float, end: float) -> int:
    sql = "SELECT count(*) FROM shell_sessions WHERE began > ? AND began <= ?"
    count: int = store.history.value(sql, start, end)
    return count


def origin(store: Store, lesson: str) -> Origin | None:
    return next(
        iter(store.history.records(Origin, "SELECT origin FROM origins WHERE lesson = ?", lesson)), None
    )


def deliveries(store: Store, lesson: str) -> list[Delivery]:
    """Oldest first."""
    columns = "session, agent, time, event, occasion, outcome"
    rows = store.history.rows(f"SELECT {columns} FROM deliveries WHERE lesson = ? ORDER BY time", lesson)
    return [Delivery(*row) for row in rows]


def mark_stale(store: Store, lessons: set[str]) -> None:
    if lessons:
        store.history.write_many("UPDATE origins SET stale = 1 WHERE lesson = ?", [(id,) for id in lessons])


def drop(store: Store, lesson: str) -> None:
    tables.remove_mined_lesson(store, lesson)
    for table in ("origins", "causes"):
        store.history.write(f"DELETE FROM {table} WHERE lesson = ?", lesson)


def prune(store: Store) -> None:
    history = store.history
    for table, time, cap in (
        ("slips", "time", _SLIPS),
        ("deliveries", "time", _DELIVERIES),
        ("shell_sessions", "began", _SESSIONS),
    ):
        oldest = f"SELECT rowid FROM {table} ORDER BY {time} DESC LIMIT -1 OFFSET ?"
        if history.value(f"SELECT count(*) FROM {table}") > cap:
            history.write(f"DELETE FROM {table} WHERE rowid IN ({oldest})", cap)
    stalest = "SELECT id FROM mined ORDER BY json_extract(lesson, '$.last_seen') DESC LIMIT -1 OFFSET ?"
    if history.value("SELECT count(*) FROM mined") > _LESSONS:
        for (lesson,) in history.rows(stalest, _LESSONS):
            drop(store, lesson)
