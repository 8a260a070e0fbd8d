"""Installs or upgrades hotstove for the current user, as install.sh does on other systems.

It builds a private environment, puts `hotstove` in ~/.local/bin, registers the hooks and scans the
history of your projects. Running it again upgrades. Other options go to `hotstove install`.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "hotstove")
COMMAND = Path.home() / ".local/bin/hotstove.exe"
COMMAND_MARK = b"\\hotstove\\envs\\"  # pip's program holds the path of its environment.
DAY = 86400
UNTOUCHED = "Whatever was installed before is untouched."


class InstallError(Exception):
    """A cause and its remedy."""


def main() -> None:
    parser = argparse.ArgumentParser("install.ps1", description=__doc__, allow_abbrev=False)
    parser.add_argument("-y", "--yes", action="store_true", help="Keep what the scan finds without asking.")
    parser.add_argument("--dry-run", action="store_true", help="Say what would happen, and change nothing.")
    parser.add_argument(
        "--from", dest="source", default=str(HERE.parent), help="A wheel, folder or git+ URL."
    )
    options, for_install = parser.parse_known_args()
    if not DATA.is_absolute():
        raise InstallError(f"{DATA} is a relative path. Make XDG_DATA_HOME absolute.")
    if COMMAND.exists() and COMMAND_MARK not in COMMAND.read_bytes():
        remedy = "Remove it, or upgrade with the tool that installed it."
        raise InstallError(f"{COMMAND} was put there by something else. {remedy}")
    if options.dry_run:
        print(f"Would install {options.source} under {DATA / 'envs'} with {sys.executable},")
        print(f"write {COMMAND}, run `hotstove install` and scan your history.")
        return
    launcher_before = (DATA / "hook.sh").read_bytes() if (DATA / "hook.sh").exists() else b""
    # A running hook keeps using the environment that it started in, so each upgrade builds a new one.
    environment = DATA / "envs" / f"{time.strftime('%Y%m%d')}-{os.urandom(3).hex()}"
    try:
        build_environment(environment, options.source)
        write_command(environment)
    except BaseException:
        shutil.rmtree(environment, ignore_errors=True)
        raise
    if subprocess.call([COMMAND, "install", *for_install]):
        remedy = "See above, then run it again."
        raise InstallError(f"{COMMAND} is in place, but `hotstove install` did not finish. {remedy}")
    (environment / "finished").touch()
    remove_old_environments(environment, launcher_before)
    scan(options.yes)
    if COMMAND.parent not in map(Path, os.get_exec_path()):
        print(f"\n{COMMAND.parent} is not on your PATH. Add it to Path under")
        print('"Edit environment variables for your account" in the Start menu, then open a new terminal.')


def build_environment(environment: Path, source: str) -> None:
    print(f"Building an environment in {environment}. That can take a minute.")
    python = str(environment / "Scripts/python.exe")
    pip = [python, "-I", "-m", "pip", "--quiet", "--no-input"]
    failure = f"pip could not install {source}. {UNTOUCHED}"
    run([sys.executable, "-I", "-m", "venv", str(environment)], "Python cannot make an environment.")
    # Through a wheel, since pip 23.2 cannot read `NAME[EXTRAS] @ git+file:///...`.
    url = source if "://" in source else Path(source).resolve().as_uri()
    with tempfile.TemporaryDirectory() as folder:
        run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, url], failure)
        if not (wheel := next(Path(folder).glob("hotstove-*.whl"), None)):
            raise InstallError(f"{source} is not hotstove. {UNTOUCHED}")
        run([*pip, "install", f"hotstove[mcp,web] @ {wheel.as_uri()}"], failure)
    run([python, "-I", "-m", "hotstove", "--version"], "The new environment does not run.")


def run(command: list[str], failure: str) -> None:
    env = os.environ | {"PIP_USER": "0"}
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout + done.stderr)
        raise InstallError(failure)


def write_command(environment: Path) -> None:
    """A running program, such as the MCP server, cannot be replaced. It can usually be renamed."""
    COMMAND.parent.mkdir(parents=True, exist_ok=True)
    draft = shutil.copy(environment / "Scripts/hotstove.exe", COMMAND.with_name(f".hotstove.{os.getpid()}"))
    try:
        if COMMAND.exists():
            COMMAND.rename(COMMAND.with_name(f".hotstove.{environment.name}.old"))
    except PermissionError as error:
        os.unlink(draft)
        remedy = "Close the sessions that run it as their MCP server, and try again."
        raise InstallError(f"{COMMAND} is in use. {remedy} {UNTOUCHED}") from error
    os.replace(draft, COMMAND)
    for old in COMMAND.parent.glob(".hotstove.*.old"):
        with contextlib.suppress(PermissionError):
            old.unlink()


def remove_old_environments(current: Path, launcher_before: bytes) -> None:
    """Spares the one that hooks used until a moment ago, and any that another installer is building."""
    for old in current.parent.iterdir():
        is_in_use = old == current or old.name.encode() in launcher_before
        if not is_in_use and ((old / "finished").exists() or time.time() - old.stat().st_mtime > DAY):
            shutil.rmtree(old, ignore_errors=True)


def scan(yes: bool) -> None:
    print("\nScanning the history of your projects.")
    arguments = ["learn", "--all-projects", "--since", "all"]
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C ends only the scan.
        if not subprocess.call([COMMAND, *arguments, *["--yes"] * yes]):
            return
    print(f"The hooks are installed all the same. To scan later: hotstove {' '.join(arguments)}")


if __name__ == "__main__":
    if os.name != "nt":  # PowerShell also runs on Linux and macOS.
        script = ["/bin/sh", str(HERE / "install.sh"), *sys.argv[1:]]
        os.execve(script[0], script, os.environ | {"PYTHON": sys.executable})
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    try:
        main()
    except (InstallError, OSError) as error:
        sys.exit(f"install.ps1: {error}")
