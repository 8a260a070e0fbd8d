"""The failures and fixes behind mined lessons."""

from msgspec import Struct

from hotstove.core import tables
from hotstove.core.finding import Finding
from hotstove.core.storage.store import Store
from hotstove.miner.mining import ledger
from hotstove.miner.mining.records import Occurrence as Occurrence

_ALL = 1_000_000


class Example(Struct):
    """Clipped excerpts: data to show, never markup."""

    session: str
    time: float
    failed: str
    corrected: str
    preview: str


def examples(store: Store, id: str) -> list[Example]:
    """The latest times that this lesson's mistake was made and fixed, oldest first."""
    return [_example(case.finding) for case in ledger.cases(store, id)]


def best_example(store: Store, id: str, text: str) -> Example | None:
    """The latest one with the fix that `text` gives, or else the latest."""
    found = [case.finding for case in ledger.cases(store, id)]
    fitting = [each for each in found if text.startswith(each.lesson)] or found
    return _example(fitting[-1]) if fitting else None


def occurrences(store: Store, id: str) -> list[Occurrence]:
    """Every call that made this lesson's mistake, oldest first."""
    return ledger.slips(store, id, _ALL)


def fixing_call(store: Store, id: str) -> str | None:
    """The id of the call whose fix the lesson gives."""
    origin = ledger.origin(store, id)
    return origin.fix_call if origin else None


def fix_of(store: Store, session: str, call: str) -> Finding | None:
    """How a failed call was fixed, if that has been seen."""
    return tables.get_finding(store, "cli", f"cli:{call}", session)


def lessons_for(store: Store, session: str, agent: str) -> set[str]:
    """The ids of the lessons whose mistakes a conversation made."""
    sql = "SELECT lesson FROM slips JOIN causes USING (cause) WHERE session = ? AND agent = ?"
    return {id for (id,) in store.history.rows(sql, session, agent)}


def mined_here(store: Store) -> set[str]:
    """The ids of the lessons that were mined from this machine's own sessions."""
    return {id for (id,) in store.history.rows("SELECT lesson FROM origins")}


def _example(finding: Finding) -> Example:
    return Example(finding.session, finding.time, finding.failed, finding.corrected, finding.preview)
