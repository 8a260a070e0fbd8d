import os
import time

import click

from hotstove.base.errors import UsageError
from hotstove.base.limits import TEXT_CHARS
from hotstove.base.text import counted
from hotstove.cli.options import current_store, json_option, plugin_option
from hotstove.cli.output import date, print_json, print_table, say
from hotstove.model.moment import POST_TOOL, PROMPT_SUBMIT, Moment
from hotstove.reports.why import Account, Verdict, account, verdicts
from hotstove.store import lessons
from hotstove.store.plugins import Plugin

_EVIDENCE = 5
_STANDINGS = {
    "proven": "It has been followed in five sessions or more.",
    "retired": "Its failing form now succeeds, so it is no longer said.",
    "faded": "It has long gone unneeded, so it now speaks only when its failure returns.",
}


@click.command("why")
@click.argument("id", required=False)
@click.option("--command", "shell", metavar="CMD", help="Show what would be said after this shell command.")
@click.option("--error", metavar="TEXT", help="With --command: suppose that it failed with this output.")
@click.option("--prompt", metavar="TEXT", help="Show what would be said on this prompt.")
@plugin_option
@json_option
def command(
    id: str | None,
    shell: str | None,
    error: str | None,
    prompt: str | None,
    plugin: Plugin | None,
    as_json: bool,
) -> None:
    """Explain a lesson, or what a command or prompt would set off.

    With an ID it shows the lesson's evidence, trigger, deliveries and effect. With --command or --prompt
    it shows which lessons would fire and which would not, and why. Nothing is run or recorded.
    """
    if sum(given is not None for given in (id, shell, prompt)) != 1:
        raise UsageError("`why` explains one thing at a time.", "Give an ID, --command or --prompt.")
    if error is not None and shell is None:
        raise UsageError("--error has no command to go with.", "Add --command.")
    store = current_store()
    if id is not None:
        found = account(store, lessons.find(store, id, plugin.name).id if plugin else id)
        print_json(found) if as_json else _show_account(found)
        return
    if shell is None:
        moment = Moment(event=PROMPT_SUBMIT, text=(prompt or "")[:TEXT_CHARS])
    else:
        failure = {"failed": error is not None, "output": (error or "")[:TEXT_CHARS]}
        moment = Moment(event=POST_TOOL, tool="Bash", kind="shell", command=shell[:TEXT_CHARS], **failure)
    moment.cwd = os.getcwd()
    listed = verdicts(store, moment, time.time())
    print_json(listed) if as_json else _show_verdicts(listed)


def _show_verdicts(listed: list[Verdict]) -> None:
    if not listed:
        say("There are no lessons yet. `hotstove learn` finds some in your history.")
    elif not listed[0].fires:
        say("Nothing would fire.")
    for fires, title in ((True, "Would fire:"), (False, "Would not fire:")):
        if group := [each for each in listed if each.fires == fires]:
            say(title)
            for each in group:
                say(f"  {each.lesson}\n    {each.id}: {each.reason}")


def _show_account(found: Account) -> None:
    lesson, counts = found.lesson, found.counts
    say(f"{lesson.lesson}\n{lesson.id}: {lesson.confidence}, from {lesson.source}, score {lesson.score:.2f}")
    if found.standing:
        say(f"{found.standing.capitalize()}. {_STANDINGS[found.standing]}")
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
    say("\nTrigger\n  " + "\n  ".join(found.speaks))
    unused = counts.delivered - counts.held - counts.ignored
    say(
        f"\nEffect\n  Delivered {counted(counts.delivered, 'time')}: held {counts.held}, "
        f"ignored {counts.ignored}, never came up {unused}."
    )
    if team := found.elsewhere:
        say(
            f"  On {counted(team.machines, 'other machine')}: delivered {team.delivered}, "
            f"held {team.held}, ignored {team.ignored}."
        )
    if found.deliveries:
        say("\nDeliveries")
        rows = [
            (date(each.time), each.session[:8], each.event, each.outcome.replace("unused", "never came up"))
            for each in found.deliveries
        ]
        print_table(("when", "session", "event", "outcome"), rows)
