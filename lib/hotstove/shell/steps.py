"""A command line as the steps that matter for learning: what ran, through what, and where."""

from __future__ import annotations

from hotstove.shell.commands import is_absolute, joined, message_words, program_name
from hotstove.shell.parse import Command, parse
from hotstove.shell.programs import BUILTINS, head, only_looks, tool_start

MESSAGE = "<message>"
# Marks that are no words: the step has an unquoted glob; it follows a `cd` to an absolute path.
GLOB = "<glob>"
ABSOLUTE_CD = "<absolute cd>"
_PUNCTUATION = dict.fromkeys(map(ord, ",\"'(){}"), " ")
_MAX_STEPS = 64
_MAX_WORDS = 256
_RECENT_COMMANDS = 512
_recent: dict[str, list[Step]] = {}


class Step:
    __slots__ = ("argv", "folder", "globs", "head", "heredoc", "joiner", "piped", "words", "writes")

    def __init__(self, command: Command, folder: str, piped: bool) -> None:
        prose = set(message_words(command.words))
        words = [*command.assignments, *command.words][:_MAX_WORDS]
        self.words = tuple([MESSAGE if word in prose else word.text for word in words]) or (":",)
        self.argv = self.words[tool_start(self.words) :]  # From the tool on, without what launches it.
        self.head = head(self.argv)
        self.folder = folder  # Where earlier `cd`s took it; empty if there were none.
        self.piped = piped  # It reads the output of the step before.
        self.joiner = command.joiner
        self.heredoc = command.heredoc
        self.globs = [word.text for word in words if word.glob]
        self.writes = [word.text for word in command.targets if not word.text.startswith("/dev/")]

    @property
    def program(self) -> str:
        return self.head[0]

    @property
    def acts(self) -> bool:
        """Whether it does more than look."""
        return not only_looks(self.argv) and "=" not in self.program


def steps(command: str) -> list[Step]:
    """The result is shared between callers, who must not change it."""
    if (found := _recent.get(command)) is None:
        if len(_recent) >= _RECENT_COMMANDS:
            _recent.clear()
        found = _recent[command] = _steps(command)
    return found


def _steps(command: str) -> list[Step]:
    found: list[Step] = []
    folders = [""]  # One for each open subshell.
    for simple in parse(command).commands[:_MAX_STEPS]:
        folders = (folders + folders[-1:] * simple.depth)[: simple.depth + 1]
        step = Step(simple, folders[-1], piped=bool(found) and found[-1].joiner == "|")
        found.append(step)
        if step.program in ("cd", "pushd") and len(step.argv) > 1:
            folders[-1] = joined(folders[-1], step.argv[-1])
    return found


def main_step(found: list[Step]) -> Step:
    """The step that a command line was written for: the last that acts, else the first that is no builtin."""
    acting = [step for step in found if step.acts and not step.piped]
    return acting[-1] if acting else next((step for step in found if step.program not in BUILTINS), found[0])


def marks_in_place(step: Step, cwd: str) -> set[str]:
    """A step's marks, with those for how and where it ran."""
    found = marks(step.words) | {"in:" + program_name(joined(cwd, step.folder or "."))}
    if step.globs:
        found.add(GLOB)
    if any("*" in word for word in step.words):
        found.add("*")
    if is_absolute(step.folder):
        found.add(ABSOLUTE_CD)
    return found


def marks(words: tuple[str, ...] | list[str]) -> set[str]:
    """What a form of a command is recognised by: words, its first pairs, bare flags, `^` with its program."""
    found = {*words, "^" + program_name(words[0].partition("=")[0])}
    found.update([f"{words[at - 1]} {words[at].partition('=')[0]}" for at in range(1, min(len(words), 8))])
    for word in words:
        if not word.isalpha():
            found.update(word[:600].translate(_PUNCTUATION).split())
        found.add(word.partition("=")[0])
        found.add(program_name(word))
        if word.startswith("-") and word[1:].isalpha() and len(word) <= 5:
            found.update(["-" + letter for letter in word[1:]])
        elif "/" in word:
            parts = word.split("/")[:8]
            found.update(["/".join(parts[:depth]) for depth in range(1, len(parts))])
    return found
