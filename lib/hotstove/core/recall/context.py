"""What a trigger can ask about a hook's event. Each answer is worked out only if something asks."""

import os
from functools import cached_property

from hotstove.base.json_lines import JsonObject
from hotstove.base.paths import WINDOWS, comparable, is_inside, native, relative_to
from hotstove.base.text import fold
from hotstove.core.hook_event import HookEvent
from hotstove.shell import commands

Entry = JsonObject  # A lesson as the trigger index holds it: see compiler.compile_entry.
Due = tuple[Entry, str]  # A lesson, and the occasion on which it is due.

# The occasions: its trigger matches; its mistake is likely to come; its failure has just happened.
# Each has the lesson's budget to itself.
MATCH, AHEAD, FAILURE = "match", "ahead", "failure"


class MinerRules:
    """What recall leaves to the miner, which the caller passes in. These defaults show no mined lesson."""

    def hides_failure(self, command: str, output: str) -> bool:
        """Whether a command that the client reports as a success has failed, as behind a pipe."""
        return False

    def cues(self, event: HookEvent, root: str) -> set[str]:
        """What has just happened, in the terms of a trigger's `returns` and `precursors`."""
        return set()

    def has_failing_form(self, attempts: list[str], event: HookEvent, root: str) -> bool:
        """Whether a call is about to make the mistake that a trigger's `attempts` describe."""
        return False

    def occasion(self, entry: Entry, context: "MatchContext", now: float) -> str:
        """For a lesson with cues: AHEAD, FAILURE, or nothing if it is not due."""
        return ""

    def worth(self, entry: Entry, now: float) -> float:
        """Warnings that are worth more are shown first."""
        return 0.0

    def allowed(
        self, ranked: list[Due], event: HookEvent, shown: list[JsonObject], settings: JsonObject, now: float
    ) -> list[Due]:
        """Those that a conversation may still get, after the deliveries in `shown`."""
        return ranked


class MatchContext:
    def __init__(self, event: HookEvent, root: str, miner: MinerRules) -> None:
        self.event = event
        self.root = event.root or root
        self.miner = miner

    @cached_property
    def failed(self) -> bool:
        """Also when a pipe hid it."""
        if self.event.failed or self.event.timed_out or not self.event.command:
            return self.event.failed or self.event.timed_out
        return self.miner.hides_failure(self.event.command, self.event.output)

    @cached_property
    def text(self) -> str:
        """Folded: a prompt, or a call's input and, if it failed, its error."""
        text = self.event.text
        if self.event.command:
            text = commands.spoken_text(self.event.command)
        return " ".join(fold(f"{text} {self.event.output}" if self.failed else text).split())

    @cached_property
    def invocations(self) -> list[tuple[str, ...]]:
        if not self.event.command:
            return []
        return commands.invocations(self.event.command)

    @cached_property
    def paths(self) -> list[str]:
        """The project's files that a call touched, relative to its root."""
        touched, cwd = list(self.event.paths), self.event.cwd or self.root
        if command := self.event.command:
            if WINDOWS:  # To PowerShell a backslash is no escape.
                command = command.replace("\\", "/")
            touched += commands.mentioned_paths(command)[:200]
            # A hook is told where the command left the shell, and its paths start from where it began.
            for argv in reversed(commands.invocations(command) if WINDOWS else self.invocations):
                if argv[0] == "cd" and len(argv) == 2 and not argv[1].startswith("/"):
                    cwd = cwd.removesuffix(os.sep + os.path.normpath(argv[1]))
        inside = (self._in_project(os.path.normpath(os.path.join(cwd, native(path)))) for path in touched)
        return [comparable(path) for path in inside if path]

    def has_failing_form(self, attempts: list[str]) -> bool:
        return bool(attempts) and self.miner.has_failing_form(attempts, self.event, self.root)

    @cached_property
    def cues(self) -> set[str]:
        return self.miner.cues(self.event, self.root)

    def _in_project(self, path: str) -> str:
        # Resolving a path on a network share would connect to that server.
        if not is_inside(path, self.root) and "\0" not in path and not path.startswith("\\\\"):
            path = os.path.realpath(path)  # The root has no links in it; the client's path may.
        relative = relative_to(path, self.root)
        return "" if os.path.isabs(relative) else relative
