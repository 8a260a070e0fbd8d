"""Bringing a plugin's lessons up to date with the version that is installed."""

import re
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.fnv import fnv1a
from hotstove.core import editing, guards, repository
from hotstove.core.lesson import Lesson, lesson_line, parse_upstream
from hotstove.core.plugins import Plugin
from hotstove.core.storage.lesson_file import LessonFile, location, read_lesson_file, write_lesson_file
from hotstove.core.storage.store import Store
from hotstove.features.harvest import github, repositories


class UpstreamVerdict(Struct):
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
    upstream: dict[str, UpstreamVerdict]  # By lesson id.
    problems: list[str]


class MaintenanceResult(Struct):
    version: str
    backup: str
    removed: list[str]
    pruned: list[str]  # Their issue is fixed in this build.
    amended: list[str]
    validated: list[str]
    problems: list[str]


def review(store: Store, plugin: Plugin) -> Review:
    """Writes nothing."""
    file = read_lesson_file(store, plugin.name)
    due = _is_due(file, plugin)
    upstream = _verdicts(store, file, plugin) if due else {}
    revision = _revision(file, plugin)
    return Review(
        plugin.name,
        file.version,
        plugin.version,
        due,
        revision,
        file.lessons,
        upstream,
        file.problems,
    )


def apply(
    store: Store, plugin: Plugin, revision: str, removals: list[str], amendments: dict[str, str], now: float
) -> MaintenanceResult:
    """Every lesson that stays counts as checked against the installed version."""
    file = read_lesson_file(store, plugin.name)
    _require_revision(file, plugin, revision)
    if not _is_due(file, plugin):
        cause = f"No maintenance is due for {plugin.name} {plugin.version}."
        raise HotstoveError(cause, "`hotstove edit` and `hotstove forget` change a lesson at any time.")
    removals = [repository.find(store, id, plugin.name).id for id in removals]
    wordings = {
        repository.find(store, id, plugin.name).id: lesson_line(text) for id, text in amendments.items()
    }
    verdicts = _verdicts(store, file, plugin)  # Before the lock: gh is slow.
    _check_removals(store, removals, wordings, verdicts)
    pruned = [id for id, verdict in verdicts.items() if verdict.fixed]
    leaving = [lesson for lesson in file.lessons if lesson.id in (*removals, *pruned)]
    staying = [
        replace(each, text=wordings.get(each.id, each.text), last_validated_version=plugin.version)
        for each in file.lessons
        if each not in leaving
    ]
    file.put(*staying)
    with store.lock():
        _require_revision(read_lesson_file(store, plugin.name), plugin, revision)
        backup = _back_up(store, file)
        file.version = plugin.version
        _save(store, file, leaving, now)
    repositories.remember(store, plugin)
    validated = [lesson.id for lesson in staying]
    removed = [lesson.id for lesson in leaving if lesson.id not in pruned]
    amended = [id for id in validated if id in wordings]
    return MaintenanceResult(plugin.version, backup, removed, pruned, amended, validated, file.problems)


def upstream_verdict(link: str, plugin: Plugin) -> UpstreamVerdict:
    build = re.search(r"\+g([0-9a-f]{4,64})$", plugin.version)
    commit = build[1] if build and "+content." not in plugin.version else plugin.commit
    if not re.fullmatch(r"[0-9a-f]{4,64}", commit):
        return UpstreamVerdict(False, f"the version {plugin.version} names no commit")
    try:
        issue = github.issue(parse_upstream(link) or "")
        if issue.state != "CLOSED":
            return UpstreamVerdict(False, f"{link} is {issue.state.lower() or 'not an issue'}")
        if issue.reason != "COMPLETED":
            return UpstreamVerdict(False, f"{link} was not closed as completed")
        if not issue.closing_commit:
            return UpstreamVerdict(False, f"no commit closed {link}")
        repository = github.repository_of(plugin) or link.partition("#")[0]
        fixed = github.is_ancestor(repository, issue.closing_commit, commit)
    except HotstoveError as error:
        return UpstreamVerdict(False, error.cause.rstrip("."))
    return UpstreamVerdict(fixed, f"the fix for {link} is {'' if fixed else 'not '}in this build")


def _is_due(file: LessonFile, plugin: Plugin) -> bool:
    return file.version != plugin.version and bool(file.version or file.entries)


def _revision(file: LessonFile, plugin: Plugin) -> str:
    """A check holds for these lessons against this version only."""
    return fnv1a(f"{file.revision} {plugin.version}")[:12]


def _require_revision(file: LessonFile, plugin: Plugin, revision: str) -> None:
    if revision.strip().lower() != _revision(file, plugin):
        raise HotstoveError(
            f"The revision {revision} no longer stands: the lessons or the plugin changed.",
            "Nothing was written. Run `hotstove maintain --plugin DIR` and check them again.",
        )


def _verdicts(store: Store, file: LessonFile, plugin: Plugin) -> dict[str, UpstreamVerdict]:
    links = {lesson.id: lesson.upstream for lesson in file.lessons if lesson.upstream}
    by_link = {link: upstream_verdict(link, plugin) for link in set(links.values())}
    guarded = guards.read(store)
    return {
        id: UpstreamVerdict(False, "it is a guard") if id in guarded else by_link[link]
        for id, link in links.items()
    }


def _check_removals(
    store: Store, removals: list[str], wordings: dict[str, str], verdicts: dict[str, UpstreamVerdict]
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


def _back_up(store: Store, file: LessonFile) -> str:
    folder, name = location(store, file.plugin)
    # The stamp may have been edited by hand, and it becomes part of a file name.
    backup = f"{name}.pre-" + (re.sub(r"[^\w.+-]", "_", file.version)[:120] or "unknown")
    data, earlier = folder.read(name) or b"", folder.read(backup)
    if earlier not in (None, data):  # That version was installed once before.
        folder.rename(backup, f"{backup}.{fnv1a(repr(earlier))[:8]}")
    folder.write(backup, data, durable=True)
    return folder.file(backup)


def _save(store: Store, file: LessonFile, leaving: list[Lesson], now: float) -> None:
    """The file is written last, so that no failure can follow its change."""
    editing.take_out(store, file, leaving, now)
    try:
        write_lesson_file(store, file)
    except HotstoveError:
        with suppress(HotstoveError):
            editing.note_restored(store, [lesson.id for lesson in leaving], now)
        raise
