"""Its MCP tools."""

from hotstove.common.tool_arguments import Texts
from hotstove.core.storage.store import Store
from hotstove.features.profiles import profiles


def scope_show(store: Store, now: float, name: str = "") -> object:
    """Show a profile, a named way of working in this project: its purpose, roles and state. Without a
    name, the active one, or null if none is active."""
    name = name or store.profile
    return {"profile": profiles.find(store, name) if name else None}


def scope_list(store: Store, now: float) -> object:
    """List this project's profiles, in every state."""
    return {"profiles": profiles.listed(store)}


def scope_drafts(store: Store, now: float) -> object:
    """List the profiles that are still drafts."""
    return {"profiles": profiles.drafts(store)}


def scope_health(store: Store, now: float, name: str = "") -> object:
    """Give a profile's observations, research notes and success rates. Without a name, the active one's."""
    return profiles.health(store, profiles.or_active(store, name), now)


def scope_create(
    store: Store, now: float, name: str, purpose: str | None = None, roles: Texts | None = None
) -> object:
    """Create a draft profile, or fill one in. The user promotes it with `hotstove profile promote`."""
    return {"profile": profiles.create(store, name, now, purpose, roles)}


def scope_archive(store: Store, now: float, name: str) -> object:
    """Archive a profile. It stops being active and cannot be used; what was recorded under it stays."""
    return {"profile": profiles.archive(store, name)}


READING = (scope_show, scope_list, scope_drafts, scope_health)
WRITING = (scope_create, scope_archive)
DESTRUCTIVE = (scope_archive,)
