"""Converting a lesson that format 1 mined: its stored excerpts are mined again, as if they were calls."""

import sqlite3
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from hotstove.base.redact import scrub_all
from hotstove.core.events import Call
from hotstove.core.finding import Finding
from hotstove.core.lesson import Lesson, as_stored
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.forms import LACKS, LOCAL
from hotstove.miner.claims import compose
from hotstove.miner.claims.judge import judge
from hotstove.miner.claims.passes import checksums
from hotstove.miner.fixes import pairing
from hotstove.miner.fixes.records import Case, Difference, PendingFailure

UNTESTED = (
    "An earlier version learned it, and its evidence does not pass the tests that a lesson now has to pass."
)
_ROOT = "/project"
_CASES = 10
# Format 1 did not store the folder that a call ran in, so these cannot be found again from its excerpts.
_STALE_FOLDER = ("Remedy back to the root", "Remedy absolute cd")
# Format 1 took a second try for the fix even if it failed in another way, and did not record which it was.
# Getting past a missing name proves a fix all the same. Getting past these does not.
_FIX_MAY_HAVE_FAILED = (kinds.MISSING_ARGUMENT, kinds.REFUSED, kinds.WRONG_ARGUMENT)


def convert_lesson(connection: sqlite3.Connection, id: str) -> None:
    old_key, learned, passed = connection.execute(
        "SELECT key, learned, passed FROM origins WHERE lesson = ?", (id,)
    ).fetchone()
    cases = [case for finding in _findings(connection, id) for case in _mine(connection, id, finding)]
    keys = [case.key for case in cases]
    key = max(keys, key=keys.count, default=old_key)
    if connection.execute("SELECT 1 FROM claims WHERE key = ?", (key,)).fetchone():
        # Another lesson has turned out to be about the same mistake.
        key, cases = f"{old_key} (format 1)", []
    connection.execute("INSERT INTO claims (lesson, key, learned) VALUES (?, ?, ?)", (id, key, learned))
    cases = [case for case in cases if case.key == key]
    for case in cases:
        connection.execute("DELETE FROM failures WHERE session = ? AND call = ?", (case.session, case.call))
        values = (case.session, case.call, case.cause, case.agent, case.time, _json(case))
        connection.execute("INSERT INTO failures VALUES (?, ?, ?, ?, ?, 1, ?, 0, 0, 0)", values)
        connection.execute("REPLACE INTO causes VALUES (?, ?)", (case.cause, id))
    _judge(connection, id, cases, passed)


def _findings(connection: sqlite3.Connection, id: str) -> list[Finding]:
    sql = """SELECT finding FROM slips JOIN causes USING (cause) JOIN findings
        ON detector = 'cli' AND findings.id = 'cli:' || call AND findings.session = slips.session
        WHERE lesson = ? ORDER BY slips.time DESC LIMIT ?"""
    return [msgspec.json.decode(row[0], type=Finding) for row in connection.execute(sql, (id, _CASES))][::-1]


def _mine(connection: sqlite3.Connection, id: str, finding: Finding) -> Iterator[Case]:
    detail, pending = finding.detail, list[PendingFailure]()
    failed = Call(
        id=detail["call"],
        session=finding.session,
        agent=detail["agent"],
        time=finding.time,
        cwd=_ROOT,
        tool="Bash",
        kind="shell",
        status="timeout" if finding.type == "Timeout" else "failed",
        command=finding.failed,
        output=finding.preview,
    )
    if finding.type == "IgnoredPath":  # Its preview has lost the line break before the path.
        failed.output = "\n".join(finding.preview.rsplit(" ", 1))
    if finding.key in _STALE_FOLDER:
        name, key = pitfalls.STALE_FOLDER.name, _STALE_FOLDER[0]
        yield Case(
            call=failed.id,
            fix_call=detail["fix_call"],
            session=failed.session,
            agent=failed.agent,
            time=failed.time,
            kind=pitfalls.STALE_FOLDER.kind,
            cause=key,
            key=key,
            pitfall=name,
            head=("cd",),
            change=Difference("advice"),
            clear=True,
            failed=finding.failed,
            corrected=finding.corrected,
            preview=finding.preview,
        )
        return
    attempt = Attempt(failed, _ROOT)
    for failure in attempt.failures[:1]:  # So that the mistake, if it is seen again, finds this lesson.
        connection.execute("INSERT OR IGNORE INTO causes VALUES (?, ?)", (failure.cause, id))
    if any(each.kind in _FIX_MAY_HAVE_FAILED and not each.pitfall for each in attempt.failures):
        return
    pairing.watch(pending, attempt)
    # Of a step that had to come first, only that step was stored.
    later = [finding.corrected, *[finding.failed] * finding.key.startswith(("Remedy setup", "Remedy clear"))]
    for command in later:
        passed = replace(failed, id=detail["fix_call"], status="ok", command=command, output="")
        yield from (case for _, case in pairing.advance(pending, Attempt(passed, _ROOT)))


def _judge(connection: sqlite3.Connection, id: str, cases: list[Case], passed: float) -> None:
    row = connection.execute("SELECT lesson FROM mined WHERE id = ?", (id,)).fetchone()
    claim = judge(cases, [case.time for case in cases], lambda form: [], ()) if cases else None
    if not claim or not claim.case.works:  # What counted as following it was ordinary use of the tool.
        connection.execute(
            "UPDATE deliveries SET outcome = 'unused' WHERE lesson = ? AND outcome = 'held'", (id,)
        )
        connection.execute("DELETE FROM statuses WHERE lesson = ? AND status = 'proven'", (id,))
    if not (row and claim) or claim.verdict == "unconfirmed":
        connection.execute("REPLACE INTO statuses VALUES (?, 'unconfirmed', ?)", (id, UNTESTED))
        return
    if claim.case.risk:
        connection.execute("REPLACE INTO statuses VALUES (?, 'risky', ?)", (id, compose.risk_reason(claim)))
    if passed and claim.form:
        marks = checksums([LOCAL, *[mark for mark in claim.form if not mark.startswith(LACKS)]])
        connection.execute("REPLACE INTO passes VALUES (?, ?, ?, 1)", (marks, passed, passed))
    old = msgspec.json.decode(row[0], type=Lesson)
    new = compose.lesson_of(id, claim, cases, [case.session for case in cases], old.last_seen)
    warns = claim.verdict == "holds"  # Until its first revision, it warns when it did before.
    trigger = (
        replace(new.trigger, on=old.trigger.on, precursors=old.trigger.precursors) if warns else new.trigger
    )
    lesson = replace(old, text=new.text, trigger=trigger, scope=new.scope, folder=new.folder)
    connection.execute("UPDATE mined SET lesson = ? WHERE id = ?", (_json(as_stored(lesson)), id))
    values = (_json(claim.form), _json(claim.case.works), claim.case.fix_call, id)
    connection.execute("UPDATE claims SET form = ?, works = ?, fix_call = ? WHERE lesson = ?", values)


def _json(value: object) -> str:
    return msgspec.json.encode(scrub_all(msgspec.to_builtins(value))).decode()
