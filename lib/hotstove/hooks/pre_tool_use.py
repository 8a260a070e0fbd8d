"""Guards: denying the first call of a conversation that a guarded lesson is about.

Neither guards nor settings come from the trigger index, which a sandboxed agent may be able to write.
"""

from hotstove.base.fnv import fnv1a
from hotstove.model.moment import PRE_TOOL, Answer, Moment
from hotstove.recall.facts import Facts
from hotstove.recall.guarding import stops
from hotstove.store import Store, guards

_TOPIC = "guarded"
_HEADING = "A hotstove guard stopped this call once. Follow the lesson, or repeat the call if you do mean it."


def handle(store: Store, moment: Moment, now: float) -> Answer | None:
    if moment.event != PRE_TOOL or not moment.session:
        return None
    facts = Facts(moment, store.project.root)
    due = [guard for guard in guards.read(store).values() if stops(guard, facts)]
    if not due or not store.config.learn.enabled:
        return None
    from hotstove.recall import delivery
    from hotstove.store.journal import Journal

    call = fnv1a(f"{moment.tool} {moment.command or moment.text}")
    journal = Journal(store, moment.session, _TOPIC)
    with journal.lock:
        compactions = [
            row for row in Journal(store, moment.session, delivery.TOPIC).rows() if "compacted" in row
        ]
        rows = delivery.in_context(
            sorted(journal.rows() + compactions, key=lambda row: row.get("time", 0)), moment.agent
        )
        if any(row.get("call") == call for row in rows):
            return None
        spent = [row.get("lesson") for row in rows]
        chosen = [guard for guard in due if guard["id"] not in spent][: store.config.learn.max_inject]
        if not chosen:
            return None
        # Recorded before it is said: a denial that is not remembered would deny the retry too.
        where = {"agent": moment.agent, "time": now, "call": call}
        journal.append(*[where | {"lesson": guard["id"]} for guard in chosen])
    return Answer(denial="\n".join([_HEADING, *[guard["text"] for guard in chosen]]))
