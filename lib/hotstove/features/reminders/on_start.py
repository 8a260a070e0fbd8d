"""A new finding is mentioned within a day, and findings that still wait once a week."""

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import DAY, WEEK
from hotstove.base.text import counted
from hotstove.core import tables
from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store

_NOTE = "review-reminder"
_MESSAGE_CHARS = 100


class Reminder(Struct):
    checked: float = 0.0
    candidates: str = ""  # A digest of what might have been waiting then.
    told: float = 0.0
    waiting: list[str] = []  # The ids that the user was told of.


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    is_read = event.session and not (event.agent or event.unattended or event.source == "compact")
    if not is_read or room < _MESSAGE_CHARS or not store.history.exists():
        return None
    last, candidates = store.history.get(_NOTE, Reminder) or Reminder(), _candidates(store)
    is_checked = candidates == last.candidates and abs(now - last.checked) < DAY
    if not candidates or is_checked or abs(now - last.told) < DAY:
        return None
    from hotstove.learning import review_queue  # It reads every lesson, so it is asked seldom.

    waiting = [item.id for item in review_queue.waiting(store)]
    if not waiting or (set(waiting) <= set(last.waiting) and abs(now - last.told) < WEEK):
        store.history.put(_NOTE, Reminder(now, candidates, last.told, last.waiting))
        return None
    store.history.put(_NOTE, Reminder(now, candidates, now, waiting))
    findings = f"{counted(len(waiting), 'finding')} {'waits' if len(waiting) == 1 else 'wait'}"
    return HookReply(message=f"hotstove: {findings} for your approval. Run `hotstove review`.")


def _candidates(store: Store) -> str:
    queued = [id for id, state in tables.pattern_states(store).items() if state == "queued"]
    risky = [id for id, reasons in tables.statuses(store).items() if "risky" in reasons]
    return fnv1a(" ".join(sorted(queued + risky))) if queued or risky else ""
