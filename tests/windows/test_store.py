import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from hotstove.base import paths, windows
from hotstove.base.errors import Unavailable
from hotstove.base.folder import Folder, Lock
from hotstove.base.project import find_project
from hotstove.base.redact import scrub
from hotstove.core.storage.projects import known_stores
from tests.support import HOTSTOVE

HOLDER = """
import sys
from hotstove.base.folder import Folder, Lock
with Lock(Folder(sys.argv[1]), "rows.jsonl", 1):
    print(flush=True)
    input()
"""


def adding(text, *options):
    return ["add", "--lesson", text, "--on", "post-tool", "--evidence", "pr:1", *options]


def test_bytes_are_stored_as_they_are(tmp_path):
    folder, data = Folder(str(tmp_path), "a", "b"), b"one\n\x1a\r\ntwo"
    folder.write("file", data, durable=True)
    folder.append("file", b"three\n", durable=True)
    assert Path(folder.file("file")).read_bytes() == folder.read("file") == data + b"\nthree\n"


@pytest.mark.parametrize("name", ["..\\outside", "C:outside", "file:stream"])
def test_a_name_cannot_leave_its_folder(tmp_path, name):
    with pytest.raises(ValueError, match="not a plain file name"):
        Folder(str(tmp_path), "store").write(name, b"x")


def test_a_junction_is_not_followed(tmp_path, monkeypatch):
    """Wine makes none, so its tag is put on a plain folder."""

    class Junction:
        st_reparse_tag = 0xA0000003

    (tmp_path / "planted").mkdir()
    lstat = os.lstat
    monkeypatch.setattr(os, "lstat", lambda path: Junction if str(path).endswith("planted") else lstat(path))
    with pytest.raises(Unavailable, match="symbolic link"):
        Folder(str(tmp_path), "planted", "deeper").write("file", b"x")
    assert os.listdir(tmp_path / "planted") == []


def test_a_lock_keeps_another_process_out_until_its_holder_is_killed(tmp_path):
    folder, pipes = Folder(str(tmp_path)), dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(Unavailable, match="another process holds"), Lock(folder, "rows.jsonl", 0.01):
            pass
        folder.append("rows.jsonl", b"{}\n")
        folder.remove("rows.jsonl")  # The data itself is neither locked nor held open.
        assert windows.is_running(holder.pid)
        holder.kill()
    with Lock(folder, "rows.jsonl", 10):
        assert not windows.is_running(holder.pid)


def test_commands_at_once_each_land(cli):
    writers = [
        subprocess.Popen([HOTSTOVE, *adding(f"Lesson {n}.")], stdout=subprocess.PIPE) for n in range(4)
    ]
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0] * 4
    assert len(cli("list", "--json").json) == 4


def test_a_file_that_is_open_for_a_moment_is_replaced_afterwards(add, cli, store):
    add("First.")
    reader = open(store.folder.file("lessons.md"))  # noqa: SIM115
    threading.Timer(0.5, reader.close).start()
    add("Second.")
    assert len(cli("list", "--json").json) == 2


def test_a_file_that_stays_open_is_kept_and_so_is_the_new_lesson(add, cli, store):
    add("First.")
    before = store.folder.names(), store.folder.read("lessons.md")
    with open(store.folder.file("lessons.md")):
        refused = cli(*adding("Second."), code=1)
    assert "open in another program" in refused.stderr and "Second." in refused.stdout
    assert (store.folder.names(), store.folder.read("lessons.md")) == before


def test_our_own_reader_blocks_no_writer(tmp_path):
    folder = Folder(str(tmp_path))
    folder.write("index", b"old")
    with folder.open("index") as reader:
        folder.write("index", b"new")
        assert (reader.read(), folder.read("index")) == (b"old", b"new")


def test_a_project_is_the_same_however_its_path_is_spelled(add, project):
    spellings = [str(project), project.as_posix(), str(project).upper(), f"{project}\\absent\\..\\"]
    found = {(each.key, each.label, each.main_root) for each in map(find_project, spellings)}
    assert [each[1:] for each in found] == [("Café Shop", str(project))]
    add("Be brief.")
    assert [each.project.root for each in known_stores()] == [str(project)]


def test_no_spelling_of_the_home_folder_is_stored(profile):
    text = f"{profile}\\a {profile.as_posix()}/b {paths.portable(str(profile))}/c"
    assert scrub(text) == "~\\a ~/b ~/c"


def test_a_store_inside_the_project_is_refused(cli, project):
    env = {"XDG_STATE_HOME": f"{project.as_posix().lower()}/state"}
    assert "inside the project" in cli("list", env=env, code=1).stderr


def test_a_pipe_gets_utf8_and_a_glob_stays_a_glob(project):
    (project / "a.py").touch()
    subprocess.run(
        [HOTSTOVE, *adding("先迁移 → café.", "--match-paths", "*.py")], check=True, capture_output=True
    )
    assert "先迁移 → café." in subprocess.run([HOTSTOVE, "list"], capture_output=True).stdout.decode()
    assert "- path: *.py\n" in known_stores()[0].folder.read("lessons.md").decode()


def test_every_command_loads(cli):
    assert "Daily commands" in cli("--help").stdout
