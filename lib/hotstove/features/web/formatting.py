"""The templates' filters."""

import os
import re
import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from difflib import SequenceMatcher
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from hotstove.base.project import Project
from hotstove.base.text import counted
from hotstove.features.web.lesson_edits import fields_of, version
from hotstove.reports import cost
from hotstove.reports.triggers import when_shown

_ALIKE = 0.4


def has_checkout(project: Project) -> bool:
    """A project whose checkout is gone has its store for a root."""
    return not project.root.endswith(project.key)


def in_project(text: str, project: Project) -> str:
    """Each command that `text` suggests, in a form that acts on this project from any folder."""
    home = os.path.expanduser("~") + "/"
    if not has_checkout(project):
        folder = f"<a checkout of {project.label}>"
    elif project.root.startswith(home):
        folder = "~/" + shlex.quote(project.root.removeprefix(home))
    else:
        folder = shlex.quote(project.root)
    return text.replace("`hotstove ", f"`cd {folder} && hotstove ")


def prose(text: str) -> Markup:
    """Backticks mark code, which keeps its punctuation on its line. Nothing else is markup."""
    marked = r'<span class="tight">\1<code>\2</code>\3</span>'
    return Markup(re.sub(r"(\(?)`([^`]+)`([.,;:)]{0,3})", marked, str(escape(text))))


@pass_context
def _advice(context: Context, text: str) -> Markup:
    """For hotstove's own words. A saved copy may be read on another machine, so it names no folder."""
    return prose(in_project(text, context["project"]) if context["live"] else text)


def _marked(command: str, other: str) -> Markup:
    """With the words that `other` lacks marked, if the two are alike enough for that to help."""
    ours = command.split(" ")
    compared = SequenceMatcher(None, ours, other.split(" "), autojunk=False)
    if compared.ratio() < _ALIKE:
        return escape(command)
    runs = [(change, " ".join(ours[start:end])) for change, start, end, _, _ in compared.get_opcodes()]
    mark = Markup("<mark>{}</mark>")
    return Markup(" ").join(text if change == "equal" else mark.format(text) for change, text in runs if text)


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name.replace('_', ' ')}: {_plain(item)}" for name, item in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list) else str(value)


def _day(seconds: float, year: bool = True) -> str:
    """In UTC, as weeks are."""
    when = datetime.fromtimestamp(seconds, UTC)
    return f"{when.day} {when:%b %Y}" if year else f"{when.day} {when:%b}"


def _moment(seconds: float) -> str:
    when = datetime.fromtimestamp(seconds, UTC).astimezone()
    return f"{when.day} {when:%b %Y, %H:%M}"


FILTERS: dict[str, Callable[..., Any]] = {
    "advice": _advice,
    "cost": cost.in_words,
    "counted": counted,
    "day": _day,
    "duration": cost.duration,
    "editor_fields": fields_of,
    "has_checkout": has_checkout,
    "in_project": in_project,
    "marked": _marked,
    "moment": _moment,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "plain": _plain,
    "prose": prose,
    "version": version,
    "when_shown": when_shown,
}
