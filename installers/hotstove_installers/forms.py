"""The three forms of a hook entry, and how a client runs each.

usual     A line for sh, as the client's templates have it. Linux and macOS get it at every scope.
direct    Python and its arguments. Windows gets it where it can: no shell is needed, and none is started.
          It names paths of one machine, so it never goes into a shared file.
portable  One line for both sh and PowerShell, each of which reads the other's half as a comment.

The last two get a longer timeout: a hook's own deadline starts once Python has, which a virus scanner delays.
"""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal

from hotstove.base import paths
from hotstove_installers import launcher

Entry = dict[str, Any]
Form = Literal["usual", "direct", "portable"]

# The client strips keys that it does not know, so an entry is recognised by what it runs.
_USUAL = r'\(hook=(\w+)[\w= ]*; \. "[^"]*/hotstove/hook\.sh"\)( 2>/dev/null)?( \|\| true)?'
_PATTERNS: dict[Form, str] = {
    "usual": _USUAL,
    "direct": r".*[\\/]hotstove[\\/]hook\.py hook=(\w+) client=\w+",
    "portable": rf"echo `# <#` [^(]*{_USUAL}; exit 0 #> .*",
}
_SILENCERS = (" 2>/dev/null || true", " 2>$null", "sys.excepthook=lambda*_:os._exit(0);")


def recognised(entry: object) -> tuple[Form, str] | None:
    """The form of one of our entries, and the hook that it runs."""
    if isinstance(entry, dict) and isinstance(command := entry.get("command"), str):
        arguments = entry.get("args")
        line = " ".join(map(str, arguments)) if isinstance(arguments, list) else command.strip()
        for form, pattern in _PATTERNS.items():
            if (form == "direct") == isinstance(arguments, list) and (match := re.fullmatch(pattern, line)):
                return form, match[1]
    return None


def hook_name(entry: object) -> str | None:
    """Which of our hooks an entry runs; None for someone else's."""
    return found[1] if (found := recognised(entry)) else None


def form_of(entry: object) -> Form | None:
    return found[0] if (found := recognised(entry)) else None


def in_form(form: Form, usual: Entry, client: str, script: Path | None = None) -> Entry:
    """`script` is a hook.py other than the installed one."""
    if form == "usual":
        return usual
    values = {
        "PYTHON": launcher.python(),
        "LAUNCHER": str(script or launcher.windows_path()),
        "HOOK": hook_name(usual) or "",
        "CLIENT": client,
        "USUAL": usual["command"],
    }
    template = json.loads(Path(paths.bundled("settings-templates", "windows-entries.json")).read_bytes())
    filled = launcher.fill(json.dumps(template[form]), {k: json.dumps(v)[1:-1] for k, v in values.items()})
    return usual | dict(json.loads(filled))


def for_both_shells(sh: str, powershell: str = "") -> str:
    """One line that exits 0. PowerShell reads `sh` as a string, so that may hold no single quote."""
    return f"echo \\' >/dev/null; {sh}; exit 0 #' >$null; {powershell}exit 0"


def argv(entry: Entry, silent: bool = True) -> list[str]:
    """What a client would start. Unless `silent`, it may say why it fails."""
    words = [entry["command"], *entry["args"]] if "args" in entry else [*_shell(), entry["command"]]
    for silencer in () if silent else _SILENCERS:
        words = [word.replace(silencer, "") for word in words]
    return words


def _shell() -> list[str]:
    if not paths.WINDOWS:
        return ["/bin/sh", "-c"]
    # The bash.exe on PATH may be WSL's.
    beside_git = [str(folder / "bin/bash.exe") for folder in Path(paths.program("git")).parents[1:3]]
    if bash := next(
        filter(os.path.isfile, [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *beside_git]), ""
    ):
        return [bash, "-c"]
    powershell = pwsh if os.path.isabs(pwsh := paths.program("pwsh")) else "powershell"
    return [powershell, "-NoProfile", "-NonInteractive", "-Command"]
