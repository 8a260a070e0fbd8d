"""Telling the person that friction mode is recording, and where."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents
from hotstove.features.friction.settings import REPORT

ORDER = 10


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    if event.agent or event.source == "compact":
        return None

    with store.history.transaction():
        agents.see_session(store, event.session, now, now, live=True, client=event.client)
    report = store.folder.file(REPORT)
    return HookReply(
        message=f"hotstove: friction mode is on. Its report is {report}; nothing leaves this machine."
    )
