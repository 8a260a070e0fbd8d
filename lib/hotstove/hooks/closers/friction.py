"""Flushing the friction report."""

from hotstove.model.moment import SESSION_END, Moment
from hotstove.store import Store


def closing(store: Store, moment: Moment, now: float) -> str:
    if not store.config.friction.enabled:
        return ""
    from hotstove.friction import endings, permissions, report

    if moment.event == SESSION_END:
        endings.end_session(store, moment.session, now)
    else:
        permissions.turn_ended(store, moment.session)
    report.catch_up(store, now, force=moment.event == SESSION_END)
    return ""
