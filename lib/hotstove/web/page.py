"""The page, as one self-contained document: the server sends it, and `status --html` saves it."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from hotstove import __version__, friction
from hotstove.base.project import Project
from hotstove.base.text import counted, printable
from hotstove.curation import queue
from hotstove.friction import report
from hotstove.mining import ledger
from hotstove.mining.counts import Counts, counts
from hotstove.model.finding import Finding
from hotstove.model.lesson import Lesson
from hotstove.reports.status import prominence, status
from hotstove.reports.why import in_words
from hotstove.store import Store, lessons
from hotstove.web.chart import chart

MOST_LESSONS = 2000
MOST_ENTRIES = 200  # Of the review queue, and of each section of the friction report.


class Row(Struct):
    lesson: Lesson
    counts: Counts
    example: Finding | None  # The latest time that its mistake was made and fixed.


def render(store: Store, now: float, projects: Sequence[Project] = (), profile: str | None = None) -> str:
    """With the `projects` to switch among, it is the server's page. Without, it is a read-only copy."""
    summary = status(store, now, profile)
    return _render(
        "page.html",
        live=bool(projects),
        project=store.project,
        projects=projects,
        now=now,
        status=summary,
        chart=chart(summary.weeks, summary.trend) if summary.weeks else None,
        rows=_rows(store, summary.only_profile),
        queue=queue.waiting(store)[:MOST_ENTRIES],
        friction_on=friction.enabled(store),
        sections=report.sections(store, now),
        most_entries=MOST_ENTRIES,
    )


def render_error(message: str) -> str:
    return _render("error.html", live=False, message=message)


def _rows(store: Store, profile: str | None) -> list[Row]:
    tally = counts(store)
    listed = [each for each in lessons.all_lessons(store) if profile in (None, each.profile)]
    rows = [Row(each, tally.get(each.id, Counts()), None) for each in listed]
    rows = sorted(rows, key=lambda row: prominence(row.counts))[:MOST_LESSONS]
    for row in rows:
        if row.counts.occurrences and (cases := ledger.cases(store, row.lesson.id)):
            same_fix = [case for case in cases if row.lesson.lesson.startswith(case.finding.lesson)]
            row.example = (same_fix or cases)[-1].finding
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
        loader=PackageLoader(__package__),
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
