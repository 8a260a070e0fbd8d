"""What a conversation did after it was told a lesson, and whether a lesson is still true."""

from typing import Any

import msgspec

from hotstove.core.events import Call, EventBatch
from hotstove.core.hook_event import POST_TOOL
from hotstove.core.recall.delivery import TOPIC
from hotstove.core.recall.index import last_index
from hotstove.core.recall.matching import LACKS
from hotstove.core.storage.session_log import SessionLog
from hotstove.core.storage.store import Store
from hotstove.miner.cli.records import Form
from hotstove.miner.cli.results import failure_of, ran
from hotstove.miner.mining import ledger
from hotstove.miner.mining.records import RETIRED, Outcome
from hotstove.miner.mining.written import Advice, advice_in
from hotstove.shell.steps import Step, marks_in_place, steps

# With one of these in a command line, its success does not vouch for each of its steps.
_OBSCURING = ("||", "/dev/null", "2>&-", "if ", "source ", "export ", "activate", "PATH=", "alias ")
# Where a session had to set something up before the failing form passed, the next one may have to as well.
_FALSIFIABLE = """SELECT lesson, program, fails FROM origins WHERE fails NOT NULL AND lesson NOT IN (
    SELECT lesson FROM slips JOIN causes USING (cause) WHERE session = ? AND key LIKE 'Remedy setup %'
)"""
_SET_UP = "SELECT cause FROM slips WHERE session = ? AND key LIKE 'Remedy setup %'"
_SEPARATORS = str.maketrans("/=;&|()", "       ")


def note_deliveries(store: Store, batch: EventBatch) -> set[str]:
    """Copy what the hooks said from the session's journal, which expires. Returns the lessons said."""
    rows = [row for row in SessionLog(store, batch.session, TOPIC).rows() if row.get("agent") == batch.agent]
    known = {time for (time,) in _of(store, batch, "time")} if rows else set()
    results = {call.id: call.time for call in batch.calls} if rows else {}
    said, compacted = set(), False
    for number, row in enumerate(rows):
        compacted = compacted or "compacted" in row
        if "lesson" not in row or row["time"] in known:
            continue
        # The transcript's own order decides wherever it can, since its clock need not be the hooks'.
        opens_the_turn = row["event"] != POST_TOOL and not compacted
        since = results.get(row["call"], 0.0 if opens_the_turn else row["time"])
        store.history.write(
            "INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'unused')",
            *(
                batch.session,
                batch.agent,
                number,
                row["lesson"],
                row["time"],
                row["event"],
                row["occasion"],
            ),
            since,
            advice_in(row["text"]) if "text" in row else None,
        )
        said.add(row["lesson"])
    return said


def _of(store: Store, batch: EventBatch, columns: str) -> list[Any]:
    sql = f"SELECT {columns} FROM deliveries WHERE session = ? AND agent = ?"
    return store.history.rows(sql, batch.session, batch.agent)


def judge_deliveries(store: Store, batch: EventBatch) -> set[str]:
    """Returns the lessons whose record changed."""
    changed = set()
    for row, lesson, since, forms, old in _of(store, batch, "rowid, lesson, since, forms, outcome"):
        calls = [
            call for call in batch.calls if call.command and ran(call) and call.started >= since < call.time
        ]
        if old == "ignored" or not calls:
            continue
        advice = msgspec.json.decode(forms, type=Advice) if forms else Advice([], [])
        if origin := ledger.origin(store, lesson):
            advice.works += origin.works
        if (new := _outcome(advice, calls, ledger.slips_in(store, lesson, batch.session)) or old) != old:
            store.history.write("UPDATE deliveries SET outcome = ? WHERE rowid = ?", new, row)
            changed.add(lesson)
    return changed


def _outcome(advice: Advice, calls: list[Call], slips: set[str]) -> Outcome | None:
    if any(call.id in slips for call in calls):
        return "ignored"
    heeding = [call for call in calls if any(_fitting(form, call) for form in advice.works)]
    # The recommended command may well contain the one that is warned against.
    if any(_fitting(form, call) for form in advice.fails for call in calls if call not in heeding):
        return "ignored"
    return "held" if heeding else None


def note_successes(store: Store, session: str, passed: list[Call]) -> set[str]:
    """Returns the lessons whose failing form has now succeeded."""
    outdated = set()
    rows = store.history.rows(_FALSIFIABLE, session) if passed else []
    typed = set(" ".join([call.command for call in passed]).translate(_SEPARATORS).split()) if rows else set()
    for lesson, program, stored in rows:
        if program not in typed:
            continue
        form = msgspec.json.decode(stored, type=Form)
        if times := [
            call.time for call in passed if program in call.command and _vouches(call, _fitting(form, call))
        ]:
            store.history.write(
                "UPDATE origins SET passed = max(passed, ?) WHERE lesson = ?", max(times), lesson
            )
            outdated.add(lesson)
    return outdated


def judge_others(store: Store, calls: list[Call], passed: list[Call]) -> None:
    """Retire the lessons that were not mined here, such as imported ones, by the form that they carry."""
    index = last_index(store)
    if not (index and (forms := index.failing_forms())):
        return
    own = {id for (id,) in store.history.rows("SELECT lesson FROM origins")}
    if not (forms := [each for each in forms if each["id"] not in own]):
        return
    from hotstove.core import repository

    causes = {failure.cause: call.time for call in calls if (failure := failure_of(call))}
    set_up = {cause for (cause,) in store.history.rows(_SET_UP, calls[0].session)}
    for each in forms:
        marks = each["attempts"]
        form = Form(
            tuple(mark for mark in marks if not mark.startswith(LACKS)),
            tuple(mark.removeprefix(LACKS) for mark in marks if mark.startswith(LACKS)),
        )
        failed = max((causes.get(cause, 0.0) for cause in each["returns"]), default=0.0)
        passes = [call.time for call in passed if _vouches(call, _fitting(form, call))]
        if max(passes, default=0.0) > max(failed, each["last_seen"]) and set_up.isdisjoint(each["returns"]):
            repository.set_status(store, each["id"], "retired", RETIRED)
        elif failed:
            repository.set_status(store, each["id"], "retired", None)


def _may_fit(form: Form, text: str) -> bool:
    """Spares most calls from being parsed."""
    return all(mark.lstrip("^-") in text for mark in form.has if not mark.startswith(("<", "in:")))


def _fitting(form: Form, call: Call) -> list[Step]:
    """The steps of a call, from the first that has this form."""
    found = steps(call.command) if form.has and _may_fit(form, call.command) else []
    first = next(
        (at for at, step in enumerate(found) if form.fits(marks_in_place(step, call.cwd))), len(found)
    )
    return found[first:]


def _vouches(call: Call, rest: list[Step]) -> bool:
    """Whether the call's success is also that of the first of these steps."""
    if not rest or any(text in call.command for text in _OBSCURING) or rest[0].writes:
        return False
    # Behind `head` or `tail` an error would still have been seen.
    return all(step.program in ("head", "tail") for step in rest[1:] if step.piped) and rest[0].joiner != "&"
