"""Mined lessons: learned from fixes, confirmed by repeats, and judged by what follows their delivery."""

from hotstove.base.text import clip
from hotstove.core.events import Call, EventBatch
from hotstove.core.storage.store import Store
from hotstove.miner.cli.results import failure_of, ran
from hotstove.miner.mining import budget, following, ledger
from hotstove.miner.mining.records import Case, Occurrence
from hotstove.miner.recall import is_withheld
from hotstove.miner.shell.signs import UNEXPLAINED

_MESSAGE_CHARS = 160


def on_events(store: Store, batch: EventBatch, now: float) -> str | None:
    calls = [call for call in batch.calls if call.kind == "shell" and ran(call)]
    touched = following.note_deliveries(store, batch)
    if calls:
        share = store.config.learn.holdout if batch.live else 0
        withheld = is_withheld(batch.session, share) if share else None
        ledger.note_session(store, batch.session, batch.events[0].time, len(calls), withheld)
        touched |= _note_failures(store, calls)
        touched |= _note_fixes(store, batch)
        passed = [call for call in calls if call.status == "ok" and not failure_of(call)]
        touched |= following.note_successes(store, batch.session, passed)
        following.judge_others(store, calls, passed)
        touched |= following.judge_deliveries(store, batch)
    if batch.live:
        if touched:
            budget.review(store)
        return _revise(store, touched)
    # A scan meets the same lesson in many sessions, and revises it once, when it lists its patterns.
    ledger.mark_stale(store, touched)
    return None


def _note_failures(store: Store, calls: list[Call]) -> set[str]:
    touched: set[str] = set()
    for call in calls:
        if (failure := failure_of(call)) and failure.kind != UNEXPLAINED:
            ledger.add_slip(store, Occurrence(call.id, call.session, call.agent, call.time), failure.cause)
            touched.update(filter(None, [ledger.lesson_for(store, failure.cause)]))
    return touched


def _note_fixes(store: Store, batch: EventBatch) -> set[str]:
    if not (cases := [Case.of(finding) for finding in batch.findings if finding.detector == "cli"]):
        return set()
    from hotstove.miner.mining.revision import file_case

    return {lesson for case in cases for lesson in file_case(store, case, batch.events[-1].time)}


def _revise(store: Store, touched: set[str]) -> str | None:
    if not touched:
        return None
    from hotstove.miner.mining.revision import revise

    keep = store.config.learn.auto_capture
    learned = [lesson for id in sorted(touched) if (lesson := revise(store, id, keep))]
    if learned:
        from hotstove.core.repository import forgotten

        gone = forgotten(store)
        learned = [lesson for lesson in learned if lesson.id not in gone]
    if not learned:
        return None
    more = f" (and {len(learned) - 1} more)" if len(learned) > 1 else ""
    return f"hotstove learned: {clip(learned[0].text, _MESSAGE_CHARS)}{more}"
