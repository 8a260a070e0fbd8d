"""Writing a backup."""

import tempfile
from contextlib import closing

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.redact import has_secret, scrub
from hotstove.core import config, extensions, guards, repository
from hotstove.core.recall.index_file import INDEXES
from hotstove.core.storage.copying import copy_missing, copy_store
from hotstove.core.storage.files import MACHINE, PROJECT_FILE, REVISION
from hotstove.core.storage.projects import known_stores
from hotstove.core.storage.session_log import SESSIONS
from hotstove.core.storage.store import Store, machine_store
from hotstove.features.backup import archive
from hotstove.features.backup.archive import BackupManifest, SavedStore


class BackupSummary(Struct):
    file: str
    projects: int = 0
    lessons: int = 0
    guards: int = 0
    settings: int = 0
    notes: list[str] = []
    problems: list[str] = []  # What could not be read, and so is missing from the file.


def save(path: str, now: float, dry_run: bool) -> BackupSummary:
    archive.check_target(path)
    manifest, summary = BackupManifest(format=archive.FORMAT, created=now), BackupSummary(path)
    _add_settings(manifest, summary)
    for owner in extensions.having("on_backup"):
        if (data := extensions.module(owner, "on_backup").on_backup(now)) is not None:
            manifest.features[owner] = data
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        for store in (machine_store(), *known_stores()):
            with closing(store):
                manifest.stores.append(_add_store(store, folder, summary))
        if not dry_run:
            archive.write(path, folder, manifest)
    return summary


def _add_settings(manifest: BackupManifest, summary: BackupSummary) -> None:
    try:
        given = config.user_settings()
    except HotstoveError as error:
        summary.problems.append(f"The settings are left out. {error}")
        return
    manifest.settings = {name: value for name, value in given.items() if not has_secret(str(value))}
    summary.settings = len(manifest.settings)
    for name in given.keys() - manifest.settings.keys():
        summary.notes.append(f"{name} holds a secret, and is left out. Set it again after loading.")


def _add_store(store: Store, folder: str, summary: BackupSummary) -> SavedStore:
    """Whatever can be read of a damaged one is still saved."""
    project = store.project
    is_there = project.root != store.folder.path
    saved = SavedStore(project.key, project.label, scrub(project.main_root) * is_there)
    saved.by_path = is_there and not project.remotes
    summary.projects += project.key != MACHINE
    try:
        saved.guards = list(guards.read(store).values())
        summary.guards += len(saved.guards)
    except HotstoveError as error:
        summary.problems.append(f"The guards of {project.label} are left out. {error}")
    try:
        copy_missing(store.trust, Folder(folder, archive.TRUST, project.key), {guards.FILE})
        derived = (SESSIONS, INDEXES, REVISION, PROJECT_FILE)
        copy_store(store, Folder(folder, archive.STORES, project.key), derived)
        summary.lessons += len(repository.as_stored_here(store, repository.lesson_files(store)))
    except HotstoveError as error:
        summary.problems.append(f"Part of {project.label} may be missing. {error}")
    return saved
