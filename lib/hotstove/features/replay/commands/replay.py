import os

import click

from hotstove.base.project import find_project
from hotstove.base.text import counted
from hotstove.cli.options import json_option
from hotstove.cli.output import print_json, print_table, progress_bar, say
from hotstove.core import config
from hotstove.features.replay.replay import Replay, replay
from hotstove.learning import transcripts
from hotstove.reports.cost import in_words, short_number

SECTION = "Lessons"


@click.command("replay")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(exists=True, file_okay=False))
@json_option
def command(folder: str | None, as_json: bool) -> None:
    """Show what hotstove would have said over past sessions.

    It runs this project's history, or the transcripts in DIR, in time order through the same code as
    the hooks. It starts with no lessons, knows nothing of the future, and stores nothing.
    """
    project = find_project(os.getcwd())  # It needs no store, so it works where there can be none.
    found = transcripts.in_folder(folder) if folder else transcripts.of_project(project)
    with progress_bar("Replaying", len({each.session for each in found})) as advance:
        result = replay(found, config.load(project.root)[0], lambda: advance(1))
    if as_json:
        print_json(result)
    elif result.sessions:
        _show(result)
    else:
        say("No transcripts found. Name a folder of them, or run this in a project that has history.")


def _show(result: Replay) -> None:
    say(f"Replayed {counted(result.sessions, 'session')}: {counted(len(result.lessons), 'lesson')}.")
    recurring = sorted((each for each in result.lessons if each.repeats), key=lambda each: -each.repeats)
    if recurring:
        say()
        rows = [
            (each.repeats, each.forewarned, each.lines, f"{each.text} (cost: {in_words(each.cost)})")
            for each in recurring
        ]
        print_table(("repeats", "forewarned", "lines", "lesson"), rows, wrap=["lesson"])
        repeats, forewarned = sum(row[0] for row in rows), sum(row[1] for row in rows)
        answered = sum(each.answered for each in recurring)
        share = f"{forewarned} of {counted(repeats, 'repeat')} ({forewarned / repeats:.0%})"
        more = f", and {answered} more answered as the failure happened" if answered else ""
        say(f"\n{share} would have been forewarned{more}.")
        say("A repeat counts only if hotstove had a lesson for it and knew its error again.")
    else:
        say("No mistake recurred after its fix had been seen.")
    cost, lines = result.cost, len(result.deliveries)
    if cost.total.requests:
        say(f"From failure to fix, the mistakes cost {in_words(cost.total)}.")
    tokens = f": about {short_number(cost.lines.tokens)} tokens" if lines else ""
    say(f"The lessons cost {counted(lines, 'line')}, or {lines / result.sessions:.1f} a session{tokens}.")
    if cost.saving_at_most.requests:
        most = in_words(cost.saving_at_most)
        say(f"Estimated saving: at most {most}, which is what the forewarned failures cost.")
    say("This shows what would have been said, not whether the model would have followed it.")
