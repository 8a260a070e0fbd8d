"""What a trigger can ask about a hook's event. Each answer is worked out only if something asks."""

import os
from functools import cached_property

from hotstove.base.json_lines import JsonObject
from hotstove.base.paths import WINDOWS, comparable, is_inside, native, relative_to
from hotstove.base.project import Project
from hotstove.base.text import fold
from hotstove.core.hook_event import HookEvent
from hotstove.core.recall import Due, Entry
from hotstove.shell import commands


class MinerRules:
    """What recall leaves to the miner, which the caller passes in. These defaults show no mined lesson."""

    def hides_failure(self, command: str, output: str) -> bool:
        """Whether a command that the client reports as a success has failed, as behind a pipe."""
        return False

    def cues(self, event: HookEvent, root: str) -> set[str]:
        """What has just happened, in the terms of a trigger's `returns` and `precursors`."""
        return set()

    def folders(self, event: HookEvent, root: str) -> list[str]:
        """Where the steps of a shell call run, from the root. Empty for a step in an unknown place."""
        return []

    def subject(self, entry: Entry) -> str:
        """A few words that any note about this lesson's mistake would have, if there are such."""
        return ""

    def has_failing_form(self, attempts: list[str], event: HookEvent, root: str) -> bool:
        """Whether a call is about to make the mistake that a trigger's `attempts` describe."""
        return False

    def occasion(self, entry: Entry, context: "MatchContext", now: float) -> str:
        """For a lesson with cues: AHEAD, FAILURE, or nothing if it is not due."""
        return ""

    def is_known_to(self, entry: Entry, event: HookEvent) -> bool:
        """Whether this conversation found the fix itself, and so needs no warning."""
        return False

    def worth(self, entry: Entry, now: float) -> float:
        """Warnings that are worth more are shown first."""
        return 0.0

    def allowed(
        self, ranked: list[Due], event: HookEvent, shown: list[JsonObject], settings: JsonObject, now: float
    ) -> list[Due]:
        """Those that a conversation may still get, after the deliveries in `shown`."""
        return ranked


class MatchContext:
    def __init__(self, event: HookEvent, project: Project, miner: MinerRules) -> None:
        self.event = event
        self.miner = miner
        self._project = project
        self._own_root = event.root or project.root

    @cached_property
    def root(self) -> str:
        """The top of the checkout that the agent is in, which may be a worktree that it has entered."""
        cwd = self.event.cwd
        return self._own_root if cwd in ("", self._own_root) else self._locate(cwd)[0] or self._own_root

    @cached_property
    def folder(self) -> str:
        """The working folder, from the root. Empty at the root, and outside the project."""
        return comparable(self._locate(self.event.cwd)[1]) if self.event.cwd not in ("", self.root) else ""

    @cached_property
    def places(self) -> list[str]:
        """Where the event happens: the folders that a command runs in, or the files of another call."""
        if self.event.command:
            return [comparable(each) for each in self.miner.folders(self.event, self.root)] or [self.folder]
        return self.paths if self.event.paths else [self.folder]

    def is_in(self, folder: str) -> bool:
        """Whether it happens in a folder of the project, or touches a file there."""
        return any(f"{place}/".startswith(f"{folder}/") for place in (*self.places, *self.paths))

    def may_lead_to(self, folder: str) -> bool:
        """Also if it happens above that folder, from where the agent may go on there."""
        above = self.places if self.event.command or not self.event.paths else [self.folder]
        return self.is_in(folder) or any(not each or folder.startswith(f"{each}/") for each in above)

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
        inside = (self._locate(os.path.normpath(os.path.join(cwd, native(path))))[1] for path in touched)
        return [comparable(path) for path in inside if path]

    def has_failing_form(self, attempts: list[str]) -> bool:
        return bool(attempts) and self.miner.has_failing_form(attempts, self.event, self.root)

    @cached_property
    def cues(self) -> set[str]:
        return self.miner.cues(self.event, self.root)

    @cached_property
    def _checkouts(self) -> list[str]:
        """The innermost first, since the client keeps its own worktrees inside the main checkout."""
        if self.event.root:
            return [self.event.root]
        project = self._project
        return sorted({project.root, project.main_root, *project.worktrees}, key=len, reverse=True)

    def _locate(self, path: str) -> tuple[str, str]:
        """The checkout that holds a path, and the path from its top. Both are empty outside the project."""
        # Resolving a path on a network share would connect to that server.
        is_known = any(is_inside(path + os.sep, root) for root in self._checkouts)
        if not is_known and "\0" not in path and not path.startswith("\\\\"):
            path = os.path.realpath(path)  # A root has no links in it; the client's path may.
        for root in self._checkouts:
            if not os.path.isabs(relative := relative_to(f"{path}/", root)):
                return root, relative.rstrip("/")
        return "", ""
