import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from pyfakefs.helpers import reset_ids, set_uid

from hotstove.base.errors import HotstoveError
from hotstove_installers.plan import BACKUPS_KEPT, Plan, planning
from tests.support import git


def change(path, text, now=0):
    plan = Plan()
    plan.write(path, text, "change it", theirs=True)
    plan.apply(now)
    return plan.edits[0]


@pytest.mark.posix
def test_backups_are_private_and_capped_and_the_first_one_stays(fs):
    path = Path(fs.create_file("/config/settings.json", contents="v0").path)
    for version in range(1, 10):
        change(path, f"v{version}", now=version)
    backups = sorted(path.parent.glob("*.bak"))
    assert len(backups) == BACKUPS_KEPT
    assert [backup.read_text() for backup in backups] == ["v0", "v5", "v6", "v7", "v8"]
    assert {backup.stat().st_mode & 0o777 for backup in backups} == {0o600}


def test_a_backup_never_lands_in_a_checkout(project):
    path = project / "settings.local.json"
    path.write_text("old")
    assert change(path, "new").backup.read_text() == "old"
    assert git(project, "status", "--short") == "?? settings.local.json\n"


@pytest.mark.posix
def test_a_full_disk_leaves_the_file_whole(fs):
    fs.add_mount_point("/config", total_size=100)
    path = Path(fs.create_file("/config/settings.json", contents="old").path)
    with pytest.raises(HotstoveError, match=os.strerror(errno.ENOSPC)):
        change(path, "x" * 200)
    assert path.read_text() == "old" and not list(path.parent.glob(".*"))


def test_a_read_only_file_is_refused(fs):
    path = Path(fs.create_file("/config/settings.json", contents="old", st_mode=0o100444).path)
    path.parent.chmod(0o777)
    set_uid(1000)
    try:
        with pytest.raises(HotstoveError, match="read-only"):
            change(path, "new")
        assert path.read_text() == "old"
    finally:
        reset_ids()


def test_a_device_reads_as_no_file_and_is_never_replaced(fs):
    path = Path(fs.create_file("/config/settings.json").path)
    fs.get_object(path).st_mode = stat.S_IFCHR | 0o666
    assert Plan().read(path) is None
    with pytest.raises(HotstoveError, match="not a file"):
        change(path, "new")


def test_what_the_client_writes_meanwhile_is_not_overwritten(home):
    path = home / "settings.json"
    path.write_text("old")
    with pytest.raises(HotstoveError, match="changed while"), planning(0) as plan:
        plan.write(path, "ours", "change it")
        path.write_text("the client's")
    assert path.read_text() == "the client's"


@pytest.mark.posix
def test_racing_installers_each_land_their_change(home):
    path = home / "settings.json"
    script = """
import sys, time, pathlib
from hotstove_installers import document, plan
with plan.planning(time.time()) as planned:
    document.put(planned, pathlib.Path(sys.argv[1]), (sys.argv[2],), [1], "add it")
    time.sleep(0.2)
"""
    racers = [subprocess.Popen([sys.executable, "-c", script, path, name]) for name in "abcd"]
    assert [racer.wait() for racer in racers] == [0] * 4
    assert json.loads(path.read_text()) == {name: [1] for name in "abcd"}
