"""install.ps1, which finds a Python. tests/windows/ has what that Python then does on Windows."""

import os
import subprocess
import sys

import pytest

from tests.client.driver import CHECKOUT
from tests.support import powershell

SCRIPT = CHECKOUT / "installers/install.ps1"
STORE_STUB = "#!/bin/sh\necho 'Python was not found; run without arguments to install it.' >&2\nexit {}\n"


def run(*arguments, code=0):
    command = [*powershell(), "-File", SCRIPT, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def stubs(tmp_path, monkeypatch):
    """A PATH whose only Pythons are the Store's stubs, one of which even exits 0."""
    folder = tmp_path / "WindowsApps"
    folder.mkdir()
    for name, code in (("python", 49), ("python3", 0)):
        (folder / name).write_text(STORE_STUB.format(code))
        (folder / name).chmod(0o755)
    (folder / "dirname").symlink_to("/usr/bin/dirname")  # For install.sh, which takes over on this system.
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("PYTHON", raising=False)
    return folder


def test_the_stores_stub_is_no_python(stubs):
    assert "Python 3.11 or newer was not found" in run(code=1)


def test_a_python_behind_the_stub_is_found_and_gets_the_options(stubs, tmp_path, monkeypatch):
    real = tmp_path / "Zoë's [programs]"
    real.mkdir()
    (real / "python3").symlink_to(os.path.realpath(sys.executable))
    monkeypatch.setenv("PATH", os.pathsep.join([str(stubs), str(real)]))
    said = run("--dry-run", "--from", "my wheels/é.whl")
    assert "Would install my wheels/é.whl " in said and f"with {real}/python3," in said


def test_python_chooses_the_interpreter_and_its_exit_code_is_passed_on(stubs, monkeypatch):
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PATH", os.defpath)
    assert "Usage" in run("--from", code=2)


def test_it_is_ascii_since_windows_powershell_reads_it_in_the_local_code_page():
    assert SCRIPT.read_bytes().isascii()
