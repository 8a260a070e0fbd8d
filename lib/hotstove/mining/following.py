"""What a conversation did after it was told a lesson, and whether a lesson is still true."""

from typing import Any

import msgspec

from hotstove.detectors.cli.records import Form
from hotstove.mining import ledger
from hotstove.mining.records import Outcome
from hotstove.model.events import Call
from hotstove.model.moment import POST_TOOL
from hotstove.model.stretch import Stretch
from hotstove.recall.delivery import TOPIC
from hotstove.shell.steps import Step, marks_in_place, steps
from hotstove.store import Store
from hotstove.store.journal import Journal

# With one of these in a command line, its success does not vouch for each of its steps.
_OBSCURING = ("||", "/dev/null", "2>&-", "if ", "source ", "export ", "activate", "PATH=", "alias ")


def note_deliveries(store: Store, stretch: Stretch) -> set[str]:
    """Copy what the hooks said from the session's journal, which expires. Returns the lessons said."""
    results = {call.id: call.time for call in stretch.calls}
    rows, compacted = [], False
    for number, row in enumerate(Journal(store, stretch.session, TOPIC).rows()):
        if row.get("agent") != stretch.agent:
            continue
        compacted = compacted or "compacted" in row
        if "lesson" in row:
            opens_the_turn = row["event"] != POST_TOOL and not compacted
            since = results.get(row["call"], 0.0 if opens_the_turn else row["time"])
            rows.append((number, row["lesson"], row["time"], row["event"], row["occasion"], since))
    insert = "INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'unused') RETURNING lesson"
    known = {time for (time,) in _of(store, stretch, "time")} if rows else set()
    new = [row for row in rows if row[2] not in known]
    return {
        lesson
        for row in new
        for (lesson,) in store.history.write(insert, stretch.session, stretch.agent, *row)
    }


def _of(store: Store, stretch: Stretch, columns: str) -> list[Any]:
    sql = f"SELECT {columns} FROM deliveries WHERE session = ? AND agent = ?"
    return store.history.rows(sql, stretch.session, stretch.agent)


def judge_deliveries(store: Store, stretch: Stretch, understood: list[Call]) -> set[str]:
    """`understood` are the shell calls with no avoidable failure. Returns the lessons whose record changed."""
    changed = set()
    for row, lesson, since, old in _of(store, stretch, "rowid, lesson, since, outcome"):
        if old != "ignored" and (new := _outcome(store, stretch, lesson, since, old, understood)) != old:
            store.history.write("UPDATE deliveries SET outcome = ? WHERE rowid = ?", new, row)
            changed.add(lesson)
    return changed


def _outcome(
    store: Store, stretch: Stretch, lesson: str, since: float, old: Outcome, calls: list[Call]
) -> Outcome:
    heeding = {call.id for call in stretch.calls if call.started >= since and call.time > since}
    slips = store.history.rows(
        "SELECT call FROM slips JOIN causes USING (cause) WHERE session = ? AND lesson = ?",
        stretch.session,
        lesson,
    )
    if any(call in heeding for (call,) in slips):
        return "ignored"
    origin = ledger.origin(store, lesson) if old == "unused" else None
    forms = origin.works if origin else []
    return (
        "held" if any(_fitting(form, call) for form in forms for call in calls if call.id in heeding) else old
    )


def note_successes(store: Store, passed: list[Call]) -> set[str]:
    """Returns the lessons whose failing form has now succeeded."""
    outdated = set()
    typed = "\n".join([call.command for call in passed])
    for lesson, stored in (
        store.history.rows("SELECT lesson, fails FROM origins WHERE fails NOT NULL") if passed else ()
    ):
        form = msgspec.json.decode(stored, type=Form)
        if not _may_fit(form, typed):
            continue
        if times := [call.time for call in passed if _vouches(call, _fitting(form, call))]:
            store.history.write(
                "UPDATE origins SET passed = max(passed, ?) WHERE lesson = ?", max(times), lesson
            )
            outdated.add(lesson)
    return outdated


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
