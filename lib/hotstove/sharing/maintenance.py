"""Bringing a plugin's lessons up to date with the version that is installed."""

import re
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.fnv import fnv1a
from hotstove.model.lesson import Lesson, lesson_line, parse_upstream
from hotstove.sharing import github, repositories
from hotstove.store import Store, guards, lessons
from hotstove.store.book import Book, place, read_book, write_book
from hotstove.store.plugins import Plugin


class Verdict(Struct):
    """On the issue that a lesson is linked to."""

    fixed: bool  # In the installed build.
    reason: str


class Review(Struct):
    plugin: str
    checked_version: str
    installed_version: str
    due: bool
    revision: str
    lessons: list[Lesson]
    upstream: dict[str, Verdict]  # By lesson id.
    problems: list[str]


class Outcome(Struct):
    version: str
    backup: str
    removed: list[str]
    pruned: list[str]  # Their issue is fixed in this build.
    amended: list[str]
    validated: list[str]
    problems: list[str]


def review(store: Store, plugin: Plugin) -> Review:
    """Writes nothing."""
    book = read_book(store, plugin.name)
    due = _is_due(book, plugin)
    upstream = _verdicts(store, book, plugin) if due else {}
    revision = _revision(book, plugin)
    return Review(
        plugin.name, book.version, plugin.version, due, revision, book.lessons, upstream, book.problems
    )


def apply(
    store: Store, plugin: Plugin, revision: str, removals: list[str], amendments: dict[str, str], now: float
) -> Outcome:
    """Every lesson that stays counts as checked against the installed version."""
    book = read_book(store, plugin.name)
    _require_revision(book, plugin, revision)
    if not _is_due(book, plugin):
        cause = f"No maintenance is due for {plugin.name} {plugin.version}."
        raise HotstoveError(cause, "`hotstove edit` and `hotstove forget` change a lesson at any time.")
    removals = [lessons.find(store, id, plugin.name).id for id in removals]
    wordings = {lessons.find(store, id, plugin.name).id: lesson_line(text) for id, text in amendments.items()}
    verdicts = _verdicts(store, book, plugin)  # Before the lock: gh is slow.
    _check_removals(store, removals, wordings, verdicts)
    pruned = [id for id, verdict in verdicts.items() if verdict.fixed]
    leaving = [lesson for lesson in book.lessons if lesson.id in (*removals, *pruned)]
    staying = [
        replace(each, lesson=wordings.get(each.id, each.lesson), last_validated_version=plugin.version)
        for each in book.lessons
        if each not in leaving
    ]
    book.put(*staying)
    with store.lock():
        _require_revision(read_book(store, plugin.name), plugin, revision)
        backup = _back_up(store, book)
        book.version = plugin.version
        _save(store, book, leaving, now)
    repositories.remember(store, plugin)
    validated = [lesson.id for lesson in staying]
    removed = [lesson.id for lesson in leaving if lesson.id not in pruned]
    amended = [id for id in validated if id in wordings]
    return Outcome(plugin.version, backup, removed, pruned, amended, validated, book.problems)


def upstream_verdict(link: str, plugin: Plugin) -> Verdict:
    build = re.search(r"\+g([0-9a-f]{4,64})$", plugin.version)
    if not build or "+content." in plugin.version:
        return Verdict(False, f"the version {plugin.version} names no commit")
    try:
        issue = github.issue(parse_upstream(link) or "")
        if issue.state != "CLOSED":
            return Verdict(False, f"{link} is {issue.state.lower() or 'not an issue'}")
        if issue.reason != "COMPLETED":
            return Verdict(False, f"{link} was not closed as completed")
        if not issue.closing_commit:
            return Verdict(False, f"no commit closed {link}")
        repository = github.repository_of(plugin) or link.partition("#")[0]
        fixed = github.is_ancestor(repository, issue.closing_commit, build[1])
    except HotstoveError as error:
        return Verdict(False, error.cause.rstrip("."))
    return Verdict(fixed, f"the fix for {link} is {'' if fixed else 'not '}in this build")


def _is_due(book: Book, plugin: Plugin) -> bool:
    return book.version != plugin.version and bool(book.version or book.entries)


def _revision(book: Book, plugin: Plugin) -> str:
    """A check holds for these lessons against this version only."""
    return fnv1a(f"{book.revision} {plugin.version}")[:12]


def _require_revision(book: Book, plugin: Plugin, revision: str) -> None:
    if revision.strip().lower() != _revision(book, plugin):
        raise HotstoveError(
            f"The revision {revision} no longer stands: the lessons or the plugin changed.",
            "Nothing was written. Run `hotstove maintain --plugin DIR` and check them again.",
        )


def _verdicts(store: Store, book: Book, plugin: Plugin) -> dict[str, Verdict]:
    links = {lesson.id: lesson.upstream for lesson in book.lessons if lesson.upstream}
    by_link = {link: upstream_verdict(link, plugin) for link in set(links.values())}
    guarded = guards.read(store)
    return {
        id: Verdict(False, "it is a guard") if id in guarded else by_link[link] for id, link in links.items()
    }


def _check_removals(
    store: Store, removals: list[str], wordings: dict[str, str], verdicts: dict[str, Verdict]
) -> None:
    for id in removals:
        if id in wordings:
            raise UsageError(f"{id} is both removed and amended.", "Give one or the other.")
        if id in guards.read(store):
            raise HotstoveError(f"{id} is a guard.", f"Nothing was written. `hotstove unguard {id}` first.")
        if id in verdicts and not verdicts[id].fixed:
            raise HotstoveError(
                f"{id} stays until its upstream issue is fixed, and {verdicts[id].reason}.",
                "Nothing was written. Leave it out of --remove.",
            )


def _back_up(store: Store, book: Book) -> str:
    folder, name = place(store, book.plugin)
    # The stamp may have been edited by hand, and it becomes part of a file name.
    backup = f"{name}.pre-" + (re.sub(r"[^\w.+-]", "_", book.version)[:120] or "unknown")
    current, earlier = folder.read(name) or b"", folder.read(backup)
    if earlier not in (None, current):  # That version was installed once before.
        folder.rename(backup, f"{backup}.{fnv1a(repr(earlier))[:8]}")
    folder.write(backup, current, durable=True)
    return folder.file(backup)


def _save(store: Store, book: Book, leaving: list[Lesson], now: float) -> None:
    """The book is written last, so that no failure can follow its change."""
    lessons.take_out(store, book, leaving, now)
    try:
        write_book(store, book)
    except HotstoveError:
        with suppress(HotstoveError):
            lessons.note_restored(store, [lesson.id for lesson in leaving], now)
        raise
