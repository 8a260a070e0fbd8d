"""Mined lessons: learned from fixes, confirmed by repeats, and judged by what follows their delivery."""

from hotstove.base.text import clip
from hotstove.detectors.cli.results import failure_of, ran
from hotstove.mining import following, ledger
from hotstove.mining.records import Case, Slip
from hotstove.model.events import Call
from hotstove.model.stretch import Stretch
from hotstove.recall.mined import is_withheld
from hotstove.shell.signs import UNEXPLAINED
from hotstove.store import Store

_MESSAGE_CHARS = 160


def record(store: Store, stretch: Stretch, now: float) -> str | None:
    _note_trial(store, stretch)
    touched = following.note_deliveries(store, stretch)
    understood, passed = _note_failures(store, stretch, touched)
    cases = [Case.of(finding) for finding in stretch.findings if finding.detector == "cli"]
    if cases:
        from hotstove.mining.revision import file_case

        touched.update(*[file_case(store, case, stretch.events[-1].time) for case in cases])
    touched |= following.judge_deliveries(store, stretch, understood)
    touched |= following.note_successes(store, passed)
    return _revise(store, touched, stretch.live and store.config.learn.auto_capture) if touched else None


def _note_trial(store: Store, stretch: Stretch) -> None:
    if stretch.live and (share := store.config.learn.holdout):
        values = (stretch.session, is_withheld(stretch.session, share), stretch.events[0].time)
        store.history.write("INSERT OR IGNORE INTO trial VALUES (?, ?, ?)", *values)


def _note_failures(store: Store, stretch: Stretch, touched: set[str]) -> tuple[list[Call], list[Call]]:
    """Returns the shell calls that had no avoidable failure, and those of them that passed."""
    understood, passed = [], []
    for call in stretch.calls:
        if call.kind != "shell" or not ran(call):
            continue
        failure = failure_of(call)
        if failure and failure.kind != UNEXPLAINED:
            ledger.add_slip(store, Slip(call.id, call.session, call.agent, call.time), failure.cause)
            if lesson := ledger.lesson_for(store, failure.cause):
                touched.add(lesson)
        else:
            understood.append(call)
            if not failure and call.status == "ok":
                passed.append(call)
    return understood, passed


def _revise(store: Store, touched: set[str], keep: bool) -> str | None:
    from hotstove.mining.revision import revise

    learned = [lesson for id in sorted(touched) if (lesson := revise(store, id, keep))]
    if learned:
        from hotstove.store.lessons import forgotten

        gone = forgotten(store)
        learned = [lesson for lesson in learned if lesson.id not in gone]
    if not learned:
        return None
    more = f" (and {len(learned) - 1} more)" if len(learned) > 1 else ""
    return f"hotstove learned: {clip(learned[0].lesson, _MESSAGE_CHARS)}{more}"
