"""At most once a week, at session end: an agent's prompt could be improved. Nothing is applied."""

from hotstove.model.moment import SESSION_END, Moment
from hotstove.store import Store

_WEEK = 7 * 86400
_LAST_NOTICE = "optimize-noticed"
_TROUBLED = """SELECT role FROM outcomes WHERE time > ? AND (NOT success OR escalated)
    GROUP BY role HAVING count(*) > 1 ORDER BY count(*) DESC"""


def closing(store: Store, moment: Moment, now: float) -> str:
    if moment.event != SESSION_END or abs(now - (store.folder.modified(_LAST_NOTICE) or 0.0)) < _WEEK:
        return ""
    if not (roles := [role for (role,) in store.history.rows(_TROUBLED, now - 30 * 86400)]):
        return ""
    from hotstove.optimize.notice import notice

    if line := notice(store, roles, now):
        store.folder.touch(_LAST_NOTICE, now)
        store.history.put("optimize-notice", line)
    return line
