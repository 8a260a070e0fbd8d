"""At most once a week, at session end: an agent's prompt could be improved. Nothing is applied."""

from hotstove.base.limits import DAY, WEEK
from hotstove.core.hook_event import SESSION_END, HookEvent
from hotstove.core.storage.store import Store

_LAST_NOTICE = "optimize-noticed"


def on_stop(store: Store, event: HookEvent, now: float) -> str:
    if event.name != SESSION_END or not store.is_due(_LAST_NOTICE, now, WEEK):
        return ""
    from hotstove.features.outcomes.tables import troubled_roles

    if not (roles := troubled_roles(store, now - 30 * DAY)):
        return ""
    from hotstove.features.optimize.notice import notice  # Heavy, and seldom needed.

    if line := notice(store, roles, now):
        store.folder.touch(_LAST_NOTICE, now)
        store.history.put("optimize-notice", line)
    return line
