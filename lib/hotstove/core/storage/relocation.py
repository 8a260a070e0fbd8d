"""Taking lessons along when a checkout's remote is added or repointed.

They are copied, not moved: another clone may still use the old remote.
"""

import time
from contextlib import closing

from hotstove.base.local_repositories import creation_stamp
from hotstove.base.project import Project
from hotstove.core import extensions, merge
from hotstove.core.storage import decisions, path_owners
from hotstove.core.storage.copying import copy_missing
from hotstove.core.storage.files import (
    PLUGINS,
    PROJECT_FILE,
    StoreFiles,
    last_known,
    project_folder,
)
from hotstove.core.storage.lesson_file import file_owners, read_lesson_file, write_lesson_file
from hotstove.core.storage.store import Store


def follow(files: StoreFiles) -> None:
    project = files.project
    key, stamp = last_known(project.main_root)
    if key and stamp in ("", creation_stamp(project.common_dir)):
        old = Store(
            Project(project.root, project.label, key), project_folder(key), files.timeout, listed=False
        )
        # Registering comes last, so that a move which is cut short is taken up again.
        new = Store(project, files.folder, files.timeout, listed=False)
        moving = [
            name for each in extensions.modules("folders") for name in getattr(each, "FOLLOW_LESSONS", ())
        ]
        with closing(old), closing(new), new.lock():
            copy_missing(old.trust, new.trust)  # First, since history.db may be unreadable.
            copy_lessons(old, new)
            for name in (PLUGINS, *moving):
                copy_missing(old.folder / name, new.folder / name)
        old.folder.remove(PROJECT_FILE)
        path_owners.note_new_key(project, key)
    elif key:
        path_owners.note_arrival(project, key, time.time())
    files.register()


def copy_lessons(old: Store, new: Store) -> None:
    copy_written(old, new)
    if old.history.exists():
        new.history.adopt(old.history)
    new.mark_changed()


def copy_written(old: Store, new: Store) -> None:
    """Decisions, and the lessons in files. Where both have a lesson, the new store's words stay."""
    decisions.adopt(new, old)
    for plugin in file_owners(old):
        theirs, file = read_lesson_file(old, plugin), read_lesson_file(new, plugin)
        ours, known = merge.copies(new, file), {entry.id for entry in file.entries}
        mistyped = {entry.id for entry in file.entries if entry.problem}
        file.entries += [entry for entry in theirs.entries if entry.problem and entry.id not in known]
        file.version = file.version or theirs.version
        changes = [
            (ours.get(id), merge.merged(ours.get(id), copy, is_newer=False))
            for id, copy in merge.written_copies(theirs).items()
            if id not in mistyped
        ]
        merge.apply(new, file, changes, time.time())
        write_lesson_file(new, file)
