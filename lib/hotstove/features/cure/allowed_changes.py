"""Every change that a cure can make. Nothing else reaches the agent's shell, whatever a file says."""

import re
from typing import Literal

from msgspec import Struct

from hotstove.base.errors import HotstoveError

CureKind = Literal["zsh-glob", "zsh-equals", "function", "path", "export", "return-to-root"]

# The same program under another name. Only such a pair may become a function.
OTHER_NAMES = {
    "bat": ("batcat",),
    "docker-compose": ("docker compose",),
    "fd": ("fdfind",),
    "node": ("nodejs",),
    "pip": ("pip3", "python3 -m pip"),
    "pip3": ("pip",),
    "python": ("python3", "py"),
    "python3": ("python", "py"),
    "timeout": ("gtimeout",),
}
# These only say that nobody is at a terminal, or how to encode or buffer. None picks code, a host or a key.
HARMLESS_VARIABLES = {
    "CI": "true|1",
    "DEBIAN_FRONTEND": "noninteractive",
    "FORCE_COLOR": "0",
    "GH_PAGER": "cat",
    "GIT_PAGER": "cat",
    "GIT_TERMINAL_PROMPT": "0",
    "LANG": r"(C|[a-z]{2}_[A-Z]{2})\.UTF-8",
    "LC_ALL": r"(C|[a-z]{2}_[A-Z]{2})\.UTF-8",
    "MPLBACKEND": "[Aa]gg",
    "NODE_OPTIONS": "--max[-_]old[-_]space[-_]size=[0-9]{3,5}|--experimental-vm-modules",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "PYTHONIOENCODING": "(utf|UTF)-?8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "QT_QPA_PLATFORM": "offscreen",
    "SDL_VIDEODRIVER": "dummy",
    "TERM": "dumb|xterm|xterm-256color",
    "TZ": "UTC",
    "UV_LINK_MODE": "copy",
}
PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}"

_ZSH_OPTIONS = {"zsh-glob": "nonomatch", "zsh-equals": "noequals"}
_PURPOSES = {
    "zsh-glob": "Makes zsh pass on a glob that matches nothing, as bash does, and not abort the command.",
    "zsh-equals": "Makes zsh take a word that starts with `=`, as in `echo ===`, as plain text.",
    "function": "Runs `{value}` for `{name}`, wherever no `{name}` is installed.",
    "path": "Adds the folder of `{name}` to the end of PATH, where it cannot hide another program.",
    "export": "Sets {name}={value} for every command.",
    "return-to-root": "Starts each call in the folder where the session began, whatever an earlier `cd` did.",
}


class Cure(Struct, frozen=True):
    kind: CureKind
    name: str = ""  # Of the program or the variable.
    value: str = ""  # The program's other name, its folder, or the variable's value.

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.name.lower()}" if self.name else self.kind

    @property
    def is_for_the_machine(self) -> bool:
        return self.kind not in ("export", "return-to-root")

    @property
    def purpose(self) -> str:
        return _PURPOSES[self.kind].format(name=self.name, value=self.value)

    @property
    def fits_a_template(self) -> bool:
        if self.kind == "function":
            return self.value in OTHER_NAMES.get(self.name, ())
        if self.kind == "export":
            return bool(re.fullmatch(HARMLESS_VARIABLES.get(self.name, "(?!)"), self.value))
        if self.kind == "path":
            is_one_folder = self.value.isprintable() and re.fullmatch("/[^:]{1,200}", self.value)
            return bool(is_one_folder and re.fullmatch(PLAIN_NAME, self.name))
        return not (self.name or self.value)


def shell_line(cure: Cure) -> str:
    """For bash and zsh alike. Empty for the cure that is a setting of the client."""
    import shlex  # Every Stop imports this module, for its lists.

    if not cure.fits_a_template:
        raise HotstoveError(f"{cure.id!r} is not a change that a cure may make.", "Undo it.")
    name, quoted = cure.name, shlex.quote(cure.value)
    if option := _ZSH_OPTIONS.get(cure.kind):
        return f'[ -z "${{ZSH_VERSION-}}" ] || setopt {option}'
    if cure.kind == "function":
        # It looks on each use, since the same call may first activate an environment that has the program.
        exists = f"(unset -f {name}; command -v {name}) >/dev/null"
        body = f'if {exists}; then command {name} "$@"; else command {cure.value} "$@"; fi'
        return f"function {name} {{ {body}; }}"
    if cure.kind == "path":
        return f'export PATH="$PATH":{quoted}'
    return f"export {name}={quoted}" if cure.kind == "export" else ""
