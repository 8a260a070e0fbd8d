"""Steps that passed: keeping a record of them, and finding the lessons that they speak against."""

from functools import lru_cache

from msgspec import Struct

from hotstove.base.home_paths import without_homes
from hotstove.core.recall.index import last_index
from hotstove.core.storage.store import Store
from hotstove.miner import cured_forms, tables
from hotstove.miner.calls.actions import AFTER_CD, UNCHECKED, Action
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.forms import IN, LACKS, fits, marks_of
from hotstove.miner.claims.passes import checksums, lasting_marks
from hotstove.miner.fixes.redaction import without_secrets

RETIRED = "Its failing form now succeeds."
EXCUSED = "Its failing form succeeds in this project."
_RECENT_STEPS = 2048


class FailingForms(Struct):
    """By lesson id."""

    own: dict[str, list[str]]
    others: dict[str, list[str]]  # Of lessons that were mined elsewhere, such as imported ones.
    returns: dict[str, list[str]]  # The causes of those.
    last_seen: dict[str, float]
    of_machine: set[str]


def forms_to_test(store: Store) -> FailingForms:
    own, index = tables.claim_forms(store), last_index(store)
    others = [each for each in (index.failing_forms() if index else ()) if each["id"] not in own]
    attempts, returns, last_seen = (
        {each["id"]: each[name] for each in others} for name in ("attempts", "returns", "last_seen")
    )
    return FailingForms(
        own, attempts, returns, last_seen, {each["id"] for each in others if each.get("machine")}
    )


def record(store: Store, attempts: list[Attempt], forms: FailingForms) -> set[str]:
    """Returns the lessons that were mined here and whose failing form has passed."""
    by_mark: dict[str, list[tuple[str, list[str]]]] = {}
    for id, form in (forms.own | forms.others).items():
        if form:
            by_mark.setdefault(form[0], []).append((id, form))
    first_marks = frozenset(by_mark)
    times: dict[bytes, list[float]] = {}
    refuted: dict[str, float] = {}
    cured = cured_forms.in_force(store, attempts[-1].call)
    for attempt in attempts:
        for passed in attempt.passed:
            action, marks = _as_stored(passed)
            if UNCHECKED in action.traits or (cured and any(fits(form, marks) for form in cured)):
                continue
            doubtful = _folder_is_in_doubt(attempt, action)
            marks = marks - {IN + action.folder} if doubtful else marks
            against = [id for mark in marks & first_marks for id, form in by_mark[mark] if fits(form, marks)]
            for id in against:
                refuted[id] = attempt.call.time
            if (row := _row(action, doubtful, bool(against))) is not None:
                times.setdefault(row, []).append(attempt.call.time)
    if times:
        tables.add_passes(store, times)
    if forms.others:
        _judge_others(store, attempts, forms, refuted)
    return refuted.keys() & forms.own.keys()


def passes_here(store: Store, form: list[str], causes: list[str]) -> bool:
    """Whether the form has passed in this project, and has not failed since."""
    passes = tables.passes_with(store, [mark for mark in form if not mark.startswith(LACKS)])
    passed = max((each.last for each in passes if fits(form, each.marks)), default=0.0)
    return bool(passed) and all(last < passed for _, last in tables.failure_times(store, causes).values())


@lru_cache(maxsize=_RECENT_STEPS)
def _as_stored(action: Action) -> tuple[Action, frozenset[str]]:
    """And its marks. Otherwise a fix that spells out the home folder would retire its own lesson."""
    argv = tuple([without_homes(word) if "/" in word else word for word in action.argv])
    action = action if argv == action.argv else action._replace(argv=argv)
    return action, marks_of(action)


@lru_cache(maxsize=_RECENT_STEPS)
def _row(action: Action, doubtful: bool, whole: bool) -> bytes | None:
    """Its key in the record of passes, unless it is not worth a row."""
    unknown = {IN + action.folder} if doubtful else set()
    if not (kept := marks_of(action) - unknown if whole else lasting_marks(action)):
        return None
    safe = without_secrets(action)
    return checksums((kept if safe is action else kept & marks_of(safe)) - unknown)


def _folder_is_in_doubt(attempt: Attempt, action: Action) -> bool:
    """Some clients record the root as the working folder, though the shell has stayed where it was."""
    return attempt.began_away and not action.folder and AFTER_CD not in action.traits


def _judge_others(
    store: Store, attempts: list[Attempt], forms: FailingForms, refuted: dict[str, float]
) -> None:
    """With no cases here to judge them by, the latest of pass and failure decides."""
    from hotstove.core import repository

    causes = {failure.cause: each.call.time for each in attempts for failure in each.failures}
    for id in forms.others:
        failed = max((causes.get(cause, 0.0) for cause in forms.returns[id]), default=0.0)
        of_machine = id in forms.of_machine  # Its failures in other projects say nothing about this one.
        if refuted.get(id, 0.0) > max(failed, 0.0 if of_machine else forms.last_seen[id]):
            repository.set_status(store, id, "retired", EXCUSED if of_machine else RETIRED)
        elif failed:
            repository.set_status(store, id, "retired", None)
            if of_machine:  # Building the index ranks it again.
                store.history.after_commit(store.mark_changed)
