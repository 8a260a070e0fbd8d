"""Showing a lesson that could not be saved, so that it is not lost."""

from collections.abc import Iterator
from contextlib import contextmanager

from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub
from hotstove.cli.output import say
from hotstove.core.lesson import Lesson
from hotstove.core.storage import lesson_entry


@contextmanager
def shown_if_unsaved(lesson: Lesson) -> Iterator[None]:
    try:
        yield
    except HotstoveError:
        say(f"unavailable: this lesson was not saved.\n\n{scrub(lesson_entry.render(lesson, [])).rstrip()}")
        raise
