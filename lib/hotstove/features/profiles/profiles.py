"""Profiles: named ways of working in a project. What is recorded carries the active one's name."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.text import one_line
from hotstove.common import names
from hotstove.core import repository
from hotstove.core.storage.store import Store
from hotstove.reports.parts import ReportWithParts
from hotstove.reports.status import status_parts

State = Literal["draft", "ready", "archived"]
KEPT = 200
_PURPOSE_CHARS = 500
_ROLES = 30
_ROLE_CHARS = 64


class Profile(Struct, kw_only=True):
    name: str
    purpose: str = ""
    roles: list[str] = []
    state: State = "draft"
    created: float
    active: bool = False  # As of when it was read.


class ProfileHealth(Struct, kw_only=True):
    profile: Profile
    observations: dict[str, int]
    lessons: int
    research_notes: int
    expired_notes: int
    runs: int
    success_rate: float | None  # Of the runs whose result is known.
    roles: list[dict[str, Any]]  # As `hotstove outcomes` gives them.
    idle_roles: list[str]  # Named by the profile, and never run under it.


def create(
    store: Store, name: str, now: float, purpose: str | None = None, roles: Sequence[str] | None = None
) -> Profile:
    """Begin a draft, or fill one in. What is not given stays as it is."""
    name = names.checked(name, "profile's name")
    with store.history.transaction():
        everything = {each.name: each for each in listed(store)}
        profile = everything.get(name) or Profile(name=name, created=now)
        if profile.state != "draft":
            remedy = f"Choose another name, or change it with `hotstove profile edit {name}`."
            raise HotstoveError(f"The profile {name} exists already ({profile.state}).", remedy)
        if name not in everything and len(everything) >= KEPT:
            raise HotstoveError(f"There are {KEPT} profiles, which is the limit.", "Edit one of those.")
        return _save(store, _filled(profile, purpose, roles))


def edit(store: Store, name: str, purpose: str | None, roles: Sequence[str] | None) -> Profile:
    with store.history.transaction():
        profile = _filled(find(store, name), purpose, roles)
        if profile.state == "ready":
            check(profile)
        return _save(store, profile)


def listed(store: Store, state: State | None = None) -> list[Profile]:
    stored = store.history.records(Profile, "SELECT profile FROM profiles ORDER BY name")
    active = store.profile
    return [replace(each, active=each.name == active) for each in stored if state in (None, each.state)]


def drafts(store: Store) -> list[Profile]:
    return listed(store, "draft")


def find(store: Store, name: str) -> Profile:
    for profile in listed(store):
        if profile.name == names.normal(name):
            return profile
    raise HotstoveError(f"There is no profile {name!r}.", "`hotstove profile list --all` shows them.")


def or_active(store: Store, name: str | None) -> str:
    if not (name or store.profile):
        raise UsageError("No profile is active.", "Give a profile's name.")
    return name or store.profile


def problems(profile: Profile) -> list[str]:
    """What keeps it from being promoted."""
    return [
        f"no {part}" for part, given in (("purpose", profile.purpose), ("roles", profile.roles)) if not given
    ]


def check(profile: Profile) -> None:
    if missing := problems(profile):
        raise HotstoveError(f"The profile {profile.name} has {' and '.join(missing)}.", how_to_fill(profile))


def how_to_fill(profile: Profile) -> str:
    options = " --purpose TEXT" * (not profile.purpose) + " --role ROLE" * (not profile.roles)
    return f"Fill it in: `hotstove profile edit {profile.name}{options}`."


def promote(store: Store, name: str) -> Profile:
    """Make a draft, or an archived profile, ready for use."""
    with store.history.transaction():
        profile = find(store, name)
        check(profile)
        return _save(store, replace(profile, state="ready"))


def use(store: Store, name: str) -> Profile | None:
    """An empty name leaves no profile active."""
    with store.history.transaction():
        profile = find(store, name) if name else None
        if profile and profile.state != "ready":
            cause = f"The profile {profile.name} is {'a draft' if profile.state == 'draft' else 'archived'}."
            raise HotstoveError(cause, f"Run `hotstove profile promote {profile.name}` first.")
        store.history.put("profile", profile.name if profile else "")
    return profile and replace(profile, active=True)


def archive(store: Store, name: str) -> Profile:
    """What was recorded under it keeps its name."""
    with store.history.transaction():
        profile = find(store, name)
        if profile.active:
            use(store, "")
        return _save(store, replace(profile, state="archived"))


def health(store: Store, name: str, now: float) -> ProfileHealth:
    """From what the other features report to `status`."""
    profile = find(store, name)
    reported = to_builtins(ReportWithParts(parts=status_parts(store, now, profile.name)).fields())
    notes, roles = reported.get("research_notes", {}), reported.get("outcomes", [])
    successes, failures = sum(each["successes"] for each in roles), sum(each["failures"] for each in roles)
    run = {each["role"].lower() for each in roles}
    return ProfileHealth(
        profile=profile,
        observations=reported.get("observations", {}),
        lessons=sum(lesson.profile == profile.name for lesson in repository.all_lessons(store)),
        research_notes=notes.get("total", 0),
        expired_notes=notes.get("expired", 0),
        runs=sum(each["runs"] for each in roles),
        success_rate=successes / (successes + failures) if successes + failures else None,
        roles=roles,
        idle_roles=[role for role in profile.roles if role.lower() not in run],
    )


def _filled(profile: Profile, purpose: str | None, roles: Sequence[str] | None) -> Profile:
    """Roles may come as comma lists, and repeats collapse."""
    purpose = profile.purpose if purpose is None else one_line(purpose)
    given = [
        one_line(role) for each in (profile.roles if roles is None else roles) for role in each.split(",")
    ]
    unique = list({role.lower(): role for role in given if role}.values())
    if len(purpose) > _PURPOSE_CHARS:
        raise UsageError(f"The purpose passes the limit of {_PURPOSE_CHARS} characters.", "Shorten it.")
    if len(unique) > _ROLES or any(len(role) > _ROLE_CHARS for role in unique):
        cause = f"A profile has at most {_ROLES} roles, of {_ROLE_CHARS} characters each."
        raise UsageError(cause, "Give fewer or shorter ones.")
    return replace(profile, purpose=purpose, roles=unique)


def _save(store: Store, profile: Profile) -> Profile:
    store.history.write("REPLACE INTO profiles VALUES (?, ?)", profile.name, profile)
    return find(store, profile.name)
