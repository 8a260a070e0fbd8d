import click
import msgspec

from hotstove.base.errors import UsageError
from hotstove.cli.all_projects import all_projects_option
from hotstove.cli.options import json_option, plugin_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.cli.profile_option import profile_option
from hotstove.cli.scope_options import chosen_store, machine_option
from hotstove.core import repository
from hotstove.core.lesson import CONFIDENCES, Lesson, from_sources
from hotstove.core.plugins import Plugin
from hotstove.core.storage.lesson_file import read_lesson_file
from hotstove.core.storage.store import Store
from hotstove.reports.all_projects import of_each

Row = tuple[Store, Lesson]


@click.command("list")
@click.option("--source", help="Only from this source, such as manual or learn:cli.")
@click.option(
    "--confidence", type=click.Choice(CONFIDENCES, case_sensitive=False), help="Only at this confidence."
)
@profile_option
@click.option("--all", "retired", is_flag=True, help="Include retired ones.")
@click.option("--forgotten", is_flag=True, help="List what `restore` can bring back instead.")
@machine_option
@all_projects_option
@plugin_option
@json_option
def command(
    source: str | None,
    confidence: str | None,
    profile: str | None,
    retired: bool,
    forgotten: bool,
    is_global: bool,
    all_projects: bool,
    plugin: Plugin | None,
    as_json: bool,
) -> None:
    """List this project's lessons, and the machine's."""
    if is_global and all_projects:
        raise UsageError("--global does not go with --all-projects.", "Give one of them.")
    store = chosen_store(is_global or all_projects)
    found = _rows(store, forgotten)
    if all_projects:
        shared = {lesson.id for _, lesson in found}
        rows, problems = of_each(lambda each: _rows(each, forgotten, leaving_out=shared))
        found += [row for each in rows for row in each]
        for problem in problems:
            warn(problem)
    found = [(owner, lesson) for owner, lesson in found if retired or lesson.status != "retired"]
    listed = [
        (owner, lesson)
        for owner, lesson in found
        if from_sources(lesson, [source] if source else [])
        and confidence in (None, lesson.confidence)
        and profile in (None, lesson.profile)
        and (plugin is None or lesson.plugin == plugin.name)
    ]
    if plugin and (checked := read_lesson_file(store, plugin.name).version) not in ("", plugin.version):
        warn(
            f"Maintenance is due: these lessons were checked against {plugin.name} {checked}, and "
            f"{plugin.version} is installed. Run `hotstove maintain --plugin DIR`."
        )
    if as_json:
        print_json([_with_project(*row) if all_projects else row[1] for row in listed])
    elif listed:
        _show(listed, all_projects)
    elif found or forgotten:
        say("No lesson fits.")
    elif is_global:
        say("The machine has no lessons yet. `hotstove add --global` takes your own.")
    else:
        say("No lessons yet. `hotstove learn` finds them in your history, and `hotstove add` takes your own.")


def _rows(store: Store, forgotten: bool, leaving_out: set[str] | None = None) -> list[Row]:
    """`leaving_out` has the ids of the machine's lessons, where those are listed already."""
    lessons, problems = (
        (repository.restorable(store), []) if forgotten else repository.with_problems(store, inactive=True)
    )
    for problem in problems:
        warn(problem)
    if store.machine and not forgotten and any(each.scope == "machine" for each in lessons):
        for misplaced in (each for each in read_lesson_file(store).lessons if each.scope == "machine"):
            warn(f"{misplaced.id} holds only here until you run `hotstove edit {misplaced.id} --global`.")
    return [
        (store, each) for each in lessons if each.scope != "machine" or each.id not in (leaving_out or ())
    ]


def _with_project(store: Store, lesson: Lesson) -> dict[str, object]:
    return {**msgspec.to_builtins(lesson), "project": store.project.label, "project_key": store.project.key}


def _show(listed: list[Row], all_projects: bool) -> None:
    columns = {
        "project": [store.project.label for store, _ in listed],
        "id": [lesson.id for _, lesson in listed],
        "confidence": [_state(lesson) for _, lesson in listed],
        "source": [lesson.source for _, lesson in listed],
        "scope": [f"{lesson.folder}/" if lesson.folder else lesson.scope for _, lesson in listed],
        "lesson": [lesson.text for _, lesson in listed],
    }
    if not all_projects:
        del columns["project"]
    if set(columns["scope"]) == {"project"}:
        del columns["scope"]
    print_table(list(columns), zip(*columns.values(), strict=True), wrap=["lesson"])


def _state(lesson: Lesson) -> str:
    return lesson.confidence if lesson.status in ("active", "forgotten") else lesson.status
