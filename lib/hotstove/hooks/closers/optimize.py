"""At most once a week, at session end: an agent's prompt could be improved. Nothing is applied."""

from hotstove.base.limits import DAY, WEEK
from hotstove.model.moment import SESSION_END, Moment
from hotstove.store import Store
from hotstove.store.caps import is_due

_LAST_NOTICE = "optimize-noticed"
_TROUBLED = """SELECT role FROM outcomes WHERE time > ? AND (NOT success OR escalated)
    GROUP BY role HAVING count(*) > 1 ORDER BY count(*) DESC"""


def closing(store: Store, moment: Moment, now: float) -> str:
    if moment.event != SESSION_END or not is_due(store, _LAST_NOTICE, now, WEEK):
        return ""
    if not (roles := [role for (role,) in store.history.rows(_TROUBLED, now - 30 * DAY)]):
        return ""
    from hotstove.optimize.notice import notice

    if line := notice(store, roles, now):
        store.folder.touch(_LAST_NOTICE, now)
        store.history.put("optimize-notice", line)
    return line
