"""Mined lessons: learned from fixes, confirmed by repeats, and judged by what follows their delivery."""

from hotstove.base.text import clip
from hotstove.detectors.cli.results import failure_of, ran
from hotstove.mining import budget, following, ledger
from hotstove.mining.records import Case, Slip
from hotstove.model.events import Call
from hotstove.model.stretch import Stretch
from hotstove.recall.mined import is_withheld
from hotstove.shell.signs import UNEXPLAINED
from hotstove.store import Store

_MESSAGE_CHARS = 160


def record(store: Store, stretch: Stretch, now: float) -> str | None:
    calls = [call for call in stretch.calls if call.kind == "shell" and ran(call)]
    touched = following.note_deliveries(store, stretch)
    if calls:
        share = store.config.learn.holdout if stretch.live else 0
        withheld = is_withheld(stretch.session, share) if share else None
        ledger.note_session(store, stretch.session, stretch.events[0].time, len(calls), withheld)
        touched |= _note_failures(store, calls)
        touched |= _note_fixes(store, stretch)
        passed = [call for call in calls if call.status == "ok" and not failure_of(call)]
        touched |= following.note_successes(store, stretch.session, passed)
        touched |= following.judge_deliveries(store, stretch)
    if stretch.live:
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
            ledger.add_slip(store, Slip(call.id, call.session, call.agent, call.time), failure.cause)
            touched.update(filter(None, [ledger.lesson_for(store, failure.cause)]))
    return touched


def _note_fixes(store: Store, stretch: Stretch) -> set[str]:
    if not (cases := [Case.of(finding) for finding in stretch.findings if finding.detector == "cli"]):
        return set()
    from hotstove.mining.revision import file_case

    return {lesson for case in cases for lesson in file_case(store, case, stretch.events[-1].time)}


def _revise(store: Store, touched: set[str]) -> str | None:
    if not touched:
        return None
    from hotstove.mining.revision import revise

    keep = store.config.learn.auto_capture
    learned = [lesson for id in sorted(touched) if (lesson := revise(store, id, keep))]
    if learned:
        from hotstove.store.lessons import forgotten

        gone = forgotten(store)
        learned = [lesson for lesson in learned if lesson.id not in gone]
    if not learned:
        return None
    more = f" (and {len(learned) - 1} more)" if len(learned) > 1 else ""
    return f"hotstove learned: {clip(learned[0].lesson, _MESSAGE_CHARS)}{more}"
