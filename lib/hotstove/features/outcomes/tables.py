"""The SQL of runs, of what each subagent did, of skill loads, and of missed and failed calls."""

from typing import Any

from hotstove.base.text import one_line
from hotstove.core.events import Call
from hotstove.core.storage.store import Store
from hotstove.features.outcomes.records import Activity, Outcome

ROWS_PER_ROLE = 10_000
_RUNS = 200_000
_ACTIVITIES = _SKILL_LOADS = 50_000
_TOOL_ROWS = 10_000
# ?1 and ?2 are where the last 30 days, and the 30 before them, begin.
_TALLY = """count(o.id), count(o.success), total(o.success), total(o.escalated), avg(o.duration),
    count(CASE WHEN o.time >= ?1 THEN o.success END),
    avg(CASE WHEN o.time >= ?1 THEN o.success END),
    avg(CASE WHEN o.time >= ?2 AND o.time < ?1 THEN o.success END)"""


def save_run(store: Store, run: Outcome) -> None:
    columns = (run.id, run.role, run.session, run.child, run.profile, run.time, run.success, run.escalated)
    store.history.write(f"REPLACE INTO outcomes VALUES ({', '.join('?' * 10)})", *columns, run.duration, run)


def _runs(store: Store, where: str, *parameters: object, limit: int = ROWS_PER_ROLE) -> list[Outcome]:
    """Newest first."""
    query = f"SELECT outcome FROM outcomes WHERE {where} ORDER BY time DESC, rowid DESC LIMIT ?"
    return store.history.records(Outcome, query, *parameters, limit)


def latest_runs(
    store: Store, role: str | None = None, limit: int = 20, profile: str | None = None
) -> list[Outcome]:
    where = "(?1 IS NULL OR role = ?1) AND (?2 IS NULL OR profile = ?2)"
    return _runs(store, where, role and one_line(role), profile, limit=limit)


def cap_runs(store: Store, role: str) -> None:
    surplus = "SELECT rowid FROM outcomes WHERE role = ? ORDER BY time DESC, rowid DESC LIMIT -1 OFFSET ?"
    store.history.write(f"DELETE FROM outcomes WHERE rowid IN ({surplus})", role, ROWS_PER_ROLE)
    store.history.keep_last("outcomes", _RUNS)


def activity_of(store: Store, session: str, agent: str) -> Activity | None:
    query = "SELECT activity FROM activities WHERE session = ? AND agent = ?"
    return next(iter(store.history.records(Activity, query, session, agent)), None)


def run_by_id(store: Store, id: str) -> Outcome | None:
    return next(iter(_runs(store, "id = ?", id)), None)


def run_of(store: Store, session: str, child: str, call: str = "") -> Outcome | None:
    """By the subagent's id, or by the call that began it."""
    return next(
        iter(_runs(store, "id = ? OR (session = ? AND child = ?)", call, session, child, limit=1)), None
    )


def troubled_roles(store: Store, since: float) -> list[str]:
    """Those with more than one run that failed or was handed back, the worst first."""
    sql = """SELECT role FROM outcomes WHERE time > ? AND (NOT success OR escalated)
        GROUP BY role HAVING count(*) > 1 ORDER BY count(*) DESC"""
    return [role for (role,) in store.history.rows(sql, since)]


def tally_by_role(store: Store, recent: float, earlier: float, profile: str | None) -> list[Any]:
    """Rows of a role and its `_TALLY`, busiest first."""
    sql = f"""SELECT role, {_TALLY} FROM outcomes o WHERE ?3 IS NULL OR profile = ?3
        GROUP BY role ORDER BY 2 DESC, role"""
    return store.history.rows(sql, recent, earlier, profile)


def tally_by_skill(store: Store, recent: float, earlier: float, profile: str | None) -> list[Any]:
    """Rows of a skill, its sessions and its `_TALLY`."""
    sql = f"""SELECT skill, count(DISTINCT s.session), {_TALLY}
        FROM skill_loads s LEFT JOIN outcomes o USING (session) WHERE ?3 IS NULL OR profile = ?3
        GROUP BY skill ORDER BY 3 DESC, 2 DESC, skill"""
    return store.history.rows(sql, recent, earlier, profile)


def success_since(store: Store, since: float) -> list[tuple[str, int, float]]:
    """Each role, how many of its runs have a known result, and their success rate."""
    sql = "SELECT role, count(success), avg(success) FROM outcomes WHERE time >= ? GROUP BY role"
    return store.history.rows(sql, since)


def save_activity(store: Store, session: str, agent: str, activity: Activity) -> None:
    store.history.write("REPLACE INTO activities VALUES (?, ?, ?)", session, agent, activity)
    store.history.keep_last("activities", _ACTIVITIES)


def add_skill_loads(store: Store, loads: list[tuple[str, str, float]]) -> None:
    """Each is a session, a skill and a time."""
    store.history.write_many("INSERT OR IGNORE INTO skill_loads VALUES (?, ?, ?)", loads)
    store.history.keep_last("skill_loads", _SKILL_LOADS)


def add_miss(store: Store, call: Call, tool: str, calls_left: int, intended: str) -> None:
    row = (call.session, call.agent, tool, call.time, calls_left, intended)
    store.history.write("INSERT INTO tool_misses VALUES (?, ?, ?, ?, ?, ?)", *row)
    store.history.keep_last("tool_misses", _TOOL_ROWS)


def open_misses(store: Store, session: str, agent: str) -> list[tuple[int, str, int]]:
    """Those that a later call may still correct: the row, the tool, and how many calls are left."""
    sql = "SELECT rowid, tool, watch FROM tool_misses WHERE session = ? AND agent = ? AND watch > 0"
    return store.history.rows(sql, session, agent)


def update_miss(store: Store, row: int, calls_left: int, intended: str) -> None:
    sql = "UPDATE tool_misses SET watch = ?, intended = ? WHERE rowid = ?"
    store.history.write(sql, calls_left, intended, row)


def misses_since(store: Store, since: float) -> list[tuple[str, int, int, int, str]]:
    sql = """SELECT tool, count(*), sum(intended != ''), sum(intended = ''), max(intended)
        FROM tool_misses WHERE time >= ? GROUP BY tool ORDER BY 4 DESC, 2 DESC, tool"""
    return store.history.rows(sql, since)


def add_failures(store: Store, by_tool: dict[str, int]) -> None:
    sql = (
        "INSERT INTO tool_failures VALUES (?1, ?2) ON CONFLICT (tool) DO UPDATE SET failures = failures + ?2"
    )
    store.history.write_many(sql, by_tool.items())
    store.history.keep_last("tool_failures", _TOOL_ROWS)


def failures(store: Store) -> list[tuple[str, int]]:
    return store.history.rows("SELECT tool, failures FROM tool_failures ORDER BY failures DESC, tool")
