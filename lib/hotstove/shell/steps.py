"""A command line as the steps that matter for learning: what ran, through what, and where."""

from __future__ import annotations

from hotstove.shell.commands import joined, message_words
from hotstove.shell.parse import Command, parse
from hotstove.shell.programs import BUILTINS, head, only_looks, tool_start

MESSAGE = "<message>"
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
