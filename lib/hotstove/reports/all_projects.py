"""Every project on this machine, for `--all-projects`."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.projects import known_stores
from hotstove.core.storage.store import Store

T = TypeVar("T")


def of_each(report: Callable[[Store], T]) -> tuple[list[T], list[str]]:
    """A report for each project that has a store, and why any was skipped."""
    reports, problems = [], []
    for store in known_stores():
        with closing(store):
            try:
                reports.append(report(store))
            except HotstoveError as error:
                problems.append(f"Skipped {store.project.label}. {error}")
    return reports, problems
