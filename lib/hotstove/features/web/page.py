"""The page, as one self-contained document: the server sends it, and `status --html` saves it."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hotstove import __version__
from hotstove.base.project import Project
from hotstove.base.text import printable
from hotstove.core import extensions
from hotstove.core.storage.store import Store
from hotstove.features.web import overview, rows
from hotstove.features.web.chart import chart
from hotstove.features.web.formatting import FILTERS
from hotstove.features.web.lesson_actions import MOST_AT_ONCE
from hotstove.learning import review_queue
from hotstove.reports.status import status

MOST_LESSONS = 2000
MOST_ENTRIES = 200  # Of the review queue, and of each table of a feature's view.

_STYLES = ("frame.css", "views.css")
_READING = ("common.js", "place.js", "keys.js")
_CHANGING = ("server.js", "review.js", "lessons.js")


def render(store: Store, now: float, projects: Sequence[Project] = (), profile: str | None = None) -> str:
    """With the `projects` to switch among, it is the server's page. Without, it is a read-only copy."""
    revision = overview.revision(store)  # First, so that a change made meanwhile is noticed.
    summary, queue, tabs = status(store, now, profile), review_queue.waiting(store), overview.tabs()
    lessons = rows.lesson_rows(store, summary.only_profile, summary.cost, queue)
    rows.add_examples(store, lessons[:MOST_LESSONS])
    return _render(
        "page.html",
        _READING + _CHANGING if projects else _READING,
        live=bool(projects),
        project=store.project,
        projects=projects,
        now=now,
        revision=revision,
        status=summary.fields() | {"is_empty": summary.is_empty},
        chart=chart(summary.weeks, summary.trend) if summary.weeks else None,
        told=None if projects else overview.told(store, now),
        rows=lessons[:MOST_LESSONS],
        lesson_count=len(lessons),
        queue=[rows.review_card(store, item) for item in queue[:MOST_ENTRIES]],
        queue_length=len(queue),
        tabs={name: tab.TAB for name, tab in tabs.items()},
        **{name: value for tab in tabs.values() for name, value in tab.tab_values(store, now).items()},
        waiting=overview.waiting_in_tabs(store, now),
        most_entries=MOST_ENTRIES,
        most_at_once=MOST_AT_ONCE,
    )


def render_part(template: str, store: Store, **values: object) -> str:
    return printable(_environment().get_template(template).render(values, live=True, project=store.project))


def render_error(message: str, needs_token: bool = False) -> str:
    return _render(
        "error.html", ("common.js", "unlock.js") if needs_token else (), live=False, message=message
    )


def _render(template: str, scripts: tuple[str, ...], live: bool, **values: object) -> str:
    style, script = _static(_STYLES), _static(scripts)
    # Only these two run, known by their hashes: markup that slipped through could do nothing.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if live else "")
    )
    page = _environment().get_template(template)
    return printable(
        page.render(values, live=live, policy=policy, style=Markup(style), script=Markup(script))
    )


def _static(names: tuple[str, ...]) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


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
    environment.filters |= FILTERS
    return environment
