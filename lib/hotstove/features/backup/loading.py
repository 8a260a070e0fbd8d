"""Merging a backup into this machine's stores. What is here stays, so loading twice adds nothing."""

import os
from contextlib import closing

import msgspec
from msgspec import Struct

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.json_lines import dump_line
from hotstove.base.project import Project, find_project
from hotstove.core import config, extensions, guards, repository, tables
from hotstove.core.storage import decisions, relocation
from hotstove.core.storage.copying import copy_missing
from hotstove.core.storage.files import DECISIONS, LESSONS, MACHINE, PLUGINS, PROJECT_FILE, project_folder
from hotstove.core.storage.merging_history import merge_history
from hotstove.core.storage.migrations import DATABASE
from hotstove.core.storage.store import Store, machine_store
from hotstove.features.backup import archive
from hotstove.features.backup.archive import BackupManifest, SavedStore


class StoreChanges(Struct):
    project: str
    lessons: list[str]  # The ids of those that are new here.
    differing: list[str]  # The ids of those that have other words here, which stay.
    decisions: int
    guards: list[str]  # The text of each new one.
    history: bool


class BackupPreview(Struct):
    created: float
    stores: list[StoreChanges]
    settings: dict[str, object]  # Those that are not set here.
    features: list[str]
    notes: list[str]


def preview(manifest: BackupManifest, folder: str, now: float) -> BackupPreview:
    changes = []
    for saved in manifest.stores:
        with closing(_unpacked(saved, folder)) as theirs, closing(_target(saved, manifest)) as ours:
            changes.append(_changes(saved, theirs, ours))
    settings, notes = _new_settings(manifest)
    absent = sorted(manifest.features.keys() - set(extensions.having("on_backup_load")))
    notes += [f"This hotstove has no feature `{name}`, so its data is left out." for name in absent]
    changes = [each for each in changes if any(msgspec.structs.astuple(each)[1:])]
    return BackupPreview(manifest.created, changes, settings, _load_features(manifest, now, True), notes)


def load(manifest: BackupManifest, folder: str, now: float) -> list[str]:
    """Returns what the features did. It can be cut short at any point, and run again."""
    targets = [(saved, _target(saved, manifest)) for saved in manifest.stores]
    for saved, ours in targets:  # Guards first: a sandbox cannot write them, and then little has changed.
        for guard in _new_guards(saved, ours):
            guards.put(ours, guard, guard["since"])
        if saved.key != MACHINE and ours.folder.modified(PROJECT_FILE) is None:
            ours.folder.write(PROJECT_FILE, dump_line({"label": saved.label, "root": saved.root or "/"}))
        ours.close()
    for saved, ours in targets:
        with closing(_unpacked(saved, folder)) as theirs, closing(ours):
            copy_missing(Folder(folder, archive.TRUST, saved.key), ours.trust, {guards.FILE})
            _merge(theirs, ours)
    for name, value in _new_settings(manifest)[0].items():
        config.save_setting(paths.user_config(), name, value)
    return _load_features(manifest, now, False)


def _unpacked(saved: SavedStore, folder: str) -> Store:
    files = Folder(folder, archive.STORES, saved.key)
    return Store(Project(files.path, saved.label, saved.key), files, listed=False)


def _target(saved: SavedStore, manifest: BackupManifest) -> Store:
    """A project with no remote is known by its path, which differs if the home folder's does."""
    if saved.key == MACHINE:
        return machine_store()
    root, folder = os.path.expanduser(saved.root), project_folder(saved.key)
    is_alone = sum(each.root == saved.root for each in manifest.stores) == 1
    if saved.by_path and is_alone and os.path.isdir(root) and folder.modified(PROJECT_FILE) is None:
        here = find_project(root)
        if here.main_root == os.path.realpath(root) and not here.remotes:
            return Store(here, project_folder(here.key))
    return Store(Project(folder.path, saved.label, saved.key), folder, listed=False)


def _changes(saved: SavedStore, theirs: Store, ours: Store) -> StoreChanges:
    their_files, our_files = repository.lesson_files(theirs), repository.lesson_files(ours)
    here, gone = {each.id for each in repository.as_stored_here(ours, our_files)}, repository.forgotten(ours)
    written = {each.id: each.text for file in our_files for each in file.lessons}
    known = decisions.read(ours)
    return StoreChanges(
        saved.label,
        [
            each.id
            for each in repository.as_stored_here(theirs, their_files)
            if each.id not in here | gone.keys()
        ],
        [it.id for file in their_files for it in file.lessons if written.get(it.id, it.text) != it.text],
        sum(each not in known for each in decisions.read(theirs)),
        [guard["text"] for guard in _new_guards(saved, ours)],
        theirs.history.exists(),
    )


def _new_guards(saved: SavedStore, ours: Store) -> list[guards.Guard]:
    left_out = guards.read(ours).keys() | repository.forgotten(ours).keys()
    return [guard for guard in saved.guards if guard["id"] not in left_out]


def _merge(theirs: Store, ours: Store) -> None:
    if not theirs.folder.names():
        return
    with ours.lock():
        # Where there is nothing to merge with, the files are taken exactly as they were written.
        merged = (LESSONS, DECISIONS, PLUGINS) if {LESSONS, DECISIONS} & set(ours.folder.names()) else ()
        copy_missing(
            theirs.folder, ours.folder, {*merged, *(it for it in theirs.folder.names() if DATABASE in it)}
        )
        relocation.copy_written(theirs, ours)
        copy_missing(theirs.folder / PLUGINS, ours.folder / PLUGINS)
        if theirs.history.exists():
            for id in tables.statuses(theirs):  # A cure holds only where it is applied.
                repository.set_status(theirs, id, "cured", None)
            merge_history(theirs, ours)
        ours.mark_changed()


def _new_settings(manifest: BackupManifest) -> tuple[dict[str, object], list[str]]:
    ours, new, notes = config.user_settings(), {}, []
    for name, value in manifest.settings.items():
        try:
            checked = config.Config({config.setting_name(name): value}).values[name]
        except (HotstoveError, KeyError, msgspec.ValidationError):
            notes.append(f"This hotstove cannot use the setting {name}, so it is left out.")
            continue
        if name not in ours:
            new[name] = checked
        elif ours[name] != checked:
            notes.append(f"The setting {name} is different here, and stays as it is.")
    return new, notes


def _load_features(manifest: BackupManifest, now: float, dry_run: bool) -> list[str]:
    return [
        line
        for owner in extensions.having("on_backup_load")
        if owner in manifest.features
        for line in extensions.module(owner, "on_backup_load").on_backup_load(
            manifest.features[owner], now, dry_run
        )
    ]
