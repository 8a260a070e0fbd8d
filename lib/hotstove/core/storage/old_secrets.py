"""Removing from stored data the secrets that an earlier version's gate let through.

history.db is cleaned by a step of its migration. The files are cleaned here, and only where they change.
"""

import json
import re
from collections.abc import Iterator

from hotstove.base import faults, paths
from hotstove.base.folder import Folder
from hotstove.base.redact import scrub, secrets_in, without
from hotstove.base.redact_records import cleaned
from hotstove.core import extensions, guards
from hotstove.core.recall.index_file import INDEXES
from hotstove.core.storage.files import PLUGINS, StoreFiles
from hotstove.core.storage.migrations import BACKUP, UNCHECKED_FILES
from hotstove.core.storage.session_log import SESSIONS

_TEXT_FILE = r"\.(md|md\.pre-.*|jsonl?)$"


def clean_files(files: StoreFiles, dry_run: bool = False) -> list[str]:
    """The paths of those that held a secret. One that is not UTF-8 is left for `doctor` to report."""
    changed = []
    for folder, name in _text_files(files):
        data = folder.read(name) or b""
        try:
            text = data.decode()
        except UnicodeDecodeError:
            continue
        clean = _markdown(text) if ".md" in name else "\n".join(map(_json_line, text.split("\n")))
        if clean != text:
            changed.append(folder.file(name))
            if not dry_run:
                with files.lock():
                    if folder.read(name) == data:  # Editors and hooks do not take this lock.
                        folder.write(name, clean.encode(), durable=True)
    return changed


def finish_upgrade(files: StoreFiles) -> list[str]:
    """For a command. A hook may have upgraded history.db, but never writes lessons.md."""
    if files.folder.modified(UNCHECKED_FILES) is None:
        return []
    changed = clean_files(files)
    for name in (files.folder / INDEXES).names():  # Another worktree's may never be built again.
        (files.folder / INDEXES).remove(name)
    files.folder.remove(UNCHECKED_FILES)
    return changed


def backups(files: StoreFiles) -> list[str]:
    """The names of the copies of history.db that upgrades have made."""
    return [name for name in files.folder.names() if name.startswith(BACKUP)]


def _text_files(files: StoreFiles) -> Iterator[tuple[Folder, str]]:
    of_features = [
        name
        for each in extensions.modules("folders")
        for name in (*getattr(each, "FLAT", ()), *getattr(each, "FOLLOW_LESSONS", ()))
    ]
    for folder in (files.folder, *[files.folder / name for name in (PLUGINS, SESSIONS, *of_features)]):
        yield from ((folder, name) for name in folder.names() if re.search(_TEXT_FILE, name))
    yield from ((Folder(paths.state_root()), name) for name in faults.LOGS)
    yield files.trust, guards.FILE


def _json_line(line: str) -> str:
    try:
        record = json.loads(line)
    except ValueError:
        return scrub(line)
    return line if (clean := cleaned(record)) == record else json.dumps(clean, separators=(",", ":"))


def _markdown(text: str) -> str:
    return "".join(map(_section, re.split(r"(?m)^(?=## )", text)))


def _section(section: str) -> str:
    """Only a section with a secret changes. Its heading may be a lesson's id, and stays."""
    start = len(section.partition("\n")[0]) if section.startswith("## ") else 0
    # Line by line, or a name at the end of one would claim the next line's first word.
    lines = re.split(r"(\r?\n)", section[start:])
    secrets = [secret for line in lines for secret in secrets_in(line)]
    return (
        section[:start] + "".join(scrub(without(scrub(line), secrets)) for line in lines)
        if secrets
        else section
    )
