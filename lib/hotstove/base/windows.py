"""What native Windows does differently. Nothing imports this on another system.

Each part stands in for the POSIX one that its docstring names.
"""

import ctypes
import errno
import msvcrt
import os
import signal
import sys
import threading
import time
from collections.abc import Callable

assert sys.platform == "win32"

_IN_USE_SECONDS = 1.0
_NAME_SURROGATE = 0x20000000  # In the tag of a link or junction, and not in that of a OneDrive file.
_SYNCHRONIZE, _WAIT_TIMEOUT, _ACCESS_DENIED = 0x100000, 0x102, 5


class PathDirectory:
    """folder._Directory, without `dir_fd` and O_NOFOLLOW: a path is checked for links just before its use."""

    def __init__(self, base: str, parts: tuple[str, ...], create: bool) -> None:
        self._path = base
        for part in parts:
            self._path = self._file(part)
            if create and not os.path.lexists(self._path):
                os.makedirs(self._path, exist_ok=True)
            _refuse_link(self._path)
        if not os.path.isdir(self._path):
            os.stat(self._path)
            raise NotADirectoryError(errno.ENOTDIR, "not a folder")

    def close(self) -> None:
        pass

    def names(self) -> list[str]:
        return os.listdir(self._path)

    def open(self, name: str, flags: int) -> int:
        path = self._file(name)
        if os.path.lexists(path):
            _refuse_link(path)
        if os.path.isdir(path):
            raise IsADirectoryError(errno.EISDIR, "not a regular file")
        opened: list[int] = []
        when_free(lambda: opened.append(os.open(path, flags | os.O_BINARY)))
        return opened[0]

    def replace(self, name: str, new_name: str) -> None:
        replace(self._file(name), self._file(new_name))

    def remove(self, name: str) -> None:
        when_free(lambda: os.unlink(self._file(name)))

    def modified(self, name: str) -> float:
        return os.lstat(self._file(name)).st_mtime

    def set_modified(self, name: str, when: float) -> None:
        when_free(lambda: os.utime(self._file(name), (when, when)))

    def sync(self) -> None:
        """A folder cannot be flushed here. NTFS journals its names."""

    def _file(self, name: str) -> str:
        if "\\" in name or ":" in name:
            raise ValueError(f"not a plain file name: {name!r}")
        return os.path.join(self._path, name)


def is_link(path: str) -> bool:
    """os.path.islink, and also a junction, which anyone may make."""
    try:
        return bool(os.lstat(path).st_reparse_tag & _NAME_SURROGATE)
    except OSError:
        return False


def _refuse_link(path: str) -> None:
    if is_link(path):
        raise OSError(errno.ELOOP, "a link")


def when_free(action: Callable[[], object]) -> None:
    """Wait a moment for a reader or a virus scanner: a file that is open cannot be replaced or deleted."""
    give_up = time.monotonic() + _IN_USE_SECONDS
    while True:
        try:
            action()
            return
        except PermissionError as error:
            if time.monotonic() > give_up:
                reason = "it is open in another program, or access is denied"
                raise PermissionError(errno.EACCES, reason, error.filename2 or error.filename) from error
        time.sleep(0.005)


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """os.replace."""
    when_free(lambda: os.replace(source, target))


def delete(path: str) -> None:
    """A file, or as much of a folder as can be deleted.

    A running program cannot be, but it can usually be moved to the temporary folder.
    """
    import tempfile
    from contextlib import suppress

    if os.path.isdir(path) and not is_link(path):
        for name in os.listdir(path):
            with suppress(OSError):
                delete(os.path.join(path, name))
        os.rmdir(path)
        return
    try:
        os.unlink(path)
    except PermissionError:
        os.replace(path, os.path.join(tempfile.gettempdir(), f"hotstove-{os.urandom(6).hex()}.tmp"))


def lock_name(name: str) -> str:
    """A lock here also stops readers, so a file that holds data is locked through an empty one beside it."""
    return name if name.endswith("lock") else f"{name}.lock"


def try_lock(descriptor: int) -> None:
    """fcntl.flock. portalocker makes this same call, but importing it nearly doubles a hook's time."""
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError as error:
        raise BlockingIOError(errno.EAGAIN, "locked") from error


def unlock_and_close(descriptor: int) -> None:
    """Closing the file frees its lock too, but not always at once."""
    try:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
    finally:
        os.close(descriptor)


def after(seconds: float, action: Callable[[], None]) -> None:
    """signal.setitimer. `action` must end the process, since it may be called twice.

    A thread cannot run during a regular expression, and a signal does not end a blocked read. So there is
    one of each. A system timer raises the signal, through a C function that does not need the GIL.
    """
    signal.signal(signal.SIGBREAK, lambda *_: action())
    ctypes.windll.kernel32.CreateTimerQueueTimer(
        ctypes.byref(ctypes.c_void_p()),
        None,
        ctypes.pythonapi.PyErr_SetInterruptEx,
        ctypes.c_void_p(signal.SIGBREAK),
        int(seconds * 1000),
        0,
        0,
    )
    threading.Timer(seconds + 0.25, action).start()


def is_running(pid: int) -> bool:
    """os.kill(pid, 0), which here would send Ctrl-C."""
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.OpenProcess.restype = ctypes.c_void_p
    if not (handle := ctypes.c_void_p(kernel.OpenProcess(_SYNCHRONIZE, False, pid))):
        return ctypes.get_last_error() == _ACCESS_DENIED
    try:
        return bool(kernel.WaitForSingleObject(handle, 0) == _WAIT_TIMEOUT)
    finally:
        kernel.CloseHandle(handle)
