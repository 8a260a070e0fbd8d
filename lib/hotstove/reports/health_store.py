"""Checks of a project's store."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator

from hotstove.base import paths
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder
from hotstove.base.project import Project
from hotstove.base.text import counted
from hotstove.common.privacy import id_keeps_a_secret
from hotstove.core import extensions, guards, repository
from hotstove.core.lesson import Lesson, from_sources
from hotstove.core.recall.guarding import is_current
from hotstove.core.recall.index_file import INDEXES, index_name
from hotstove.core.storage import damage, decisions, old_secrets
from hotstove.core.storage.files import DECISIONS, project_folder
from hotstove.core.storage.migrations import BACKUP_SECONDS
from hotstove.core.storage.opening import check_root
from hotstove.core.storage.projects import open_store
from hotstove.core.storage.sqlite_support import require_sqlite
from hotstove.core.storage.store import Store
from hotstove.reports.health import Check, failure
from hotstove_installers import grants

_TIMEOUT = 1.0
_REPAIR = "Run `hotstove doctor --repair`."
_RESAVE = "Save it as UTF-8. If it is corrupt, `hotstove doctor --repair` keeps the entries that can be read."


def examined_store(project: Project) -> Store:
    """Unlike `open_store`, this reads nothing yet, and never lists the folder among the user's projects."""
    check_root(project)
    return Store(project, project_folder(project.key), _TIMEOUT, listed=False)


def store_checks(project: Project, now: float) -> Iterator[Check]:
    try:
        require_sqlite()
    except Unavailable as error:
        yield failure("sqlite", error)
        return
    yield Check("sqlite", "ok", f"version {sqlite3.sqlite_version}, with FTS5 and JSON")
    try:
        store = examined_store(project)
    except Unavailable as error:
        yield failure("store", error)
        return
    try:
        if broken := _damage(store):
            for found in broken:
                remedy = _RESAVE if found.problem == damage.NOT_UTF8 else _REPAIR
                yield Check("store", "fail", str(found), remedy)
            return
        yield _write_trial(store)
        open_store(project.root, _TIMEOUT).close()  # Brings lessons along if the remote has changed.
        yield from _contents(store, now)
    except HotstoveError as error:
        yield failure("store", error)
    finally:
        store.close()


def _damage(store: Store) -> list[damage.Damage]:
    if misplaced := damage.misplaced(store):
        return misplaced
    found = [damage.broken_guards(store)]
    for each in filter(None, (store, store.machine)):
        found += [*damage.broken_lesson_files(each).values(), damage.broken_history(each)]
    index = (store.folder / INDEXES).read(index_name(store)) or b""
    try:
        for line in index.splitlines():
            json.loads(line)
    except ValueError:
        found.append(damage.Damage(store.folder / INDEXES, index_name(store), "is corrupt"))
    return [each for each in found if each]


def _write_trial(store: Store) -> Check:
    """A real write, since a grant in a config file proves nothing about the sandbox that we may be in."""
    exists = bool(store.folder.names())
    folder, name = store.folder if exists else Folder(paths.state_root()), f".doctor-{os.getpid()}.tmp"
    try:
        folder.write(name, bytes(4096), durable=True)
        folder.remove(name)
        if exists:
            with store.lock():
                if store.history.exists():
                    store.history.try_writing()
    except Unavailable as error:
        return failure("write", error)
    granted = ", ".join(grant["client"] for grant in grants.in_force(store.project.root))
    sandbox = f"granted to the sandbox of {granted}" if granted else "no sandbox grant"
    return Check("write", "ok", f"a trial write from this shell worked; {sandbox}")


def _contents(store: Store, now: float) -> Iterator[Check]:
    listed, problems = repository.with_problems(store, inactive=True)
    yield Check("store", "ok", f"{counted(len(listed), 'lesson')} in {store.folder.path}")
    yield from (Check("lessons", "fail", problem, "Fix it in an editor.") for problem in problems)
    yield from _sources(store, listed)
    lines = (store.folder.read(DECISIONS) or b"").split(b"\n")
    if unreadable := len([line for line in lines if line.strip()]) - len(decisions.read(store)):
        detail = f"{store.folder.file(DECISIONS)} has {counted(unreadable, 'unreadable line')}."
        yield Check("store", "warn", detail, "If a forgotten lesson has come back, forget it again.")
    if skipped := store.history.get("skipped-lines", int):
        yield Check("transcripts", "ok", f"{counted(skipped, 'unreadable or oversized line')} skipped so far")
    yield from _secrets(store, listed)
    for feature in extensions.modules("on_doctor"):
        yield from feature.on_doctor(store, now)
    yield from _guards(store, {lesson.id: lesson for lesson in listed})


def _secrets(store: Store, listed: list[Lesson]) -> Iterator[Check]:
    for path in old_secrets.clean_files(store, dry_run=True):
        yield Check("secrets", "warn", f"{path} holds what looks like a secret.", _REPAIR)
    for lesson in filter(id_keeps_a_secret, listed):
        detail = f"The id {lesson.id} keeps the start of a secret that was removed from its lesson."
        yield Check("secrets", "warn", detail, "It is never exported. If the secret is in use, change it.")
    for name in old_secrets.backups(store):
        until = time.strftime(
            "%Y-%m-%d", time.localtime((store.folder.modified(name) or 0.0) + BACKUP_SECONDS)
        )
        detail = (
            f"{store.folder.file(name)} is the history from before the upgrade, and may hold secrets."
            f" The first session after {until} deletes it; you may delete it sooner."
        )
        yield Check("upgrade", "ok", detail)


def _sources(store: Store, listed: list[Lesson]) -> Iterator[Check]:
    try:
        allowed = store.config.learn.sources
    except HotstoveError:
        return  # The config check has said so.
    if listed and not any(from_sources(lesson, allowed) for lesson in listed):
        present = ", ".join(sorted({lesson.source for lesson in listed}))
        detail = f"learn.sources allows none of this project's lessons, which come from {present}."
        yield Check("config", "warn", detail, "To allow all, run `hotstove config set learn.sources ''`.")


def _guards(store: Store, by_id: dict[str, Lesson]) -> Iterator[Check]:
    for id, guard in guards.read(store).items():
        if id not in by_id:
            yield Check(
                "guards", "warn", f"{id} is guarded, and its lesson is gone.", f"Run `hotstove unguard {id}`."
            )
        elif not is_current(guard, by_id[id]):
            remedy = f"If you agree with the change, run `hotstove guard {id}`."
            yield Check("guards", "warn", f"{id} has changed since it was guarded.", remedy)
