"""New calls of one conversation: their failures and fixes, their passes, and what followed each warning."""

from hotstove.core.events import EventBatch
from hotstove.core.storage.store import Store
from hotstove.miner import deliveries, passing, tables
from hotstove.miner.calls import cues
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.attempts import RAN, Attempt
from hotstove.miner.claims.passes import checksums
from hotstove.miner.claims.session_cues import SessionCues
from hotstove.miner.conversation import Analysis, analyse
from hotstove.miner.fixes.check_state import file_digest
from hotstove.miner.fixes.records import Case, Difference
from hotstove.miner.fixes.redaction import shown
from hotstove.miner.roots import roots_of
from hotstove.miner.tables import Occurrence

_EDITED = "edited:"
_STALE_PER_STOP = 20


def on_events(store: Store, batch: EventBatch, now: float) -> str | None:
    deliveries.note(store, batch)
    if not any(call.status in RAN for call in batch.calls):
        return None
    stored = tables.pending(store, batch.session, batch.agent)
    state, attempts, fixed = _analysed(store, batch, stored)
    is_new = _note_session(store, batch, attempts, first_batch=stored is None)
    touched = _note_failures(store, attempts)
    _note_edits(store, batch)
    _note_skills(store, batch, [each.case for each in fixed])
    if fixed := [each for each in fixed if _is_agents_work(store, each.case)]:
        from hotstove.miner.revision import file_case

        touched.update(lesson for each in fixed for lesson in file_case(store, each.case, each.cost))
    forms = passing.forms_to_test(store)
    touched |= passing.record(store, attempts, forms)
    tables.put_pending(store, batch.session, batch.agent, state, now)
    judged = deliveries.judge_warnings(store, batch, attempts, forms.returns)
    tables.mark_stale(store, touched | judged)
    # A scan meets the same lesson in many sessions, and revises it once, when it lists its patterns.
    return _revise(store, judged, is_new) if batch.live else None


def _analysed(store: Store, batch: EventBatch, stored: str | None) -> Analysis:
    roots = roots_of(store)
    if batch.analysis:
        from hotstove.miner.ahead import received  # Only a scan has one.

        if found := received(batch, stored, roots):
            return found
    return analyse(stored, batch.events, roots.of)


def _note_session(store: Store, batch: EventBatch, attempts: list[Attempt], first_batch: bool) -> bool:
    first: dict[str, float] = {}
    for each in attempts:
        for cue in cues.of_call(each.call.kind, each.actions, each.call.paths, each.root):
            first.setdefault(cue, each.call.time)
    calls = sum(each.call.kind == "shell" for each in attempts)
    share = store.config.learn.holdout if batch.live else 0
    seen = SessionCues(batch.session, calls, int(first_batch), first)
    withheld = None
    if share:
        from hotstove.miner.recall import is_withheld

        withheld = is_withheld(batch.session, share)
    return tables.note_session(store, batch.events[0].time, seen, withheld)


def _note_edits(store: Store, batch: EventBatch) -> None:
    times: dict[bytes, list[float]] = {}
    for call in batch.calls:
        for path in call.paths if call.kind == "edit" and call.status == "ok" else ():
            times.setdefault(checksums([_EDITED + file_digest(path)]), []).append(call.time)
    if times:
        tables.add_passes(store, times)


def _note_skills(store: Store, batch: EventBatch, cases: list[Case]) -> None:
    """An agent that is refused a skill mostly does without it. Another session may have found its name."""
    for call in batch.calls:
        name = call.arguments.get("skill", "") if call.kind == "skill" and call.status == "ok" else ""
        if ":" in name and shown(name) == name:
            tables.put_prefixed_skill(store, name, call.time)
    for case in cases:
        is_open = case.phrase == kinds.UNKNOWN_SKILL.phrase and not case.change.new
        if is_open and (full_name := tables.full_skill_name(store, case.word)):
            case.change = Difference("advice", new=(full_name,))


def _is_agents_work(store: Store, case: Case) -> bool:
    """A rule that only people's code has broken says nothing about an agent's habits."""
    edits = tables.passes_with(store, [_EDITED + case.if_edited]) if case.if_edited else None
    return edits is None or any(each.first < case.time for each in edits)


def _note_failures(store: Store, attempts: list[Attempt]) -> set[str]:
    rows = [
        (
            Occurrence(each.call.id, each.call.session, each.call.agent, each.call.time),
            failure.cause,
            failure.avoidable,
        )
        for each in attempts
        for failure in each.failures
        if failure.kind != kinds.TRANSIENT
    ]
    if not rows:
        return set()
    tables.add_failures(store, rows)
    return tables.lessons_for(store, {cause for _, cause, _ in rows})


def _revise(store: Store, judged: set[str], new_session: bool) -> str | None:
    due = sorted(judged.union(tables.stale_claims(store, _STALE_PER_STOP)))
    if not (due or new_session):
        return None
    from hotstove.core.repository import forgotten
    from hotstove.miner.revision import rank, revise

    learned = [lesson for id in due if (lesson := revise(store, id, store.config.learn.auto_capture))]
    rank(store)
    if not (learned := [lesson for lesson in learned if lesson.id not in forgotten(store)]):
        return None
    more = f" (and {len(learned) - 1} more)" if len(learned) > 1 else ""
    return f"hotstove learned: {learned[0].text}{more}"
