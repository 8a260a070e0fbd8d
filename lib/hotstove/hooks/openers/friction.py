"""Telling the person that friction mode is recording, and where."""

from hotstove.model.moment import Answer, Moment
from hotstove.store import Store


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    if moment.agent or moment.source == "compact" or not store.config.friction.enabled:
        return None
    from hotstove.friction import REPORT, agents

    with store.history.transaction():
        agents.see_session(store, moment.session, now, now, live=True, client=moment.client)
    report = store.folder.file(REPORT)
    return Answer(
        message=f"hotstove: friction mode is on. Its report is {report}; nothing leaves this machine."
    )
