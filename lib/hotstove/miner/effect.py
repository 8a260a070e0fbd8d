"""Whether lessons help: what followed each delivery, repeats over time, and the holdout."""

import math

from msgspec import Struct

from hotstove.base.limits import DAY, WEEK
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.miner.deliveries import Delivery as Delivery
from hotstove.miner.deliveries import of_lesson
from hotstove.miner.fixes.records import Cost
from hotstove.miner.revision import FADED

_MONDAY = 4 * DAY  # The epoch was a Thursday.
_LEAST_SESSIONS = 20  # In each arm of the holdout.
_Z = 1.96


class Spending(Cost, omit_defaults=False):
    """A cost as reports give it, with every key."""


class Week(Struct):
    start: float  # Monday, 00:00 UTC.
    sessions: int = 0  # That used the shell. A session counts in the week in which it began.
    calls: int = 0
    failures: int = 0  # Avoidable ones.
    repeats: int = 0  # Those of them whose cause an earlier session had met.


class Arm(Struct):
    sessions: int
    repeated: int  # Sessions that made a mistake whose lesson existed when they began.


class Holdout(Struct):
    told: Arm
    withheld: Arm
    # The share of withheld sessions with a repeat less that of told ones, and its 95% interval.
    difference: float | None
    interval: tuple[float, float] | None
    verdict: str


def weeks(store: Store, count: int = 12) -> list[Week]:
    """Oldest first and with no gaps, up to the week of the latest session."""
    rows = store.history.rows(
        f"""WITH firsts AS (SELECT cause, min(time) AS time FROM failures WHERE avoidable GROUP BY cause),
        failed AS (
            SELECT session, count(DISTINCT call) AS failures,
                count(DISTINCT CASE WHEN firsts.time < began THEN call END) AS repeats
            FROM failures JOIN firsts USING (cause) JOIN shell_sessions USING (session) GROUP BY session
        )
        SELECT CAST((began - {_MONDAY}) / {WEEK} AS INTEGER),
            count(*), sum(calls), total(failures), total(repeats)
        FROM shell_sessions LEFT JOIN failed USING (session) WHERE calls GROUP BY 1"""
    )
    found = {number: [int(value) for value in values] for number, *values in rows}
    numbers = range(max(min(found), max(found) - count + 1), max(found) + 1) if found else ()
    return [Week(number * WEEK + _MONDAY, *found.get(number, ())) for number in numbers]


def holdout(store: Store) -> Holdout | None:
    """None if no session has run with `learn.holdout` above zero."""
    rows = store.history.rows(
        """SELECT withheld, count(*), sum(EXISTS (
            SELECT 1 FROM failures JOIN causes USING (cause) JOIN claims USING (lesson)
            WHERE failures.session = shell_sessions.session AND learned AND learned <= began
        )) FROM shell_sessions WHERE withheld NOT NULL AND calls GROUP BY withheld"""
    )
    arms = {bool(withheld): Arm(sessions, repeated) for withheld, sessions, repeated in rows}
    return compare(arms.get(False, Arm(0, 0)), arms.get(True, Arm(0, 0))) if arms else None


def compare(told: Arm, withheld: Arm) -> Holdout:
    """By Newcombe's interval for a difference of two shares, which behaves well near zero."""
    if min(told.sessions, withheld.sessions) < _LEAST_SESSIONS:
        sizes = f"{told.sessions} sessions with lessons and {withheld.sessions} without"
        return Holdout(
            told, withheld, None, None, f"Too little data: {sizes}; {_LEAST_SESSIONS} of each are needed."
        )
    (with_, with_low, with_high), (without, without_low, without_high) = _wilson(told), _wilson(withheld)
    difference = without - with_
    low = difference - math.hypot(without - without_low, with_high - with_)
    high = difference + math.hypot(without_high - without, with_ - with_low)
    finding = "Lessons help" if low > 0 else "Lessons do worse" if high < 0 else "No clear difference yet"
    verdict = (
        f"{finding}: {with_:.0%} of sessions with them repeated a known mistake, and {without:.0%} of those "
        f"without (95% interval of the gain: {100 * low:+.0f} to {100 * high:+.0f} points)."
    )
    return Holdout(told, withheld, round(difference, 4), (round(low, 4), round(high, 4)), verdict)


def _wilson(arm: Arm) -> tuple[float, float, float]:
    size, share = arm.sessions, arm.repeated / arm.sessions
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    spread = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return share, centre - spread, centre + spread


class Counts(Struct):
    delivered: int = 0
    held: int = 0  # After a warning, the agent made the change itself.
    ignored: int = 0  # After a warning, the mistake was made anyway.
    occurrences: int = 0  # Of its mistake, told or not.
    sessions: int = 0  # That made its mistake.


def counts(store: Store) -> dict[str, Counts]:
    """This machine's, for every lesson that was ever said or mined."""
    outcomes = "count(*), sum(outcome = 'held'), sum(outcome = 'ignored')"
    said = f"SELECT lesson, {outcomes} FROM deliveries GROUP BY lesson"
    made = """SELECT lesson, count(DISTINCT session || call), count(DISTINCT session)
        FROM failures JOIN causes USING (cause) JOIN claims USING (lesson) WHERE learned GROUP BY 1"""
    found = {lesson: Counts(*numbers) for lesson, *numbers in store.history.rows(said)}
    for lesson, occurrences, sessions in store.history.rows(made):
        entry = found.setdefault(lesson, Counts())
        entry.occurrences, entry.sessions = occurrences, sessions
    return found


def costs(store: Store) -> dict[str, dict[tuple[str, str], Spending]]:
    """For each mined lesson, by session and call, what each failure cost. One with no fix is left out."""
    sql = """SELECT lesson, session, call, sum(requests), sum(tokens), total(seconds)
        FROM failures JOIN causes USING (cause) JOIN claims USING (lesson)
        WHERE learned AND record NOT NULL GROUP BY lesson, session, call"""
    found: dict[str, dict[tuple[str, str], Spending]] = {}
    for lesson, session, call, *spent in store.history.rows(sql):
        found.setdefault(lesson, {})[session, call] = Spending(*spent)
    return found


def holdout_costs(store: Store) -> tuple[Spending, Spending]:
    """What mistakes that already had a lesson cost: in the sessions with lessons, and in those without."""
    sql = """SELECT withheld, sum(requests), sum(tokens), total(seconds)
        FROM failures JOIN causes USING (cause) JOIN claims USING (lesson) JOIN shell_sessions USING (session)
        WHERE withheld NOT NULL AND calls AND learned AND learned <= began GROUP BY withheld"""
    arms = {bool(withheld): Spending(*spent) for withheld, *spent in store.history.rows(sql)}
    return arms.get(False, Spending()), arms.get(True, Spending())


def shown_together(store: Store) -> list[list[str]]:
    """The ids of the lessons in each reply of a hook."""
    sql = "SELECT group_concat(lesson, char(10)) FROM deliveries GROUP BY session, agent, time"
    return [ids.split("\n") for (ids,) in store.history.rows(sql)]


def deliveries(store: Store, id: str) -> list[Delivery]:
    """Each time that this lesson was shown, oldest first."""
    return of_lesson(store, id)


def is_faded(lesson: Lesson) -> bool:
    """Whether it has long gone unneeded, and so is shown only when its failure returns."""
    return FADED in lesson.tags
