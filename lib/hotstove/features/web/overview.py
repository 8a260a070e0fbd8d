"""What the page loads by itself: the list of projects, a new session's text, and whether anything changed."""

import os
from contextlib import closing, suppress
from types import ModuleType

from msgspec import Struct

from hotstove import clients
from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.project import Project
from hotstove.base.text import counted
from hotstove.core import extensions, repository
from hotstove.core.storage.projects import known_stores, open_store
from hotstove.core.storage.store import Store
from hotstove.learning import review_queue
from hotstove.reports.opening import Opening, opening


class ProjectRow(Struct):
    project: Project
    lessons: int = 0
    waiting: dict[str, str] = {}  # In words, by the view that shows it.
    problem: str = ""


def stores(directory: str) -> list[Store]:
    """The server's own project comes first, even before it has a store."""
    own = open_store(directory)
    return [own, *(each for each in known_stores() if each.project.key != own.project.key)]


def tabs() -> dict[str, ModuleType]:
    """The features' own views, by feature."""
    return {tab.__name__.split(".")[-2]: tab for tab in extensions.modules("web_tab")}


def waiting_in_tabs(store: Store, now: float) -> dict[str, tuple[int, str]]:
    found = {name: tab.waiting(store, now) for name, tab in tabs().items() if hasattr(tab, "waiting")}
    return {name: waiting for name, waiting in found.items() if waiting[0]}


def project_rows(directory: str, now: float) -> list[ProjectRow]:
    """Those in which something waits come first."""
    rows = [_project_row(store, now) for store in stores(directory)]
    return sorted(rows, key=lambda row: (not (row.waiting or row.problem), row.project.label.lower()))


def _project_row(store: Store, now: float) -> ProjectRow:
    with closing(store):
        try:
            findings = len(review_queue.waiting(store))
            waiting = {"review": f"{counted(findings, 'finding')} to review"} if findings else {}
            waiting |= {name: words for name, (_, words) in waiting_in_tabs(store, now).items()}
            return ProjectRow(store.project, len(repository.all_lessons(store)), waiting)
        except HotstoveError as error:
            return ProjectRow(store.project, problem=str(error))


def told(store: Store, now: float) -> Opening:
    return opening(store, clients.DEFAULT, now, store.project.root)


def revision(store: Store) -> str:
    """Changes whenever a file that the page is made from does."""
    stamps = []
    for folder in (store.folder, store.trust, *([store.machine.folder] if store.machine else [])):
        with suppress(OSError), os.scandir(folder.path) as entries:
            stamps += [
                f"{each.name} {each.stat().st_mtime_ns}"
                for each in entries
                if each.name.endswith((".md", ".db", ".json", ".jsonl"))
            ]
    return fnv1a(" ".join(sorted(stamps)))
