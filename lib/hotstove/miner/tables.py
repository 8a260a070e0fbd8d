"""The SQL of the miner's tables, but for that of deliveries and of the reports on effect."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from hotstove.base.limits import WEEK
from hotstove.core.storage.store import Store
from hotstove.core.tables import remove_mined_lesson
from hotstove.miner.claims.passes import Checksums, Pass, checksums
from hotstove.miner.claims.session_cues import SESSIONS, SessionCues
from hotstove.miner.fixes.records import Case, Cost

FOLLOW_LESSONS = ("failures", "causes", "claims", "passes", "checkouts", "deliveries", "shell_sessions")
PASS_SESSIONS = 150  # Passes are kept from so many of the latest sessions.

_RECENT_CASES = 60
_CUES = 80  # Of one session.
_CAPS = (
    ("prefixed_skills", "name", "time", 1000),
    ("failures", "rowid", "time", 50_000),
    ("deliveries", "rowid", "time", 100_000),
    ("shell_sessions", "rowid", "began", 20_000),
    ("passes", "marks", "last", 20_000),
    ("checkouts", "checkout", "time", 2000),
)
_CLAIMS = 2000
_OF_LESSON = "FROM failures JOIN causes USING (cause) WHERE lesson = ?"


class Occurrence(Struct):
    call: str
    session: str
    agent: str
    time: float


def add_failures(store: Store, rows: list[tuple[Occurrence, str, bool]]) -> None:
    """Each with its cause, and whether its error is a known kind of mistake."""
    values = [(each.session, each.call, cause, each.agent, each.time, known) for each, cause, known in rows]
    store.history.write_many(
        "INSERT OR IGNORE INTO failures VALUES (?, ?, ?, ?, ?, ?, NULL, 0, 0, 0)", values
    )


def add_case(store: Store, case: Case, cost: Cost) -> None:
    values = (case.session, case.call, case.cause, case.agent, case.time, case, *astuple(cost))
    store.history.write("REPLACE INTO failures VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?)", *values)


def cases(store: Store, lesson: str) -> list[Case]:
    """The latest, oldest first."""
    sql = f"SELECT record {_OF_LESSON} AND record NOT NULL ORDER BY time DESC, call LIMIT {_RECENT_CASES}"
    return store.history.records(Case, sql, lesson)[::-1]


def case_of(store: Store, session: str, call: str) -> Case | None:
    sql = "SELECT record FROM failures WHERE session = ? AND call = ? AND record NOT NULL"
    return next(iter(store.history.records(Case, sql, session, call)), None)


def occurrences(store: Store, lesson: str, limit: int = -1) -> list[Occurrence]:
    """The latest, oldest first."""
    sql = f"SELECT DISTINCT call, session, agent, time {_OF_LESSON} ORDER BY time DESC, call LIMIT ?"
    return [Occurrence(*row) for row in reversed(store.history.rows(sql, lesson, limit))]


def usual_cost(store: Store, lesson: str) -> float:
    """In model requests."""
    return float(store.history.value(f"SELECT avg(requests) {_OF_LESSON} AND requests > 0", lesson) or 1.0)


def lessons_for(store: Store, causes: Iterable[str]) -> set[str]:
    sql = "SELECT lesson FROM causes WHERE cause IN (SELECT value FROM json_each(?))"
    return {lesson for (lesson,) in store.history.rows(sql, msgspec.json.encode(list(causes)).decode())}


def failure_times(store: Store, causes: list[str]) -> dict[str, tuple[float, float]]:
    """The first and the last of each session, whether or not they were fixed."""
    sql = """SELECT session, min(time), max(time) FROM failures
        WHERE cause IN (SELECT value FROM json_each(?)) GROUP BY session"""
    rows = store.history.rows(sql, msgspec.json.encode(causes).decode())
    return {session: (first, last) for session, first, last in rows}


def lessons_of_conversation(store: Store, session: str, agent: str) -> dict[str, float]:
    """The lessons whose mistakes it made, each with the last time."""
    sql = """SELECT lesson, max(time) FROM failures JOIN causes USING (cause)
        WHERE session = ? AND agent = ? GROUP BY 1"""
    return dict(store.history.rows(sql, session, agent))


def lesson_with_key(store: Store, key: str) -> str | None:
    found: str | None = store.history.value("SELECT lesson FROM claims WHERE key = ?", key)
    return found


def file_under(store: Store, case: Case, lesson: str) -> None:
    store.history.write("REPLACE INTO causes VALUES (?, ?)", case.cause, lesson)
    store.history.write(
        "INSERT INTO claims (lesson, key, form, learned) VALUES (?, ?, ?, 0)"
        " ON CONFLICT (lesson) DO UPDATE SET key = excluded.key",
        *(lesson, case.key, case.form),
    )


def claim(store: Store, lesson: str, columns: str) -> Any:
    return next(iter(store.history.rows(f"SELECT {columns} FROM claims WHERE lesson = ?", lesson)), None)


def claim_forms(store: Store) -> dict[str, list[str]]:
    """For every claim, by its lesson's id."""
    text = store.history.value("SELECT json_group_object(lesson, json(form)) FROM claims")
    return msgspec.json.decode(text, type=dict[str, list[str]])


def update_claim(store: Store, lesson: str, **values: object) -> None:
    columns = ", ".join(f"{name} = ?" for name in values)
    store.history.write(f"UPDATE claims SET {columns} WHERE lesson = ?", *values.values(), lesson)


def mark_stale(store: Store, lessons: set[str]) -> None:
    if lessons:
        store.history.write_many("UPDATE claims SET stale = 1 WHERE lesson = ?", [(id,) for id in lessons])


def stale_claims(store: Store, limit: int = -1) -> list[str]:
    return [
        id
        for (id,) in store.history.rows("SELECT lesson FROM claims WHERE stale ORDER BY rowid LIMIT ?", limit)
    ]


def warnings(store: Store, limit: int) -> list[tuple[str, str, str | None]]:
    """The id, terms and plan of the latest lessons that may be shown ahead of their failures."""
    sql = """SELECT lesson, warning, plan FROM claims WHERE warning NOT NULL
        AND lesson IN (SELECT id FROM mined WHERE kept) ORDER BY learned DESC LIMIT ?"""
    return store.history.rows(sql, limit)


def first_times(store: Store, since: float) -> dict[str, dict[str, float]]:
    """For each lesson and session, when its mistake was first made, or its warning was followed."""
    sql = """SELECT lesson, session, min(time) FROM (
        SELECT lesson, session, time FROM causes JOIN failures USING (cause) WHERE time >= ?1
        UNION ALL SELECT lesson, session, 1e18 FROM shell_sessions JOIN deliveries USING (session)
            WHERE began >= ?1 AND outcome = 'held'
    ) GROUP BY 1, 2"""
    found: dict[str, dict[str, float]] = {}
    for lesson, session, time in store.history.rows(sql, since):
        found.setdefault(lesson, {})[session] = time
    return found


def add_passes(store: Store, times: dict[bytes, list[float]]) -> None:
    store.history.write_many(
        "INSERT INTO passes VALUES (?, ?, ?, ?) ON CONFLICT (marks) DO UPDATE"
        " SET count = count + excluded.count, first = min(first, excluded.first),"
        " last = max(last, excluded.last)",
        [(marks, min(each), max(each), len(each)) for marks, each in times.items()],
    )


def passes_with(store: Store, marks: list[str]) -> list[Pass]:
    """Those that have all these marks, and seldom another."""
    sql = f"SELECT * FROM passes WHERE {' AND '.join(['instr(marks, ?)'] * len(marks))}"
    rows = store.history.rows(sql, *[checksums([mark]) for mark in marks]) if marks else []
    return [Pass(Checksums(data), *rest) for data, *rest in rows]


def known_checkouts(store: Store) -> dict[str, str]:
    """The first session of each."""
    return dict(store.history.rows("SELECT checkout, first_session FROM checkouts"))


def add_checkout(store: Store, checkout: str, session: str, time: float) -> None:
    store.history.write("INSERT OR IGNORE INTO checkouts VALUES (?, ?, ?)", checkout, session, time)


def put_prefixed_skill(store: Store, full_name: str, time: float) -> None:
    row = (full_name.rpartition(":")[2], full_name, time)
    store.history.write("INSERT OR REPLACE INTO prefixed_skills VALUES (?, ?, ?)", *row)


def full_skill_name(store: Store, name: str) -> str:
    return str(store.history.value("SELECT full_name FROM prefixed_skills WHERE name = ?", name) or "")


def note_session(store: Store, began: float, seen: SessionCues, withheld: bool | None) -> bool:
    """Add to what is known of a session. Returns whether it is new."""
    known = store.history.records(
        dict[str, float], "SELECT coalesce(cues, '{}') FROM shell_sessions WHERE session = ?", seen.id
    )
    cues = dict(sorted((seen.cues | (known[0] if known else {})).items(), key=lambda item: item[1])[:_CUES])
    store.history.write(
        "INSERT INTO shell_sessions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (session) DO UPDATE"
        " SET began = min(began, excluded.began), calls = calls + excluded.calls, cues = excluded.cues,"
        " conversations = conversations + excluded.conversations",
        *(seen.id, began, seen.calls, withheld, cues, seen.conversations),
    )
    return not known


def session_count(store: Store, most: int) -> int:
    return int(store.history.value("SELECT count(*) FROM (SELECT 1 FROM shell_sessions LIMIT ?)", most))


def recent_sessions(store: Store) -> tuple[float, list[SessionCues]]:
    """When the first of them began; and they, oldest first."""
    columns = "began, session, calls, max(conversations, 1), coalesce(cues, '{}')"
    sql = f"SELECT {columns} FROM shell_sessions ORDER BY began DESC LIMIT ?"
    rows = store.history.rows(sql, SESSIONS)[::-1]
    sessions = [
        SessionCues(id, calls, count, msgspec.json.decode(cues)) for _, id, calls, count, cues in rows
    ]
    return rows[0][0] if rows else 0.0, sessions


def pending(store: Store, session: str, agent: str) -> str | None:
    state: str | None = store.history.value(
        "SELECT state FROM pending WHERE session = ? AND agent = ?", session, agent
    )
    return state


def put_pending(store: Store, session: str, agent: str, state: object, now: float) -> None:
    store.history.write("REPLACE INTO pending VALUES (?, ?, ?, ?)", session, agent, state, now)


def prune(store: Store, now: float) -> None:
    history = store.history
    history.write("DELETE FROM pending WHERE updated < ?", now - WEEK)
    began = "SELECT began FROM shell_sessions ORDER BY began DESC LIMIT 1 OFFSET ?"
    history.write(f"DELETE FROM passes WHERE last < ({began})", PASS_SESSIONS)
    history.write(
        f"UPDATE shell_sessions SET cues = NULL WHERE cues NOT NULL AND began < ({began})", SESSIONS
    )
    for table, key, time, cap in _CAPS:
        if history.value(f"SELECT count(*) FROM {table}") > cap:
            oldest = f"SELECT {key} FROM {table} ORDER BY {time} DESC LIMIT -1 OFFSET ?"
            history.write(f"DELETE FROM {table} WHERE {key} IN ({oldest})", cap)
    last_made = "SELECT max(time) FROM failures JOIN causes USING (cause) WHERE causes.lesson = claims.lesson"
    stalest = f"SELECT lesson FROM claims ORDER BY learned > 0 DESC, ({last_made}) DESC LIMIT -1 OFFSET ?"
    for (lesson,) in (
        history.rows(stalest, _CLAIMS) if history.value("SELECT count(*) FROM claims") > _CLAIMS else ()
    ):
        drop(store, lesson)


def drop(store: Store, lesson: str) -> None:
    remove_mined_lesson(store, lesson)
    for table in ("claims", "causes"):
        store.history.write(f"DELETE FROM {table} WHERE lesson = ?", lesson)
