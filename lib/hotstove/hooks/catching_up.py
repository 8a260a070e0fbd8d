"""Working off the backlog within a budget: a Stop's own transcript first, then its project's, then others'.

A transcript on which hooks keep running out of time is tried in other ways, so that neither a slow batch
nor a slow machine blocks it for good.
"""

import time
from contextlib import closing, suppress

from hotstove.base.budget import Budget, Interrupted
from hotstove.base.errors import HotstoveError, OutOfTime, Unavailable
from hotstove.base.faults import Isolated
from hotstove.base.limits import DAY, KB
from hotstove.core import extensions
from hotstove.core.hook_event import SESSION_END, STOP, HookEvent
from hotstove.core.storage.files import StoreFiles, project_folder
from hotstove.learning import backlog
from hotstove.learning.backlog import BacklogNote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.core.storage.store import Store

# By how many tries were cut short. After the last, the one record that is to blame is skipped.
_BATCH_BYTES = (256 * KB, 32 * KB, 128 * KB, 1)
_TRIES_IN_BUDGET = 2
_LONG_SECONDS = 2.5  # For the tries after those.
_READING_SHARE = 0.65  # Of the budget. No batch begins after it.
_SPARE_SHARE = 0.5  # After it, no other project's work begins.
_AT_START_SECONDS = 0.5
_LEAVING_SECONDS = 2.0  # How late a busy machine may let a hook end.
_FAIR_CPU_SECONDS = 0.3  # A hook that got less of the processor was kept waiting, and has not had its try.
_LAST_CLEANUP = "housekept"
_BURST_SECONDS = 60.0  # After so long, the machine is taken to be always that busy.


class CatchUp:
    def __init__(self, files: StoreFiles, now: float) -> None:
        assert files.budget
        self._files, self._budget, self._now = files, files.budget, now
        self._learned: list[str] = []
        self._messages: list[str] = []
        self._reached_others = False
        self._open: list[BacklogNote] = []  # Claimed, with a try counted. The first is being worked on.

    def run(self, first: BacklogNote, others: list[BacklogNote], event: HookEvent | None = None) -> str:
        """Returns what to tell the user. With an `event`, the first note is that Stop's own."""
        # A hard one is claimed at once, so that only one hook takes longer for it.
        hard = [note for note in others if note.tries >= _TRIES_IN_BUDGET]
        if hard or first.tries >= _TRIES_IN_BUDGET:
            self._budget.seconds = max(self._budget.seconds, _LONG_SECONDS)
        cpu_before, was_fair = 0.0 if event else time.process_time(), False
        try:
            for note in (first, *hard[:1]):
                self._claim(note)
            with self._budget:
                self._work([note for note in others if note not in hard], event)
        except Interrupted:
            was_fair = self._was_fair_try(time.process_time() - cpu_before)
        except OutOfTime:
            pass  # It waited for the database.
        finally:
            for note in self._open:
                with suppress(Unavailable):
                    note.save(note.tries - (not was_fair or note is not self._open[0]))
        if event and others and not hard:
            self._passed_over(max(others, key=lambda note: (note.tries, -note.since)))
        return _lines(*self._learned[:1], *self._messages)

    def _work(self, others: list[BacklogNote], event: HookEvent | None) -> None:
        # Slow imports, which the budget has to cover.
        from hotstove.core.storage.store import Store

        with closing(Store.of(self._files)) as store:
            if not store.config.learn.enabled:
                for note in (*self._open, *others):
                    note.remove()
                self._open.clear()
                return
            self._take(store, self._open[0], event)
            while (self._open or others) and not self._budget.is_spent(_READING_SHARE):
                if self._open:
                    self._take(store, self._open[0], None)
                elif unclaimed := backlog.latest(others.pop(0)):
                    self._reached_others = True
                    self._claim(unclaimed)
            if event:
                with Isolated("cleanup"):
                    _clean_up_daily(store, self._now)

    def _take(self, store: "Store", note: BacklogNote, event: HookEvent | None) -> None:
        is_read = True  # If reading it raises, it would raise for every later hook too.
        with Isolated("stop"):
            is_read = self._read(store, note)
        _note_progress(note)
        if event or is_read:
            owners = extensions.switched_on("on_stop", store)
            for owner, module in extensions.callbacks("on_stop", owners).items():
                with Isolated(owner):
                    message = module.on_stop(store, event or _missed_event(note), self._now)
                    self._messages += [message] if event and store.config.learn.max_inject else []
        self._open.remove(note)
        if is_read:
            note.remove()
        else:
            note.save(0)

    def _read(self, store: "Store", note: BacklogNote) -> bool:
        """Whether it reached the end."""
        from hotstove.clients.history import history_of
        from hotstove.learning import ingest

        history = history_of(note.client)
        if not history.stat(note.address):
            return True
        earlier_tries = note.tries - 1
        size = _BATCH_BYTES[min(earlier_tries, len(_BATCH_BYTES) - 1)]
        addresses = (note.address, *history.subagents(note.address))
        unread = (piece for each in addresses for piece in ingest.unread(store, each, history, size))
        for number, pieces in enumerate(ingest.gathered(unread, size)):
            if number and self._budget.is_spent(_READING_SHARE):
                return False
            if not number and earlier_tries >= len(_BATCH_BYTES):
                pieces[0].page.events, pieces[0].page.skipped = [], 1
            learned = ingest.commit(store, pieces, self._now, live=True)
            self._learned += learned if store.config.learn.max_inject else []
            _note_progress(note)
        return True

    def _claim(self, note: BacklogNote) -> None:
        """The try is counted beforehand, since a hook may be killed."""
        note.save(note.tries + 1, until=time.time() + self._budget.left() + _LEAVING_SECONDS)
        self._open.append(note)

    def _passed_over(self, note: BacklogNote) -> None:
        """Where each Stop needs its whole budget for its own turn, the others would wait for ever."""
        is_overdue = not self._reached_others and self._now - note.since > _BURST_SECONDS
        if is_overdue and (unclaimed := backlog.latest(note)):
            unclaimed.save(min(unclaimed.tries + 1, _TRIES_IN_BUDGET))

    def _was_fair_try(self, cpu_seconds: float) -> bool:
        if not self._open or cpu_seconds >= min(_FAIR_CPU_SECONDS, self._budget.seconds):
            return True
        # A busy machine earns a longer try, but is no reason to skip a record.
        return self._open[0].tries <= _TRIES_IN_BUDGET and self._now - self._open[0].since > _BURST_SECONDS


def _clean_up_daily(store: "Store", now: float) -> None:
    if store.is_due(_LAST_CLEANUP, now, DAY):
        from hotstove.hooks import cleanup

        is_new = store.folder.modified(_LAST_CLEANUP) is None
        store.folder.touch(_LAST_CLEANUP, now)
        cleanup.run(store, now, is_new)


def _note_progress(note: BacklogNote) -> None:
    """No record is to blame, but the try still counts if the hook does not get to its end."""
    if note.tries > _TRIES_IN_BUDGET:
        note.save(_TRIES_IN_BUDGET, note.until)


def _missed_event(note: BacklogNote) -> HookEvent:
    """What `on_stop` is given for another session. One that goes on may be mid-turn, so it is not named."""
    if not note.ended:
        return HookEvent(name=STOP, client=note.client, unattended=True)
    return HookEvent(
        name=SESSION_END, client=note.client, session=note.session, transcript=note.address, unattended=True
    )


def at_stop(files: StoreFiles, event: HookEvent, now: float) -> str:
    own, others = backlog.add(files, event, now)
    return _lines(CatchUp(files, now).run(own, others, event), _in_another_project(files, now))


def at_session_start(files: StoreFiles, now: float) -> str:
    """So that a new session is shown what the last Stop did not reach. The hard cases wait for a Stop."""
    budget = Budget(_AT_START_SECONDS, from_now=True)
    limited = StoreFiles(files.project, files.folder, files.timeout, files.listed, budget)
    easy = [note for note in backlog.notes(files) if note.tries < _TRIES_IN_BUDGET and not note.is_claimed]
    here = CatchUp(limited, now).run(easy[0], easy[1:]) if easy else ""
    return _lines(here, _in_another_project(limited, now))


def _in_another_project(files: StoreFiles, now: float) -> str:
    """With the time that is left. That project may have no next session, and may teach a machine lesson."""
    assert files.budget
    if files.budget.is_spent(_SPARE_SHARE) or not (
        found := backlog.of_another_project(files, _TRIES_IN_BUDGET)
    ):
        return ""
    project, note = found
    other = StoreFiles(project, project_folder(project.key), files.timeout, budget=files.budget)
    try:
        message = CatchUp(other, now).run(note, [])
    except HotstoveError:  # Its own hooks report that. This project's must not keep waiting for it.
        with suppress(Unavailable):
            note.save(note.tries + 1)
        return ""
    return message and f"In the project {project.label}: {message}"


def _lines(*messages: str) -> str:
    return "\n".join(filter(None, messages))
