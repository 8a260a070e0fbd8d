import os
import time

import click

from hotstove import clients
from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.limits import TEXT_CHARS
from hotstove.base.text import counted
from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import date, print_json, print_table, say, warn
from hotstove.core import repository
from hotstove.core.hook_event import POST_TOOL, PROMPT_SUBMIT, HookEvent
from hotstove.core.lesson import Lesson
from hotstove.core.lookup import ids_beginning
from hotstove.core.plugins import Plugin
from hotstove.core.storage.store import Store
from hotstove.core.tables import mined_lesson
from hotstove.miner import catalogue
from hotstove.reports.opening import Opening, opening
from hotstove.reports.why import Explanation, MatchResult, explain, match_results

_EVIDENCE = 5
_FADED = "It has long gone unneeded, so it is now shown only when its failure returns."


@click.command("why")
@click.argument("id", required=False)
@click.option("--command", "shell", metavar="CMD", help="Show what would be shown after this shell command.")
@click.option("--error", metavar="TEXT", help="With --command: suppose that it failed with this output.")
@click.option("--prompt", metavar="TEXT", help="Show what would be shown on this prompt.")
@click.option("--opening", "of_opening", is_flag=True, help="Print what a new session here would be told.")
@click.option(
    "--client",
    type=click.Choice(clients.having("payloads")),
    help="With --opening: whose session (default: claude).",
)
@plugin_option
@json_option
def command(
    id: str | None,
    shell: str | None,
    error: str | None,
    prompt: str | None,
    of_opening: bool,
    client: str | None,
    plugin: Plugin | None,
    as_json: bool,
) -> None:
    """Explain a lesson, or which lessons an event would show.

    With an ID it shows the lesson's evidence, trigger, deliveries and effect. With --command or --prompt
    it shows which lessons would fire and which would not, and why. With --opening it prints the exact
    text, and its size to stderr. Nothing is run or recorded.
    """
    if sum(given is not None for given in (id, shell, prompt)) + of_opening != 1:
        raise UsageError(
            "`why` explains one thing at a time.", "Give an ID, --command, --prompt or --opening."
        )
    if error is not None and shell is None:
        raise UsageError("--error has no command to go with.", "Add --command.")
    if client and not of_opening:
        raise UsageError("--client goes only with --opening.", "Add that, or leave it out.")
    store = current_store()
    if of_opening:
        told = opening(store, client or clients.DEFAULT, time.time(), os.getcwd())
        print_json(told) if as_json else _show_opening(told)
        return
    if id is not None:
        found = explain(store, _find(store, id, plugin))
        print_json(found.fields()) if as_json else _show_explanation(found)
        return
    if shell is None:
        event = HookEvent(name=PROMPT_SUBMIT, text=(prompt or "")[:TEXT_CHARS])
    else:
        failure = {"failed": error is not None, "output": (error or "")[:TEXT_CHARS]}
        event = HookEvent(name=POST_TOOL, tool="Bash", kind="shell", command=shell[:TEXT_CHARS], **failure)
    event.cwd = os.getcwd()
    listed = match_results(store, event, time.time())
    print_json(listed) if as_json else _show_results(listed)


def _find(store: Store, id: str, plugin: Plugin | None) -> Lesson:
    """A risky lesson is not listed until a person approves it, and they may well ask about it first."""
    try:
        return repository.find(store, id, plugin.name if plugin else None)
    except HotstoveError:
        waiting = ids_beginning(id, [each.id for each in catalogue.risky(store)])
        if plugin or len(waiting) != 1 or not (lesson := mined_lesson(store, waiting[0])):
            raise
        return repository.with_status(store, [lesson])[0]


def _show_opening(told: Opening) -> None:
    if told.text:
        say(told.text)
    warn(
        f"\nAbout {counted(told.tokens, 'token')}."
        if told.text
        else "A new session would be told nothing: 0 tokens."
    )


def _show_results(listed: list[MatchResult]) -> None:
    if not listed:
        say("There are no lessons yet. `hotstove learn` finds some in your history.")
    elif not listed[0].fires:
        say("Nothing would fire.")
    for fires, title in ((True, "Would fire:"), (False, "Would not fire:")):
        if group := [each for each in listed if each.fires == fires]:
            say(title)
            for each in group:
                say(f"  {each.lesson}\n    {each.id}: {each.reason}")


def _show_explanation(found: Explanation) -> None:
    lesson, counts = found.lesson, found.counts
    say(f"{lesson.text}\n{lesson.id}: {lesson.confidence}, from {lesson.source}, score {lesson.score:.2f}")
    if lesson.scope != "project":
        say(f"Scope: {lesson.scope} {lesson.folder}".rstrip())
    if found.standing:
        say(f"{found.standing.capitalize()}. {_FADED if found.standing == 'faded' else lesson.reason}")
    say("\nEvidence")
    if counts.occurrences:
        say(f"  Seen {counted(counts.occurrences, 'time')} in {counted(counts.sessions, 'session')}.")
    for item in lesson.evidence[:_EVIDENCE]:
        say(f"  {item}")
    if len(lesson.evidence) > _EVIDENCE:
        say(f"  and {len(lesson.evidence) - _EVIDENCE} more")
    for example in found.examples:
        say(f"\n  {date(example.time)}\n    failed: {example.failed}\n    error:  {example.preview}")
        say(f"    fixed:  {example.corrected}")
    say("\nTrigger\n  " + "\n  ".join(found.shown))
    unused = counts.delivered - counts.held - counts.ignored
    say(
        f"\nEffect\n  Delivered {counted(counts.delivered, 'time')}: held {counts.held}, "
        f"ignored {counts.ignored}, never came up {unused}."
    )
    for notice in (notice for part in found.parts for notice in part.notices):
        say(f"  {notice}")
    if found.deliveries:
        say("\nDeliveries")
        rows = [
            (date(each.time), each.session[:8], each.event, each.outcome.replace("unused", "never came up"))
            for each in found.deliveries
        ]
        print_table(("when", "session", "event", "outcome"), rows)
