"""File operations that stay inside a folder, even if something else can write there.

A sandboxed agent may be granted the store, and hooks run outside the sandbox. So nothing below
`base` is ever reached through a symbolic link.
"""

from __future__ import annotations

import errno
import fcntl
import os
import stat
import time
from io import BufferedReader

from hotstove.base.errors import Unavailable
from hotstove.base.limits import FILE_BYTES, MB
from hotstove.base.paths import state_root

_BEGAN, _BEGAN_CPU = time.monotonic(), time.process_time()
_LONGEST_WAIT = 2.5


class Folder:
    """`base` may be a link; `parts` may not. Folders are made when something is written in them."""

    def __init__(self, base: str, *parts: str) -> None:
        self.base, self.parts = base, parts
        self.path = os.path.join(base, *parts)

    def __truediv__(self, name: str) -> Folder:
        return Folder(self.base, *self.parts, _plain(name))

    def file(self, name: str) -> str:
        return os.path.join(self.path, _plain(name))

    def create(self) -> None:
        with _Inside(self, create=True):
            pass

    def names(self) -> list[str]:
        try:
            with _Inside(self) as folder:
                return sorted(os.listdir(folder))
        except FileNotFoundError:
            return []

    def open(self, name: str) -> BufferedReader | None:
        """For reading; None if there is no such file."""
        try:
            return open(self.descriptor(name, os.O_RDONLY), "rb")
        except FileNotFoundError:
            return None

    def read(self, name: str, limit: int = FILE_BYTES) -> bytes | None:
        if (file := self.open(name)) is None:
            return None
        with file:
            if os.fstat(file.fileno()).st_size > limit:
                raise _too_large(self.file(name), limit)
            return file.read()

    def write(self, name: str, data: bytes, durable: bool = False, modified: float | None = None) -> None:
        """Replace a file atomically. A durable one survives a power cut once this returns."""
        if len(data) > FILE_BYTES:
            raise _too_large(self.file(name), FILE_BYTES)
        draft = f".{os.urandom(6).hex()}.tmp"
        with _Inside(self, _plain(name), create=True) as folder:
            try:
                flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
                _write_all(os.open(draft, flags, 0o600, dir_fd=folder), data, durable)
                if modified is not None:
                    os.utime(draft, (modified, modified), dir_fd=folder, follow_symlinks=False)
                os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            except OSError:
                self.remove(draft)
                raise
            if durable:
                os.fsync(folder)

    def append(self, name: str, lines: bytes, durable: bool = False) -> None:
        descriptor = self.descriptor(name, os.O_RDWR | os.O_CREAT | os.O_APPEND)
        with _Inside(self, name) as folder:
            # A writer that died mid-line must not spoil this line too.
            size = os.fstat(descriptor).st_size
            torn = size > 0 and os.pread(descriptor, 1, size - 1) != b"\n"
            _write_all(descriptor, b"\n" * torn + lines, durable)
            if durable:
                os.fsync(folder)

    def rename(self, name: str, new_name: str) -> None:
        with _Inside(self, name) as folder:
            os.replace(_plain(name), _plain(new_name), src_dir_fd=folder, dst_dir_fd=folder)

    def remove(self, name: str) -> None:
        try:
            with _Inside(self, name) as folder:
                os.unlink(_plain(name), dir_fd=folder)
        except FileNotFoundError:
            pass

    def touch(self, name: str, when: float) -> None:
        descriptor = self.descriptor(name, os.O_WRONLY | os.O_CREAT)
        try:
            os.utime(descriptor, (when, when))
        finally:
            os.close(descriptor)

    def modified(self, name: str) -> float | None:
        try:
            with _Inside(self, name) as folder:
                return os.stat(_plain(name), dir_fd=folder, follow_symlinks=False).st_mtime
        except FileNotFoundError:
            return None

    def descriptor(self, name: str, flags: int) -> int:
        with _Inside(self, name, create=bool(flags & os.O_CREAT)) as folder:
            # Without O_NONBLOCK, opening a planted FIFO would hang.
            descriptor = os.open(_plain(name), flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600, dir_fd=folder)
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                os.close(descriptor)
                raise OSError(errno.EISDIR, "not a regular file")
            return descriptor


class Lock:
    """An exclusive lock between processes, which one holder may take again."""

    def __init__(self, folder: Folder, name: str, timeout: float) -> None:
        self._folder, self._name, self._timeout = folder, name, timeout
        self._depth = self._descriptor = 0

    def __enter__(self) -> None:
        if not self._depth:
            self._descriptor = self._acquire()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            os.close(self._descriptor)

    def _acquire(self) -> int:
        descriptor = self._folder.descriptor(self._name, os.O_RDWR | os.O_CREAT)
        give_up = time.monotonic() + allowing_for_load(self._timeout)
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return descriptor
            except OSError as error:
                if not isinstance(error, BlockingIOError) or time.monotonic() > give_up:
                    os.close(descriptor)
                    raise explain(error, self._folder.file(self._name)) from error
            time.sleep(0.003)


class _Inside:
    """The folder's descriptor, with errors other than a missing file explained."""

    def __init__(self, folder: Folder, name: str = "", create: bool = False) -> None:
        self._folder, self._name, self._create = folder, name, create

    def __enter__(self) -> int:
        try:
            self._descriptor = self._descend()
        except OSError as error:
            if isinstance(error, FileNotFoundError) and not self._create:
                raise
            raise explain(error, self._folder.path) from error
        return self._descriptor

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        os.close(self._descriptor)
        if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
            raise explain(error, os.path.join(self._folder.path, self._name)) from error

    def _descend(self) -> int:
        if self._create and not os.path.isdir(self._folder.base):
            os.makedirs(self._folder.base, 0o700, exist_ok=True)
        current = os.open(self._folder.base, os.O_RDONLY | os.O_DIRECTORY)
        for part in self._folder.parts:
            parent = current
            try:
                if self._create:
                    _make_folder(part, parent)
                current = os.open(part, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            finally:
                os.close(parent)
        return current


def allowing_for_load(timeout: float) -> float:
    """Longer on a machine so busy that this process has been kept waiting, since a lock's holder is too.

    On a quiet one, a lock that stays held is held by a stopped process, and waiting is no use.
    """
    slowdown = (time.monotonic() - _BEGAN) / max(time.process_time() - _BEGAN_CPU, 0.001)
    return max(timeout, min(timeout * slowdown, _LONGEST_WAIT))


def explain(error: OSError, path: str) -> Unavailable:
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        sandbox = (
            "To let a sandboxed agent write here, run `hotstove install --grant-learnings` outside it."
            if path.startswith(state_root())
            else "A sandboxed agent cannot do this: run it in your own terminal."
        )
        cause = f"{path} is read-only or forbidden ({error.strerror})."
        return Unavailable(cause, f"Check its owner and mode. {sandbox}")
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Unavailable(f"the disk that holds {path} is full.", "Free some space and try again.")
    if error.errno in (errno.ELOOP, errno.ENOTDIR, errno.EISDIR, errno.ENXIO):
        cause = f"{path} is, or lies behind, a symbolic link or a file of the wrong kind."
        return Unavailable(cause, "Run `hotstove doctor --repair` to set it aside.")
    if isinstance(error, BlockingIOError):
        return Unavailable(f"another process holds {path}.", "Let it finish, or end it if it is stopped.")
    return Unavailable(f"{path}: {error.strerror}.", "Point XDG_STATE_HOME at a local disk that has locks.")


def _too_large(path: str, limit: int) -> Unavailable:
    return Unavailable(f"{path} passes the limit of {limit / MB:g} MB.", "Shorten it, or move it away.")


def _plain(name: str) -> str:
    if "/" in name or name in ("", ".", ".."):
        raise ValueError(f"not a plain file name: {name!r}")
    return name


def _make_folder(name: str, parent: int) -> None:
    try:
        os.mkdir(name, 0o700, dir_fd=parent)
    except FileExistsError:
        pass


def _write_all(descriptor: int, data: bytes, durable: bool) -> None:
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        if durable:
            os.fsync(descriptor)
