"""Sessions played in this process through the hooks' handlers, on a clock of their own."""

import time

from hotstove.core import repository
from hotstove.core.hook_event import HookEvent
from hotstove.hooks import post_tool_use, session_start, stop, user_prompt_submit
from tests.support import Transcript

PYTHON = ("python a.py", "bash: python: command not found", 127)
PYTHON_NOTE = "`python` is not found here; use `python3`."
STAT = ("gh pr diff 71 --stat", "unknown flag: --stat", 1)
STAT_NOTE = "`gh pr diff` has no `--stat` here; use `--name-only`."


class Sessions:
    def __init__(self, store):
        self.store, self.clock = store, time.time() - 200 * 3600

    def play(self, *steps, prompt="Go on.", session=None, hours=1):
        """What the hooks said: `.opening`, `.prompted`, `.after` (a list per step) and `.message`."""
        self.clock += hours * 3600
        played = Transcript(self.store.project.root, session, start=self.clock)
        played.opening = self._say(session_start, played, name="session-start", source="startup")
        played.prompted = self._say(
            user_prompt_submit, played.prompt(prompt), name="prompt-submit", text=prompt
        )
        played.after = []
        for command, output, code in [(step, "", 0) if isinstance(step, str) else step for step in steps]:
            played.bash(command, output, code)
            call = {"command": command, "output": output, "failed": bool(code), "call": played.last_call}
            played.after.append(
                self._say(post_tool_use, played, name="post-tool", tool="Bash", kind="shell", **call)
            )
        event = HookEvent(name="stop", session=played.session, transcript=str(played.path), client="claude")
        played.message = stop.handle(self.store, event, played.time).message
        return played

    @property
    def lessons(self):
        return repository.all_lessons(self.store)

    def _say(self, hook, played, **fields):
        event = HookEvent(session=played.session, cwd=played.cwd, client="claude", **fields)
        context = hook.handle(self.store, event, played.time).context
        return context.partition("\n\n")[0].splitlines()[1:] if context.startswith("hotstove lessons") else []
