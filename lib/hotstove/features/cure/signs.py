"""What a call shows about a cure: that it would have been broken by it, or not helped. No I/O.

Stop and `learn` run this on every call, so a command is parsed only after a cheap test of its text.
"""

import re
from collections.abc import Iterator
from zlib import crc32

from msgspec import Struct, field

from hotstove.core.events import Call
from hotstove.features.cure.allowed_changes import HARMLESS_VARIABLES, OTHER_NAMES
from hotstove.features.cure.working_folder import ShellPlace, began_away, depends_on_folder
from hotstove.shell.commands import invocations
from hotstove.shell.parse import parse

# The other signs are the ids of the cures that would have broken the call.
FAILED_AWAY = "failed away from the root"
FAILS_IN_BASH_TOO = "a glob that fails in bash too"

_WRITE_ANY_OPERAND = ("mkdir", "tee", "touch")
_WRITE_LAST_OPERAND = ("cp", "ln", "mv")
# How many operands come before the files that each reads.
_READERS = {"cat": 0, "head": 0, "ls": 0, "tail": 0, "wc": 0, "grep": 1, "rg": 1}
_DEPENDENCY_INSTALLS = (("pnpm", "install"), ("pnpm", "i"), ("yarn", "install"), ("yarn",))


class ShellState(Struct, omit_defaults=True):
    place: ShellPlace = field(default_factory=ShellPlace)
    new_dependencies: bool = False  # package.json has been edited since the last install.
    failed_with: dict[str, int] = {}  # By variable, a checksum of the rest of the command that failed.


def signs_of(state: ShellState, call: Call) -> Iterator[str]:
    if call.kind == "edit" and call.status == "ok":
        state.new_dependencies |= any(path.endswith("package.json") for path in call.paths)
    if call.kind != "shell":
        return
    command, passed = call.command, call.status in ("ok", "background")
    # A subagent's shell forgets each `cd` as it is, and so does that of a client that records no move.
    if call.cwd_after and not call.agent and began_away(state.place, call) and depends_on_folder(command):
        yield "return-to-root" if passed else FAILED_AWAY
    if "no matches found: " in call.output:
        if _would_write_a_pattern(command, call.output):
            yield "zsh-glob"
        elif _finds_nothing_anyway(command, call.output):
            yield FAILS_IN_BASH_TOO
    elif "unknown file attribute" in call.output or "number expected" in call.output:
        yield FAILS_IN_BASH_TOO
    if passed and " =" in command and _expands_equals(command):
        yield "zsh-equals"
    if passed and "$(which " in command:  # In zsh, that would print the function and not a path.
        yield from (
            f"function-{name}" for name in OTHER_NAMES if re.search(rf"\$\(which {name}[ )]", command)
        )
    if passed and _needs_no_ci(state, call):
        yield "export-ci"
    yield from _dropped_variables(state, command, call.status)


def _would_write_a_pattern(command: str, output: str) -> bool:
    """zsh stopped it. With the cure, it would have made a file that has `*` in its name."""
    pattern = output.partition("no matches found: ")[2].partition("\n")[0].strip()
    for simple in parse(command).commands:
        program = simple.words[0].text if simple.words else ""
        written = simple.words[1:] if program in _WRITE_ANY_OPERAND else []
        written += simple.words[-1:] if program in _WRITE_LAST_OPERAND else []
        if any("*" in word.text and word.text == pattern for word in written + simple.targets):
            return True
    return False


def _finds_nothing_anyway(command: str, output: str) -> bool:
    """Each pattern was all that its step had to read, as in `ls *.md`, or has brackets that bash refuses."""
    steps = [[word.text for word in simple.words] for simple in parse(command).commands]
    files = [
        [word for word in words[1:] if not word.startswith("-")][_READERS[words[0]] :]
        for words in steps
        if words and words[0] in _READERS
    ]
    # The error has the pattern with `~` and variables expanded, so only its last name is compared.
    alone = {_last_name(each[0]) for each in files if len(each) == 1}
    return all(
        "(" in each or _last_name(each) in alone for each in re.findall("no matches found: (.*)", output)
    )


def _last_name(path: str) -> str:
    return path.strip().rstrip("/").rpartition("/")[2]


def _expands_equals(command: str) -> bool:
    """As `ls -l =python3`, where zsh puts in the program's path."""
    if not re.search(r" =[A-Za-z]", command):
        return False
    words = (word for simple in parse(command).commands for word in simple.words)
    return any(not word.quoted and re.match("=[A-Za-z]", word.text) for word in words)


def _needs_no_ci(state: ShellState, call: Call) -> bool:
    """Under CI, pnpm and Yarn refuse to update a lock file, and test runners to write a snapshot."""
    command = call.command
    if "CI=" in command:
        return False
    if state.new_dependencies and ("pnpm" in command or "yarn" in command):
        for argv in invocations(command):
            if tuple(word for word in argv if not word.startswith("-")) in _DEPENDENCY_INSTALLS:
                state.new_dependencies = False
                return "frozen-lockfile" not in command and "is up to date" not in call.output
    if " written" not in call.output or re.search(r" -u\b| --update|--ci=false", command):
        return False
    return bool(re.search(r"(?i)\bsnapshots?\W+(\d+ )?written", call.output))


def _dropped_variables(state: ShellState, command: str, status: str) -> Iterator[str]:
    """A command that failed with a variable, and then passed without it."""
    if status == "ok" and state.failed_with:
        for name, rest in list(state.failed_with.items()):
            if rest == _checksum(command):
                del state.failed_with[name]
                yield f"export-{name.lower()}"
    elif status == "failed" and "=" in command:
        for found in re.finditer(r"(?<!\S)([A-Z_0-9]+)=(\S+) ", command):
            if re.fullmatch(HARMLESS_VARIABLES.get(found[1], "(?!)"), found[2]):
                state.failed_with[found[1]] = _checksum(command.replace(found[0], ""))


def _checksum(command: str) -> int:
    return crc32(command.strip().encode(errors="replace"))
