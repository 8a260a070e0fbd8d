import time
from typing import Any

import click

from hotstove.base.text import one_line
from hotstove.cli.options import (
    current_store,
    evidence_option,
    json_option,
    plugin_option,
    trigger_from,
    trigger_options,
    warn_if_inactive,
    warn_if_trigger_stays,
)
from hotstove.cli.output import print_json, say, warn
from hotstove.cli.scope_options import folder_option, global_option, scope_from
from hotstove.cli.unsaved import shown_if_unsaved
from hotstove.core import editing, extensions
from hotstove.core.lesson import parse_evidence, parse_upstream
from hotstove.core.plugins import Plugin

_OUTCOMES = {
    "added": "Added {}.",
    "merged": "Merged the evidence into {}.",
    "unchanged": "{} is already there.",
}


@click.command("add")
@click.option("--lesson", "text", required=True, help="One line of advice, at most 300 characters.")
@evidence_option
@trigger_options
@click.option("--failure", default="", help="One failure that it would have prevented.")
@click.option("--tag", "tags", multiple=True, help="A label to find it by.")
@click.option("--upstream", metavar="OWNER/REPO#N", help="The issue whose fix will make it needless.")
@global_option
@folder_option
@plugin_option
@json_option
def command(
    text: str,
    evidence: tuple[str, ...],
    failure: str,
    tags: tuple[str, ...],
    upstream: str | None,
    is_global: bool,
    folder: str | None,
    plugin: Plugin | None,
    as_json: bool,
    **trigger: Any,
) -> None:
    """Add a lesson of your own.

    --on is required. It, --evidence and the --match options can be repeated. Every kind of match
    that you give must hold, by any one of its values. Adding a lesson again merges its evidence.
    """
    scope, folder = scope_from(is_global, folder)
    lesson = editing.new_lesson(
        text,
        trigger_from(trigger),
        evidence=[parse_evidence(item) for item in evidence],
        failure=failure,
        tags=list(tags),
        upstream=parse_upstream(upstream or ""),
        plugin=plugin.name if plugin else "",
        scope=scope,
        folder=folder,
    )
    with shown_if_unsaved(lesson):
        store = current_store()
        stored, outcome = editing.add(store, lesson, time.time(), plugin.version if plugin else "")
    for feature in extensions.modules("on_plugin") if plugin else ():
        feature.on_plugin(store, plugin)
    if stored.text != one_line(text):
        warn(f"It is stored as: {stored.text}")
    warn_if_trigger_stays(stored, lesson.trigger, outcome)
    warn_if_inactive(stored)
    if as_json:
        print_json(stored)
    else:
        say(_OUTCOMES[outcome].format(stored.id))
