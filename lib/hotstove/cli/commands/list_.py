import click

from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.cli.profile_option import profile_option
from hotstove.core import repository
from hotstove.core.lesson import CONFIDENCES, Lesson, from_sources
from hotstove.core.plugins import Plugin
from hotstove.core.storage.lesson_file import read_lesson_file


@click.command("list")
@click.option("--source", help="Only from this source, such as manual or learn:cli.")
@click.option(
    "--confidence", type=click.Choice(CONFIDENCES, case_sensitive=False), help="Only at this confidence."
)
@profile_option
@click.option("--all", "retired", is_flag=True, help="Include retired ones.")
@click.option("--forgotten", is_flag=True, help="List what `restore` can bring back instead.")
@plugin_option
@json_option
def command(
    source: str | None,
    confidence: str | None,
    profile: str | None,
    retired: bool,
    forgotten: bool,
    plugin: Plugin | None,
    as_json: bool,
) -> None:
    """List this project's lessons."""
    store = current_store()
    everything, problems = (
        (repository.restorable(store), []) if forgotten else repository.with_problems(store, inactive=True)
    )
    everything = [lesson for lesson in everything if retired or lesson.status != "retired"]
    listed = [
        lesson
        for lesson in everything
        if from_sources(lesson, [source] if source else [])
        and confidence in (None, lesson.confidence)
        and profile in (None, lesson.profile)
        and (plugin is None or lesson.plugin == plugin.name)
    ]
    for problem in problems:
        warn(problem)
    if plugin and (checked := read_lesson_file(store, plugin.name).version) not in ("", plugin.version):
        warn(
            f"Maintenance is due: these lessons were checked against {plugin.name} {checked}, and "
            f"{plugin.version} is installed. Run `hotstove maintain --plugin DIR`."
        )
    if as_json:
        print_json(listed)
    elif listed:
        rows = [(lesson.id, _state(lesson), lesson.source, lesson.text) for lesson in listed]
        print_table(("id", "confidence", "source", "lesson"), rows, wrap=["lesson"])
    elif everything or forgotten:
        say("No lesson fits.")
    else:
        say("No lessons yet. `hotstove learn` finds them in your history, and `hotstove add` takes your own.")


def _state(lesson: Lesson) -> str:
    return lesson.confidence if lesson.status in ("active", "forgotten") else lesson.status
