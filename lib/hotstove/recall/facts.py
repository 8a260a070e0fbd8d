"""What a trigger can ask of a moment. Each fact is worked out only if something asks."""

from __future__ import annotations

import os

from hotstove.base.paths import relative_to
from hotstove.base.text import fold
from hotstove.model.moment import Moment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property as once
else:

    class once:
        """functools.cached_property, without the imports that functools brings."""

        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, _):
            value = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return value


class Facts:
    def __init__(self, moment: Moment, root: str) -> None:
        self.moment = moment
        self.root = root

    @once
    def failed(self) -> bool:
        """Also when a pipe hid it."""
        if self.moment.failed or self.moment.timed_out or not self.moment.command:
            return self.moment.failed or self.moment.timed_out
        from hotstove.shell.failure import diagnose

        return diagnose(self.moment.command, self.moment.output, False, None) is not None

    @once
    def text(self) -> str:
        """Folded: a prompt, or a call's input and, if it failed, its error."""
        text = self.moment.text
        if self.moment.command:
            from hotstove.shell.commands import spoken_text

            text = spoken_text(self.moment.command)
        return " ".join(fold(f"{text} {self.moment.output}" if self.failed else text).split())

    @once
    def invocations(self) -> list[tuple[str, ...]]:
        if not self.moment.command:
            return []
        from hotstove.shell.commands import invocations

        return invocations(self.moment.command)

    @once
    def paths(self) -> list[str]:
        """The project's files that a call touched, relative to its root."""
        touched, cwd = list(self.moment.paths), self.moment.cwd or self.root
        if self.moment.command:
            from hotstove.shell.commands import mentioned_paths

            touched += mentioned_paths(self.moment.command)[:200]
            # A hook is told where the command left the shell, and its paths start from where it began.
            for argv in reversed(self.invocations):
                if argv[0] == "cd" and len(argv) == 2 and not argv[1].startswith("/"):
                    cwd = cwd.removesuffix("/" + os.path.normpath(argv[1]))
        inside = (self._in_project(os.path.normpath(os.path.join(cwd, path))) for path in touched)
        return [path for path in inside if path]

    @once
    def cues(self) -> set[str]:
        from hotstove.recall import mined

        return mined.cues(self)

    def _in_project(self, path: str) -> str:
        if not path.startswith(self.root + "/") and "\0" not in path:
            path = os.path.realpath(path)  # The root has no links in it; the client's path may.
        relative = relative_to(path, self.root)
        return "" if relative.startswith("/") else relative
