"""The page, as one self-contained document: the server sends it, and `status --html` saves it."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from hotstove import __version__
from hotstove.base.project import Project
from hotstove.base.text import counted, printable
from hotstove.core import extensions, repository
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.features.web.chart import chart
from hotstove.learning import review_queue
from hotstove.miner.effect import Counts, counts
from hotstove.miner.examples import Example, best_example
from hotstove.reports.status import prominence, status
from hotstove.reports.why import in_words

MOST_LESSONS = 2000
MOST_ENTRIES = 200  # Of the review queue, and of each section of the friction report.


class LessonRow(Struct):
    lesson: Lesson
    counts: Counts
    example: Example | None  # The latest time that its mistake was made and fixed.


def render(store: Store, now: float, projects: Sequence[Project] = (), profile: str | None = None) -> str:
    """With the `projects` to switch among, it is the server's page. Without, it is a read-only copy."""
    summary = status(store, now, profile)
    tabs = {owner: extensions.module(owner, "web_tab") for owner in extensions.having("web_tab")}
    return _render(
        "page.html",
        live=bool(projects),
        project=store.project,
        projects=projects,
        now=now,
        status=summary.fields() | {"is_empty": summary.is_empty},
        chart=chart(summary.weeks, summary.trend) if summary.weeks else None,
        rows=_rows(store, summary.only_profile),
        queue=review_queue.waiting(store)[:MOST_ENTRIES],
        tabs={owner: tab.TAB for owner, tab in tabs.items()},
        most_entries=MOST_ENTRIES,
        **{name: value for tab in tabs.values() for name, value in tab.tab_values(store, now).items()},
    )


def render_error(message: str) -> str:
    return _render("error.html", live=False, message=message)


def _rows(store: Store, profile: str | None) -> list[LessonRow]:
    tally = counts(store)
    listed = [each for each in repository.all_lessons(store) if profile in (None, each.profile)]
    rows = [LessonRow(each, tally.get(each.id, Counts()), None) for each in listed]
    rows = sorted(rows, key=lambda row: prominence(row.counts))[:MOST_LESSONS]
    for row in rows:
        if row.counts.occurrences:
            row.example = best_example(store, row.lesson.id)
    return rows


def _render(template: str, live: bool, **values: object) -> str:
    style, script = (
        (files(__package__) / "static" / name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    # Only these two run, known by their hashes: markup that slipped through could do nothing.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if live else "")
    )
    page = _environment().get_template(template)
    return printable(
        page.render(values, live=live, policy=policy, style=Markup(style), script=Markup(script))
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader(extensions.owners()[each]) for each in extensions.having("templates")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters |= {
        "counted": counted,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "in_words": in_words,
        "prose": _prose,
        "tallied": lambda texts: list(Counter(texts).items()),
        "day": _day,
    }
    return environment


def _prose(text: str) -> Markup:
    """Backticks mark code, which keeps its punctuation on its line. Nothing else is markup."""
    marked = r'<span class="tight">\1<code>\2</code>\3</span>'
    return Markup(re.sub(r"(\(?)`([^`]+)`([.,;:)]{0,3})", marked, str(escape(text))))


def _day(seconds: float, year: bool = True) -> str:
    when = datetime.fromtimestamp(seconds, UTC)
    return f"{when.day} {when:%b %Y}" if year else f"{when.day} {when:%b}"
