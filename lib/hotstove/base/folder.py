"""File operations that stay inside a folder, even if something else can write there.

A sandboxed agent may be granted the store, and hooks run outside the sandbox. So nothing below
`base` is ever reached through a symbolic link.
"""

import errno
import os
import stat
import sys
import time
from io import BufferedIOBase, BytesIO

from hotstove.base.errors import Unavailable
from hotstove.base.limits import FILE_BYTES, MB
from hotstove.base.paths import WINDOWS, state_root

_BEGAN, _BEGAN_CPU = time.monotonic(), time.process_time()
_LONGEST_WAIT = 2.5
_CREATE_ATTEMPTS = 5
_CHECK_ACCESS = "Close it elsewhere, or check its permissions." if WINDOWS else "Check its owner and mode."


class Folder:
    """`base` may be a link; `parts` may not. Folders are made when something is written in them."""

    def __init__(self, base: str, *parts: str) -> None:
        self.base, self.parts = base, parts
        self.path = os.path.join(base, *parts)

    def __truediv__(self, name: str) -> "Folder":
        return Folder(self.base, *self.parts, _plain(name))

    def file(self, name: str) -> str:
        return os.path.join(self.path, _plain(name))

    def create(self) -> None:
        with _Inside(self, create=True):
            pass

    def names(self) -> list[str]:
        try:
            with _Inside(self) as folder:
                return sorted(folder.names())
        except FileNotFoundError:
            return []

    def open(self, name: str) -> BufferedIOBase | None:
        """For reading; None if there is no such file."""
        if WINDOWS:  # A copy, since nobody could replace the file while it stayed open.
            return None if (data := self.read(name)) is None else BytesIO(data)
        try:
            return open(self.descriptor(name, os.O_RDONLY), "rb")
        except FileNotFoundError:
            return None

    def read(self, name: str, limit: int = FILE_BYTES) -> bytes | None:
        try:
            descriptor = self.descriptor(name, os.O_RDONLY)
        except FileNotFoundError:
            return None
        with open(descriptor, "rb") as file:
            if os.fstat(descriptor).st_size > limit:
                raise _too_large(self.file(name), limit)
            return file.read()

    def write(self, name: str, data: bytes, durable: bool = False, modified: float | None = None) -> None:
        """Replace a file atomically. A durable one survives a power cut once this returns."""
        if len(data) > FILE_BYTES:
            raise _too_large(self.file(name), FILE_BYTES)
        draft = f".{os.urandom(6).hex()}.tmp"
        with _Inside(self, _plain(name), create=True) as folder:
            try:
                _write_all(folder.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL), data, durable)
                if modified is not None:
                    folder.set_modified(draft, modified)
                folder.replace(draft, name)
            except OSError:
                self.remove(draft)
                raise
            if durable:
                folder.sync()

    def append(self, name: str, lines: bytes, durable: bool = False) -> None:
        """Hold a lock if no line may be lost: on Windows, two writers at once can overwrite each other."""
        descriptor = self.descriptor(name, os.O_RDWR | os.O_CREAT | os.O_APPEND)
        with _Inside(self, name) as folder:
            # A writer that died mid-line must not spoil this line too.
            os.lseek(descriptor, max(os.fstat(descriptor).st_size - 1, 0), os.SEEK_SET)
            torn = os.read(descriptor, 1) not in (b"", b"\n")
            _write_all(descriptor, b"\n" * torn + lines, durable)
            if durable:
                folder.sync()

    def rename(self, name: str, new_name: str) -> None:
        with _Inside(self, name) as folder:
            folder.replace(_plain(name), _plain(new_name))

    def remove(self, name: str) -> None:
        try:
            with _Inside(self, name) as folder:
                folder.remove(_plain(name))
        except FileNotFoundError:
            pass

    def touch(self, name: str, when: float) -> None:
        with _Inside(self, name, create=True) as folder:
            os.close(folder.open(_plain(name), os.O_WRONLY | os.O_CREAT))
            folder.set_modified(name, when)

    def modified(self, name: str) -> float | None:
        try:
            with _Inside(self, name) as folder:
                return folder.modified(_plain(name))
        except FileNotFoundError:
            return None

    def descriptor(self, name: str, flags: int) -> int:
        with _Inside(self, name, create=bool(flags & os.O_CREAT)) as folder:
            return folder.open(_plain(name), flags)


class Lock:
    """An exclusive lock between processes, which one holder may take again."""

    def __init__(self, folder: Folder, name: str, timeout: float) -> None:
        self._folder, self._name, self._timeout = folder, _lock_name(name), timeout
        self._depth = self._descriptor = 0

    def __enter__(self) -> None:
        if not self._depth:
            self._descriptor = self._acquire()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            _unlock_and_close(self._descriptor)

    def _acquire(self) -> int:
        descriptor = self._folder.descriptor(self._name, os.O_RDWR | os.O_CREAT)
        give_up = time.monotonic() + allowing_for_load(self._timeout)
        while True:
            try:
                _try_lock(descriptor)
                return descriptor
            except OSError as error:
                if not isinstance(error, BlockingIOError) or time.monotonic() > give_up:
                    os.close(descriptor)
                    raise explain(error, self._folder.file(self._name)) from error
            time.sleep(0.003)


if sys.platform == "win32":
    from hotstove.base import windows

    _Directory = windows.PathDirectory
    replace_file, is_link = windows.replace, windows.is_link
    _lock_name, _try_lock, _unlock_and_close = windows.lock_name, windows.try_lock, windows.unlock_and_close
else:
    import fcntl

    replace_file, is_link = os.replace, os.path.islink
    _lock_name, _unlock_and_close = str, os.close

    def _try_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    class _Directory:
        """An open folder. Its descriptor stays valid whatever then happens to the path."""

        def __init__(self, base: str, parts: tuple[str, ...], create: bool) -> None:
            current = os.open(base, os.O_RDONLY | os.O_DIRECTORY)
            for part in parts:
                parent = current
                try:
                    if create:
                        _make_folder(part, parent)
                    current = os.open(part, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
                finally:
                    os.close(parent)
            self._fd = current

        def close(self) -> None:
            os.close(self._fd)

        def names(self) -> list[str]:
            return os.listdir(self._fd)

        def open(self, name: str, flags: int, attempts: int = _CREATE_ATTEMPTS) -> int:
            try:
                # Without O_NONBLOCK, opening a planted FIFO would hang.
                descriptor = os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600, dir_fd=self._fd)
            except FileNotFoundError:
                # macOS tells the losers of a race to create a file that it does not exist.
                if flags & os.O_CREAT and attempts > 1:
                    return self.open(name, flags, attempts - 1)
                raise
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                os.close(descriptor)
                raise OSError(errno.EISDIR, "not a regular file")
            return descriptor

        def replace(self, name: str, new_name: str) -> None:
            os.replace(name, new_name, src_dir_fd=self._fd, dst_dir_fd=self._fd)

        def remove(self, name: str) -> None:
            os.unlink(name, dir_fd=self._fd)

        def modified(self, name: str) -> float:
            return os.stat(name, dir_fd=self._fd, follow_symlinks=False).st_mtime

        def set_modified(self, name: str, when: float) -> None:
            os.utime(name, (when, when), dir_fd=self._fd, follow_symlinks=False)

        def sync(self) -> None:
            sync(self._fd)


class _Inside:
    """The open folder, with errors other than a missing file explained."""

    def __init__(self, folder: Folder, name: str = "", create: bool = False) -> None:
        self._folder, self._name, self._create = folder, name, create

    def __enter__(self) -> _Directory:
        try:
            if self._create and not os.path.isdir(self._folder.base):
                os.makedirs(self._folder.base, 0o700, exist_ok=True)
            self._directory = _Directory(self._folder.base, self._folder.parts, self._create)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and not self._create:
                raise
            raise explain(error, self._folder.path) from error
        return self._directory

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._directory.close()
        if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
            raise explain(error, os.path.join(self._folder.path, self._name)) from error


def sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's own cache."""
    if sys.platform == "darwin":
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):  # As on a network disk.
                raise
    os.fsync(descriptor)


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
        return Unavailable(cause, f"{_CHECK_ACCESS} {sandbox}")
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
            sync(descriptor)
