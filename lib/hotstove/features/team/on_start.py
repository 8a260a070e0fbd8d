"""Telling the person that the team's lessons file has changed."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.team import environment
from hotstove.features.team.receipts import notice

ORDER = 10  # A short notice, which the observations must not crowd out.


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    if event.agent:
        return None
    ignored = environment.objection(store.project, event.client) if environment.is_set() else ""
    line = notice(store, room - len(ignored) - 1)
    return HookReply(message=f"{line} {ignored}".strip()) if line else None
