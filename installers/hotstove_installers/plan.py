"""Changes to files, worked out in full before the first is made: a refusal then changes nothing."""

import contextlib
import difflib
import glob
import os
import stat
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import portalocker
from msgspec import Struct

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import replace_file, sync
from hotstove.base.limits import FILE_BYTES, MB
from hotstove.base.project import find_project

BACKUPS_KEPT = 5
LOCK_SECONDS = 20


class Edit(Struct):
    path: Path
    before: str | None  # None: there is no such file.
    after: str | None
    reasons: list[str] = []
    theirs: bool = False  # A person's own file, which is backed up.
    backup: Path | None = None

    def describe(self, dry_run: bool) -> str:
        """With reasons that share a verb joined: "add Stop, SessionEnd"."""
        objects: dict[str, list[str]] = {}
        for verb, _, what in (reason.partition(" ") for reason in self.reasons):
            objects.setdefault(verb, []).append(what)
        summary = "; ".join(f"{verb} {', '.join(whats)}" for verb, whats in objects.items())
        return f"{'Would change' if dry_run else 'Changed'} {self.path}: {summary}"

    def diff(self) -> list[str]:
        before, after = ((text or "").splitlines() for text in (self.before, self.after))
        return list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]


class Plan:
    def __init__(self) -> None:
        self._files: dict[Path, Edit] = {}
        self.folders_to_tidy: list[Path] = []  # Removed if the edits leave them empty.
        self.notes: list[str] = []
        self.manual: list[str] = []  # Steps that were asked for and are left to the person.

    @property
    def edits(self) -> list[Edit]:
        return [edit for edit in self._files.values() if edit.before != edit.after]

    @property
    def reported(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.reasons]

    def read(self, path: Path) -> str | None:
        """The file as it will be once the plan so far is applied."""
        return self._edit(path).after

    def write(self, path: Path, text: str | None, reason: str = "", *, theirs: bool = False) -> None:
        """None removes the file. An edit without a reason is bookkeeping, and is not reported."""
        edit = self._edit(path)
        if text != edit.after:
            edit.after, edit.theirs = text, theirs
            edit.reasons += [reason] if reason else []

    def apply(self, now: float) -> None:
        for edit in self.edits:
            if edit.path.exists() and not (edit.path.is_file() and os.access(edit.path, os.W_OK)):
                raise HotstoveError(
                    f"{edit.path} is read-only, or is not a file.",
                    "Make it writable, or copy in the changes that --dry-run shows.",
                )
        for edit in self.edits:
            try:
                _apply(edit, now)
            except OSError as error:
                raise HotstoveError(
                    f"{edit.path} cannot be written: {error.strerror}.",
                    "Check its folder's permissions and free space, then run the command again.",
                ) from error
        for folder in self.folders_to_tidy:
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _edit(self, path: Path) -> Edit:
        target = Path(os.path.realpath(path))
        if target not in self._files:
            text = read(path)
            self._files[target] = Edit(path, text, text)
        return self._files[target]


@contextlib.contextmanager
def planning(now: float, *, dry_run: bool = False) -> Iterator[Plan]:
    """A plan that is applied on leaving the block, with other installers locked out meanwhile."""
    if not os.path.isabs(paths.data_root()):
        raise HotstoveError(f"{paths.data_root()} is a relative path.", "Make XDG_DATA_HOME absolute.")
    plan = Plan()
    with contextlib.nullcontext() if dry_run else _locked():
        yield plan
        if not dry_run:
            plan.apply(now)


def _locked() -> contextlib.ExitStack:
    path, stack = Path(paths.data_root(), "install.lock"), contextlib.ExitStack()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(portalocker.Lock(path, timeout=LOCK_SECONDS, check_interval=0.05))
    except portalocker.LockException as error:
        raise HotstoveError(f"Another hotstove holds {path}.", "Try again when it has finished.") from error
    except OSError as error:
        raise HotstoveError(
            f"{path} cannot be written: {error.strerror}.",
            "Run this in your own terminal, outside any sandbox, and check the folder's permissions.",
        ) from error
    return stack


def read(path: Path) -> str | None:
    """The exact text, with any BOM and line endings, so that writing it back changes no byte."""
    try:
        status = path.stat()
        if stat.S_ISCHR(status.st_mode):
            return None  # Claude Code's sandbox puts /dev/null in the place of settings that do not exist.
        if not stat.S_ISREG(status.st_mode) or status.st_size > FILE_BYTES:
            raise HotstoveError(f"{path} is not a file of at most {FILE_BYTES // MB} MB.", "Move it away.")
        return path.read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError as error:
        raise HotstoveError(f"{path} is not UTF-8 text.", "Save it as UTF-8 and try again.") from error
    except OSError as error:
        raise HotstoveError(f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error


def _apply(edit: Edit, now: float) -> None:
    if edit.theirs and edit.before and edit.after is not None:
        edit.backup = _back_up(edit.path, edit.before, now)
    # The client writes these files too, and does not take our lock.
    if read(edit.path) != edit.before:
        raise HotstoveError(f"{edit.path} changed while it was being edited.", "Run the command again.")
    if edit.after is None:
        edit.path.unlink()
    else:
        replace(edit.path, edit.after, 0o666 if _in_checkout(edit.path) else 0o600)


def _back_up(path: Path, text: str, now: float) -> Path:
    # Settings can hold keys, so a copy never goes where `git add` would pick it up.
    folder = Path(paths.data_root(), "backups", fnv1a(str(path))) if _in_checkout(path) else path.parent
    stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime(now)) + f"{now % 1:.6f}"[1:]
    backup = folder / f"{path.name}.hotstove-{stamp}.bak"
    replace(backup, text)
    # The oldest is the file as it was before hotstove, so that one stays.
    _, *later = sorted(folder.glob(f"{glob.escape(path.name)}.hotstove-[0-9]*.bak"))
    for stale in later[: 1 - BACKUPS_KEPT]:
        stale.unlink()
    return backup


def _in_checkout(path: Path) -> bool:
    return bool(find_project(str(path.parent)).git_dir)


def replace(path: Path, text: str, new_mode: int = 0o600) -> None:
    """Atomically, through any symlink, keeping the mode and owner of a file that exists."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.urandom(6).hex()}")
    opener = partial(os.open, mode=0o600 if target.exists() else new_mode)
    try:
        with open(temporary, "xb", opener=opener) as file:
            file.write(text.encode())
            file.flush()
            if sys.platform != "win32" and target.exists():  # There, a file gets its folder's permissions.
                status = target.stat()
                os.chmod(temporary, stat.S_IMODE(status.st_mode))
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            sync(file.fileno())
        replace_file(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
