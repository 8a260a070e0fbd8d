"""The option `--all-projects`, and what `status` shows for it."""

from collections import Counter

import click

from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.reports.all_projects import of_each
from hotstove.reports.status import status

all_projects_option = click.option(
    "--all-projects", is_flag=True, help="Cover every project that has a store."
)


def show_statuses(now: float, profile: str | None, as_json: bool) -> None:
    """A row for each project. Its lessons include the machine's, since those are shown there too."""
    found, problems = of_each(lambda store: (store.project, status(store, now, profile)))
    for problem in problems:
        warn(problem)
    if as_json:
        print_json([each.fields() | {"project_key": project.key} for project, each in found])
    elif found:
        labels = Counter(project.label for project, _ in found)
        names = [project.key if labels[project.label] > 1 else project.label for project, _ in found]
        rows = [
            (name, each.lessons["total"], *each.effect.values(), each.awaiting_review)
            for name, (_, each) in zip(names, found, strict=True)
        ]
        print_table(("project", "lessons", *found[0][1].effect, "to review"), rows)
    else:
        say("No project has a store yet. `hotstove learn --all-projects` reads the history of all.")
