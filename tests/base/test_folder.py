"""What macOS does differently. It is imitated here, from its manual and bug reports."""

import errno
import fcntl
import os

import pytest

from hotstove.base.errors import Unavailable
from hotstove.base.folder import Folder, Lock
from hotstove_installers import plan

FULL_SYNC = 51


@pytest.fixture
def lost_races(monkeypatch):
    """Each `openat(O_CREAT)` of a new name fails with ENOENT, although the file then exists."""
    real_open, lost = os.open, []

    def racing(name, flags, mode=0o777, *, dir_fd=None):
        descriptor = real_open(name, flags, mode, dir_fd=dir_fd)
        if dir_fd is not None and flags & (os.O_CREAT | os.O_EXCL) == os.O_CREAT and name not in lost:
            os.close(descriptor)
            lost.append(name)
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        return descriptor

    monkeypatch.setattr(os, "open", racing)
    return lost


def test_losing_the_race_to_create_a_file_is_no_error(tmp_path, lost_races):
    folder = Folder(str(tmp_path), "store")
    with Lock(folder, "lock", 1):
        folder.append("log", b"line\n")
        folder.touch("stamp", 7)
    assert lost_races == ["lock", "log", "stamp"]
    assert (folder.read("log"), folder.modified("stamp"), folder.read("absent")) == (b"line\n", 7, None)


@pytest.fixture
def on_macos(monkeypatch):
    """`on_macos(error)` makes F_FULLFSYNC fail so. It returns the list of syncs made."""
    syncs = []

    def start(error=0):
        def control(_, command):
            syncs.append({FULL_SYNC: "full"}[command])
            if error:
                raise OSError(error, os.strerror(error))

        monkeypatch.setattr("sys.platform", "darwin")
        monkeypatch.setattr(fcntl, "F_FULLFSYNC", FULL_SYNC, raising=False)
        monkeypatch.setattr(fcntl, "fcntl", control)
        monkeypatch.setattr(os, "fsync", lambda _: syncs.append("plain"))
        return syncs

    return start


def test_only_a_durable_write_flushes_the_drive(tmp_path, on_macos):
    folder, syncs = Folder(str(tmp_path)), on_macos()
    folder.write("index", b"x")
    assert syncs == []
    folder.write("lessons", b"x", durable=True)
    folder.append("decisions", b"x\n", durable=True)
    plan.replace(tmp_path / "settings.json", "{}")
    assert syncs == ["full"] * 5


def test_a_disk_without_a_full_flush_gets_a_plain_one(tmp_path, on_macos):
    syncs = on_macos(errno.ENOTSUP)
    Folder(str(tmp_path)).write("lessons", b"x", durable=True)
    assert syncs == ["full", "plain"] * 2


def test_a_flush_that_fails_keeps_the_old_file(tmp_path, on_macos):
    folder = Folder(str(tmp_path))
    folder.write("lessons", b"old")
    on_macos(errno.EIO)
    with pytest.raises(Unavailable):
        folder.write("lessons", b"new", durable=True)
    assert (folder.names(), folder.read("lessons")) == (["lessons"], b"old")
