import os
import time
from itertools import groupby

import click

from hotstove.base.text import printable
from hotstove.cli.options import json_option
from hotstove.cli.output import print_json, say
from hotstove.features.demo.sessions import Line, play

SECTION = "Set-up"

_LABELS = {"user": "you", "agent": "agent", "shell": "", "to_user": "to you", "to_agent": "to agent"}
_TITLES = {1: "Session 1: the agent makes a mistake, and fixes it", 2: "Session 2: a new conversation"}


@click.command("demo")
@json_option
def command(as_json: bool) -> None:
    """Watch a lesson being learned and delivered.

    A scripted agent has two sessions in a temporary folder, through the real hook commands. It needs
    no installation, and your own settings and lessons are not touched.
    """
    lines = play(time.time())
    if as_json:
        print_json(list(lines))
        return
    say("The agent is scripted. What is said to you and to the agent comes from hotstove's real hooks.")
    for session, own in groupby(lines, lambda line: line.session):
        say(f"\n{_TITLES[session]}")
        for line in own:
            _show(line)
    say("\nThe temporary folder is gone. `hotstove install` does the same for your own sessions.")


def _show(line: Line) -> None:
    prompt = "$ " if line.speaker == "agent" else ""
    text = (
        f"  {_LABELS[line.speaker]:9} {prompt}" + printable(line.text).replace("\n", "\n" + " " * 12).rstrip()
    )
    highlighted = line.speaker.startswith("to_") and not os.environ.get("NO_COLOR")
    click.echo(click.style(text, fg="yellow") if highlighted else text)
