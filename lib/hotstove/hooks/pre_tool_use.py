"""Guards: denying the first call of a conversation that a guarded lesson is about.

Neither guards nor settings come from the trigger index, which a sandboxed agent may be able to write.
The project's settings are not read at all: a repository cannot lift a person's guard.
"""

from hotstove.base.fnv import fnv1a
from hotstove.core import guards
from hotstove.core.hook_event import PRE_TOOL, HookEvent, HookReply
from hotstove.core.recall import Entry, delivery
from hotstove.core.recall.context import MatchContext
from hotstove.core.recall.matching import failing, in_scope
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.session_log import DELIVERIES, SessionLog
from hotstove.miner.recall import RULES

_TOPIC = "guarded"
_HEADING = "A hotstove guard stopped this call once. Follow the lesson, or repeat the call if you do mean it."


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    if event.name != PRE_TOOL or not event.session:
        return None
    context = MatchContext(event, files.project, RULES)
    due = [guard for guard in guards.read(files).values() if _stops(guard, context)]
    if not due:
        return None
    from hotstove.core.config import Config, user_settings  # Heavy, and seldom needed.

    learn = Config(user_settings()).learn
    if not learn.enabled:
        return None
    call = fnv1a(f"{event.tool} {event.command or event.text}")
    log = SessionLog(files, event.session, _TOPIC)
    with log.lock:
        compactions = [
            row for row in SessionLog(files, event.session, DELIVERIES).rows() if "compacted" in row
        ]
        rows = delivery.in_context(
            sorted(log.rows() + compactions, key=lambda row: row.get("time", 0)), event.agent
        )
        if any(row.get("call") == call for row in rows):
            return None
        spent = [row.get("lesson") for row in rows]
        chosen = [guard for guard in due if guard["id"] not in spent][: learn.max_inject]
        if not chosen:
            return None
        # Recorded before it is said: a denial that is not remembered would deny the retry too.
        where = {"agent": event.agent, "time": now, "call": call}
        log.append(*[where | {"lesson": guard["id"]} for guard in chosen])
    return HookReply(denial="\n".join([_HEADING, *[guard["text"] for guard in chosen]]))


def _stops(guard: Entry, context: MatchContext) -> bool:
    if any(failing(guard["match"], context)) or not in_scope(guard, context):
        return False
    return context.has_failing_form(guard["attempts"]) if guard.get("attempts") else True
