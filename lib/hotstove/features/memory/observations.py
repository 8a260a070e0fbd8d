"""The table of observations and its search index: all the SQL of this feature."""

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import DAY
from hotstove.base.redact import scrub
from hotstove.core.similarity import indexed_text
from hotstove.core.storage.store import Store
from hotstove.features.memory.observation import INSIGHT_SALIENCE, Observation, State, id_of

KEPT = 200_000
_PRUNED_AT_ONCE = 500
_SCORED_ROWS = 12_000  # Scoring is what costs, so very common words do not choose candidates alone.
_SHORTEST = 200
_OWN = "json_extract(record, '$.origin') = ''"
_WORTH_SHOWING = "state = 'active' AND telling ORDER BY time DESC LIMIT ?"
_NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM observations)"


class ObservationCounts(Struct):
    total: int
    active: int
    last_24_hours: int


def get(store: Store, id: str) -> Observation | None:
    return next(iter(select(store, "id = ?", id)), None)


def select(store: Store, condition: str, *parameters: object) -> list[Observation]:
    sql = f"SELECT record FROM observations WHERE {condition}"
    return store.history.records(Observation, sql, *parameters)


def save(store: Store, *observations: Observation) -> None:
    store.history.write_many(
        f"INSERT INTO observations (id, revision, terms, record) VALUES (?, {_NEXT_REVISION}, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET"
        " revision = excluded.revision, terms = excluded.terms, record = excluded.record",
        [(each.id, indexed_text(each.text), each) for each in observations],
    )


def find(store: Store, name: str) -> Observation:
    """By its id, the start of its id, or its session's id."""
    name = scrub(name.strip())
    start = name.lower()
    found = select(store, "id = ?", id_of(name)) or select(
        store, "id >= ? AND id < ? LIMIT 2", start, start + "~" if start else ""
    )
    if len(found) > 1:
        raise HotstoveError(f"{name!r} begins more than one id.", "Give more of it.")
    if not found:
        raise HotstoveError(f"There is no observation {name!r}.", "`hotstove memory list --all` shows them.")
    return found[0]


def named(store: Store, name: str) -> Observation | None:
    """As `find`, for a name that may well be something else's. A few letters are then no id."""
    is_one = name.strip().lower().startswith("obs-") or get(store, id_of(scrub(name.strip())))
    return find(store, name) if is_one else None


def recent(
    store: Store, limit: int = 20, profile: str | None = None, state: State | None = "active"
) -> list[Observation]:
    """Newest first. A `state` of None lists every state."""
    given = {name: value for name, value in (("state", state), ("profile", profile)) if value is not None}
    condition = " AND ".join(f"{name} = ?" for name in given) or "1"
    return select(store, f"{condition} ORDER BY time DESC LIMIT ?", *given.values(), limit)


def counts(store: Store, now: float, profile: str | None = None) -> ObservationCounts:
    sql = (
        "SELECT count(*), total(state = 'active'), total(time > ?1) FROM observations"
        " WHERE ?2 IS NULL OR profile = ?2"
    )
    return ObservationCounts(*map(int, store.history.rows(sql, now - DAY, profile)[0]))


def previous_summary(store: Store, session: str) -> str:
    """What the last session before this one ended by saying."""
    condition = f"state = 'active' AND id != ? AND {_OWN} AND json_extract(record, '$.kind') = 'session'"
    for previous in select(store, f"{condition} ORDER BY time DESC LIMIT 1", id_of(session)):
        return " ".join(dict.fromkeys(filter(None, (previous.summary, previous.conclusion))))
    return ""


def changed_since(store: Store, revision: int, limit: int = 1000) -> tuple[list[Observation], int]:
    """This machine's own changes after `revision` (0 for all), and the revision to ask from next."""
    own = f"revision > ? AND {_OWN} ORDER BY revision LIMIT ?"
    # Read first: a change made between the two reads is then sent twice, not lost.
    revisions = store.history.rows(f"SELECT revision FROM observations WHERE {own}", revision, limit)
    last = revisions[-1][0] if revisions else revision
    return select(store, f"revision <= ? AND {own}", last, revision, limit), last


def adopt(store: Store, observations: list[Observation], origin: str) -> int:
    """Keep another machine's observations. One that this machine made itself is never replaced."""
    with store.history.transaction():
        offered = [(replace(each, origin=origin), get(store, each.id)) for each in observations]
        new = [
            each for each, old in offered if old is None or (old.origin and old != each and not old.forgotten)
        ]
        save(store, *new)
    return len(new)


def prune(store: Store) -> None:
    """Past the cap, those that have left search go first, and then the oldest."""
    excess = store.history.value("SELECT count(*) FROM observations") - KEPT
    if excess > 0:
        dropped = "SELECT number FROM observations ORDER BY state = 'active', time LIMIT ?"
        sql = f"DELETE FROM observations WHERE number IN ({dropped})"
        store.history.write(sql, min(excess, _PRUNED_AT_ONCE))


def matching(store: Store, phrases: list[str], profile: str | None, limit: int) -> list[Observation]:
    """The best of those with every word, and of those with any of the rarer words."""
    count = "SELECT count(*) FROM observation_index(?)"
    counts = {phrase: store.history.value(count, phrase) for phrase in phrases}
    present = sorted(filter(counts.__getitem__, phrases), key=counts.__getitem__)
    if not present:
        return []
    rarer: list[str] = []
    rows = 0
    for phrase in present:
        rows += counts[phrase]
        if rows <= _SCORED_ROWS or not rarer:
            rarer.append(phrase)
    found = _best(store, " AND ".join(present), profile, limit, _SCORED_ROWS) if rarer != present else []
    if counts[rarer[0]] <= _SCORED_ROWS:
        return found + _best(store, " OR ".join(rarer), profile, limit, _SCORED_ROWS)
    # Even the rarest has too many matches to score. BM25 favours those that repeat it, and the shortest.
    for query in (rarer[0], f"{rarer[0]} + {rarer[0]}"):
        found += _best(store, query, profile, limit, _SCORED_ROWS // 3)
    shortest = "state = 'active' AND (?1 IS NULL OR profile = ?1) ORDER BY length(terms) LIMIT ?2"
    return found + select(store, shortest, profile, _SHORTEST)


def _best(store: Store, query: str, profile: str | None, limit: int, latest: int) -> list[Observation]:
    """By BM25, among the latest matches."""
    within = "WHERE +found.rowid IN (SELECT number FROM observations WHERE profile = ?3)"
    scored = f"""SELECT found.rowid AS number, bm25(observation_index) AS score
        FROM observation_index(?1) found {"" if profile is None else within}
        ORDER BY found.rowid DESC LIMIT {latest}"""
    best = f"number IN (SELECT number FROM ({scored}) ORDER BY score, number DESC LIMIT ?2)"
    return select(store, best, query, limit, *([] if profile is None else [profile]))


def latest_texts(store: Store, limit: int) -> list[str]:
    sql = "SELECT terms FROM observations WHERE state = 'active' ORDER BY time DESC LIMIT ?"
    return [text for (text,) in store.history.rows(sql, limit)]


def worth_showing(store: Store, limit: int) -> list[Observation]:
    """The newest that say something, and are this machine's own."""
    return select(store, _WORTH_SHOWING, limit)


def of_branch(store: Store, branch: str, limit: int) -> list[Observation]:
    return select(store, f"branch = ? AND {_WORTH_SHOWING}", branch, limit)


def insights(store: Store, limit: int) -> list[Observation]:
    """The index holds the salience, which spares reading every session's record for its kind."""
    condition = f"salience >= {INSIGHT_SALIENCE} AND json_extract(record, '$.kind') = 'reflection'"
    return select(store, f"{condition} AND {_WORTH_SHOWING}", limit)


def last_revision(store: Store) -> int:
    return int(store.history.value("SELECT coalesce(max(revision), 0) FROM observations"))


def active_since(store: Store, revision: int) -> set[str]:
    """The ids of the active ones that changed after `revision`."""
    sql = "SELECT id FROM observations WHERE revision > ? AND +state = 'active'"
    return {id for (id,) in store.history.rows(sql, revision)}


def old_and_minor(store: Store, before: float, salience: float, limit: int) -> list[str]:
    sql = (
        "SELECT id FROM observations WHERE state = 'active' AND time < ? AND salience < ?"
        " AND NOT json_extract(record, '$.restored') LIMIT ?"
    )
    return [id for (id,) in store.history.rows(sql, before, salience, limit)]


def patch(store: Store, changes: dict[str, dict[str, object]]) -> None:
    if changes:
        patched = f"record = json_patch(record, ?), revision = {_NEXT_REVISION}"
        rows = [(change, id) for id, change in changes.items()]
        store.history.write_many(f"UPDATE observations SET {patched} WHERE id = ?", rows)
