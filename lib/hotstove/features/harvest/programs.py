"""Running git, gh and the project's checks, none of which may wait for a person."""

import os
import subprocess

from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub
from hotstove.base.text import head_and_tail

NOT_FOUND, TIMED_OUT = 127, 124  # As a shell and timeout(1) report them.
_UNATTENDED = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GIT_TERMINAL_PROMPT": "0"}
# Some would point git at the user's own index and tree; the others would dress up gh's output.
_UNSET = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG")

Result = subprocess.CompletedProcess[str]


def run(argv: list[str], cwd: str | None, seconds: float, text: str = "") -> Result:
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET} | _UNATTENDED
    try:
        return subprocess.run(
            argv,
            cwd=cwd,
            env=environment,
            input=text,
            capture_output=True,
            timeout=seconds,
            encoding="utf-8",
            errors="replace",
        )
    except (FileNotFoundError, PermissionError):
        return Result(argv, NOT_FOUND, "", f"{argv[0]} is not installed")
    except subprocess.TimeoutExpired:
        return Result(argv, TIMED_OUT, "", f"{argv[0]} did not finish in {seconds:g} seconds")


def complaint(result: Result) -> str:
    said = scrub(head_and_tail(f"{result.stdout}{result.stderr}".strip(), 2000))
    return said or f"exit code {result.returncode}"


def git(cwd: str, *arguments: str, seconds: float = 300) -> str:
    result = run(["git", *arguments], cwd, seconds)
    if result.returncode:
        step = arguments[2] if arguments[0] == "-c" else arguments[0]
        raise HotstoveError(f"`git {step}` failed:\n{complaint(result)}\n", "Fix that, and harvest again.")
    return result.stdout.strip()
