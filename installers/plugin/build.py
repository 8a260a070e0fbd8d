"""`build.py FOLDER SECONDS`: build the plugin's environment in the background, unless it is up to date.

It waits at most SECONDS for the build. hotstove is not installed yet, so only the standard library is used.

FOLDER is in the plugin's data folder. install.sh writes envs/, bin/hotstove and hook.sh there. The rest is:

    built        A digest of the source that the environment was built from.
    building     Exists while a build runs; build.log has its output.
    failure      Why the last build failed, and the remedy.
    notice.json  A hook's reply that the user has not seen yet.
    source       The plugin's root.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

assert sys.platform != "win32"  # setup.sh has sent its users to install.ps1.

ROOT = Path(__file__).absolute().parents[2]
SOURCES = ("hooks", "installers", "lib", "settings-templates")
BUILD_SECONDS = 900
SCAN = (
    "To learn from your past sessions, run `/hotstove:learn --since all`. "
    "`! hotstove learn --all-projects --since all` shows what every project has to offer."
)


def source_digest() -> str:
    """Of the content, since a marketplace that is a local folder changes in place."""
    digest = hashlib.sha256()
    for path in [ROOT / "pyproject.toml", *sorted(p for name in SOURCES for p in (ROOT / name).rglob("*"))]:
        if "__pycache__" not in path.parts and path.is_file():
            digest.update(os.fsencode(path.relative_to(ROOT)) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def read(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip() if path.is_file() else ""


def works(folder: Path) -> bool:
    """An environment stops working when the Python that it was made from is removed."""
    needs = read(folder / "hook.sh").rpartition("\n# Needs ")[2]
    try:
        return all(map(os.path.exists, [*json.loads(needs), folder / "bin/hotstove"]))
    except ValueError:
        return False


def tell(folder: Path, message: str) -> None:
    (folder / "notice.new").write_text(json.dumps({"systemMessage": message}))
    (folder / "notice.new").replace(folder / "notice.json")


def install(folder: Path) -> str:
    """Returns why it failed, or nothing."""
    log = folder / "build.log"
    command = ["/bin/sh", str(ROOT / "installers/install.sh"), "--plugin-data", str(folder)]
    # The session's own temporary folder may be deleted when it ends.
    with log.open("wb") as output, TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as temporary:
        env = os.environ | {"TMPDIR": temporary}
        process = subprocess.Popen(command, stdout=output, stderr=output, env=env, start_new_session=True)
        try:
            if process.wait(BUILD_SECONDS) == 0:
                return ""
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            return f"It took more than {BUILD_SECONDS // 60} minutes. Check the network."
    _, found, cause = read(log).rpartition("install.sh: ")
    if cause.startswith("pip "):
        return "pip could not install what it needs. Check the network, and pip's proxy and index settings."
    return cause if found else "The installer stopped."


def build(folder: Path, digest: str) -> None:
    failure = folder / "failure"
    if cause := install(folder):
        what = "upgrade, so the earlier version stays" if works(folder) else "build its environment"
        message = f"hotstove could not {what}. {cause} Each new session tries again; see {folder}/build.log."
        if message != read(failure):
            failure.write_text(f"{message}\n", "utf-8", "replace")
            tell(folder, message)
        return
    if failure.exists():
        failure.unlink()
        tell(folder, "hotstove is up to date." if read(folder / "built") else f"hotstove is ready. {SCAN}")
    (folder / "built").write_text(digest)


def start(folder: Path, digest: str) -> None:
    with (folder / "build.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        if not any((folder / name).exists() for name in ("built", "building", "failure")):
            tell(folder, f"hotstove is setting itself up in the background, for about a minute. {SCAN}")
        (folder / "building").touch()
        if os.fork():
            return  # The child keeps the lock.
        try:
            # The client waits for a hook's pipes to close, and ends its process group.
            os.setsid()
            os.chdir(folder)
            for stream in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            build(folder, digest)
        finally:
            with contextlib.suppress(OSError):
                (folder / "building").unlink()
            os._exit(0)


def main(folder: Path, seconds: float) -> None:
    digest, deadline = source_digest(), time.monotonic() + seconds
    # The client marks a version that it has replaced. A session that still has it must not downgrade.
    is_new = digest != read(folder / "built") and not (ROOT / ".orphaned_at").exists()
    if is_new or not works(folder):
        start(folder, digest)
    while (folder / "building").exists() and time.monotonic() < deadline:
        time.sleep(0.1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
