"""The failures and fixes behind mined lessons."""

from msgspec import Struct

from hotstove.core.storage.store import Store
from hotstove.miner import tables
from hotstove.miner.calls.error_patterns import FAILED_CHECK
from hotstove.miner.claims import wording
from hotstove.miner.claims.judge import Claim
from hotstove.miner.fixes.records import Case
from hotstove.miner.tables import Occurrence as Occurrence


class Example(Struct):
    """Clipped excerpts: data to show, never markup."""

    session: str
    time: float
    failed: str
    corrected: str
    preview: str


class KnownFix(Struct):
    text: str  # As a lesson.
    corrected: str


def examples(store: Store, id: str) -> list[Example]:
    """The latest times that this lesson's mistake was made and fixed, oldest first."""
    return [_example(case) for case in {case.call: case for case in tables.cases(store, id)}.values()]


def best_case(store: Store, id: str) -> Case | None:
    """The one whose fix the lesson gives."""
    cases, call = tables.cases(store, id), fixing_call(store, id)
    return next(iter([case for case in cases if case.fix_call == call] or cases[-1:]), None)


def best_example(store: Store, id: str) -> Example | None:
    return _example(case) if (case := best_case(store, id)) else None


def occurrences(store: Store, id: str) -> list[Occurrence]:
    """Every call that made this lesson's mistake, oldest first."""
    return tables.occurrences(store, id)


def fixing_call(store: Store, id: str) -> str | None:
    """The id of the call whose fix the lesson gives."""
    row = tables.claim(store, id, "fix_call")
    return row[0] or None if row else None


def fix_of(store: Store, session: str, call: str) -> KnownFix | None:
    """How a failed call was fixed, if that has been seen and is safe."""
    case = tables.case_of(store, session, call)
    if not case or case.risk or case.kind == FAILED_CHECK:
        return None
    return KnownFix(wording.sentence(Claim(case, [case], "holds", case.form)), case.corrected)


def lessons_for(store: Store, session: str, agent: str) -> set[str]:
    """The ids of the lessons whose mistakes a conversation made."""
    return set(tables.lessons_of_conversation(store, session, agent))


def mined_here(store: Store) -> set[str]:
    """The ids of the lessons that were mined from this machine's own sessions."""
    return {id for (id,) in store.history.rows("SELECT lesson FROM claims WHERE learned")}


def _example(case: Case) -> Example:
    return Example(case.session, case.time, case.failed, case.corrected, case.preview)
