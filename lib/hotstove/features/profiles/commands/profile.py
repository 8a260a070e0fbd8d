import time

import click

from hotstove.base.errors import UsageError
from hotstove.base.text import counted
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say
from hotstove.features.profiles import profiles
from hotstove.features.profiles.profiles import Profile

SECTION = "Memory"

_purpose_option = click.option("--purpose", metavar="TEXT", help="What this way of working is for.")
_roles_option = click.option(
    "--role",
    "--roles",
    "roles",
    multiple=True,
    metavar="ROLE",
    help="A role in it. Repeat, or give a comma list.",
)


@click.group("profile")
def command() -> None:
    """Name a way of working, and see what was recorded under it.

    The steps are `create NAME --purpose TEXT --role ROLE`, `promote NAME` and `use NAME`.
    """


@command.command("create")
@click.argument("name")
@_purpose_option
@_roles_option
@json_option
def create(name: str, purpose: str | None, roles: tuple[str, ...], as_json: bool) -> None:
    """Begin a draft, or fill one in."""
    draft = profiles.create(current_store(), name, time.time(), purpose, roles or None)
    _report(draft, as_json, f"{draft.name} is a draft. {_next_step(draft)}")


@command.command("edit")
@click.argument("name")
@_purpose_option
@_roles_option
@json_option
def edit(name: str, purpose: str | None, roles: tuple[str, ...], as_json: bool) -> None:
    """Change a profile's purpose or roles."""
    if purpose is None and not roles:
        raise UsageError("Nothing to change is given.", "Pass --purpose or --role.")
    profile = profiles.edit(current_store(), name, purpose, roles or None)
    _report(profile, as_json, f"Changed {profile.name}.")


@command.command("drafts")
@json_option
def drafts(as_json: bool) -> None:
    """List the drafts, with what each still lacks."""
    _table(profiles.drafts(current_store()), as_json, "No drafts.")


@command.command("validate")
@click.argument("name")
@json_option
def validate(name: str, as_json: bool) -> None:
    """Check that a profile has a purpose and roles. Exits 1 if not."""
    profile = profiles.find(current_store(), name)
    if as_json:
        problems = profiles.problems(profile)
        print_json({"name": profile.name, "valid": not problems, "problems": problems})
    profiles.check(profile)
    if not as_json:
        say(f"{profile.name} is valid.")


@command.command("promote")
@click.argument("name")
@json_option
def promote(name: str, as_json: bool) -> None:
    """Make a valid draft, or an archived profile, ready for use."""
    profile = profiles.promote(current_store(), name)
    _report(
        profile, as_json, f"{profile.name} is ready. `hotstove profile use {profile.name}` makes it active."
    )


@command.command("use")
@click.argument("name", required=False)
@click.option("--none", is_flag=True, help="Leave no profile active.")
@json_option
def use(name: str | None, none: bool, as_json: bool) -> None:
    """Make a profile the active one in this project."""
    if bool(name) == none:
        raise UsageError("It is not clear which profile to use.", "Give either its name or --none.")
    profile = profiles.use(current_store(), name or "")
    _report(profile, as_json, f"{profile.name if profile else 'No profile'} is active.")


@command.command("list")
@click.option("--all", "everything", is_flag=True, help="Include archived ones.")
@json_option
def list_(everything: bool, as_json: bool) -> None:
    """List profiles. A star marks the active one."""
    listed = [each for each in profiles.listed(current_store()) if everything or each.state != "archived"]
    _table(listed, as_json, "No profiles. `hotstove profile create NAME` begins one.")


@command.command("show")
@click.argument("name", required=False)
@json_option
def show(name: str | None, as_json: bool) -> None:
    """Show a profile: by default, the active one."""
    store = current_store()
    profile = profiles.find(store, profiles.or_active(store, name))
    _report(profile, as_json, _described(profile))


@command.command("health")
@click.argument("name", required=False)
@json_option
def health(name: str | None, as_json: bool) -> None:
    """Show a profile's observations, research notes and success rates."""
    store = current_store()
    found = profiles.health(store, profiles.or_active(store, name), time.time())
    if as_json:
        print_json(found)
        return
    say(_described(found.profile))
    if seen := found.observations:
        recent = f"{seen['last_24_hours']:,} in the last 24 hours"
        say(f"Observations: {seen['total']:,} ({seen['active']:,} active, {recent})")
    say(f"Research notes: {found.research_notes:,} ({found.expired_notes:,} expired)")
    say(f"Lessons: {found.lessons:,}")
    say(f"Success rate: {_percent(found.success_rate)} over {counted(found.runs, 'run')}")
    rows = [
        (each["role"], each["runs"], _percent(each["success_rate"]), each["trend"] or "")
        for each in found.roles
    ]
    if rows := rows + [(role, 0, _percent(None), "") for role in found.idle_roles]:
        say()
        print_table(("role", "runs", "success", "trend"), rows)


@command.command("archive")
@click.argument("name")
@json_option
def archive(name: str, as_json: bool) -> None:
    """Put a profile away. What was recorded under it stays."""
    profile = profiles.archive(current_store(), name)
    _report(
        profile,
        as_json,
        f"Archived {profile.name}. `hotstove profile promote {profile.name}` brings it back.",
    )


def _next_step(draft: Profile) -> str:
    if missing := profiles.problems(draft):
        return f"It has {' and '.join(missing)}. {profiles.how_to_fill(draft)}"
    return f"`hotstove profile promote {draft.name}` makes it ready."


def _described(profile: Profile) -> str:
    heading = f"{profile.name} ({profile.state}{', active' * profile.active})"
    return f"{heading}\nPurpose: {profile.purpose or 'none'}\nRoles: {', '.join(profile.roles) or 'none'}"


def _percent(rate: float | None) -> str:
    return "unknown" if rate is None else f"{rate:.0%}"


def _report(profile: Profile | None, as_json: bool, text: str) -> None:
    if as_json:
        print_json(profile)
    else:
        say(text)


def _table(listed: list[Profile], as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(listed)
    elif listed:
        rows = [
            (
                each.name + " *" * each.active,
                each.state,
                ", ".join(each.roles) or "(no roles)",
                each.purpose or "(no purpose)",
            )
            for each in listed
        ]
        print_table(("name", "state", "roles", "purpose"), rows, wrap=["roles", "purpose"])
    else:
        say(if_empty)
