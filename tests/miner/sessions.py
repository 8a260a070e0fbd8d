"""Sessions played in this process through the hooks' handlers, on a clock of their own.

A step is a command that passed quietly, `(command, output, exit code)`, or a `Tool` call.
"""

import json
import time
from dataclasses import dataclass

from hotstove.base.budget import Budget
from hotstove.clients.claude.payloads import hook_event
from hotstove.core import repository
from hotstove.core.storage.files import StoreFiles
from hotstove.hooks import post_tool_use, session_start, stop, user_prompt_submit
from hotstove.miner import catalogue
from tests.support import Transcript

PYTHON = ("python a.py", "bash: python: command not found", 127)
PYTHON_NOTE = "`python` is not found here; use `python3`."
STAT = ("gh pr diff 71 --stat", "unknown flag: --stat", 1)
STAT_NOTE = "`gh pr diff` has no `--stat` here; drop it and use `--name-only`."
STOP = object()  # The turn ends here, and another begins.


@dataclass
class Tool:
    name: str
    input: dict  # `$ROOT` is the project's folder.
    output: str = ""
    failed: bool = False


@dataclass
class Moved:
    """The client now reports this folder of the project as the working one."""

    folder: str


def edit(path):
    return Tool("Edit", {"file_path": f"$ROOT/{path}", "old_string": "1", "new_string": "2"}, "Updated.")


def read(path, error="", **more):
    return Tool("Read", {"file_path": f"$ROOT/{path}"} | more, error or "1\ttext", bool(error))


def missing(name):
    return f"/bin/bash: line 1: {name}: command not found"


EDIT = edit("a.py")


class Sessions:
    def __init__(self, store):
        self.store, self.clock = store, time.time() - 2000 * 3600

    def play(self, *steps, prompt="Go on.", session=None, hours=1, root=None, branch="topic"):
        """What the hooks said: `.opening`, `.prompted`, `.after` (for each call), `.heard`, `.message`."""
        self.clock += hours * 3600
        root = str(root or self.store.project.root)
        played = Transcript(root, session, start=self.clock, branch=branch)
        played.opening = self._lines(session_start, played, "SessionStart", source="startup")
        played.prompted = self._lines(
            user_prompt_submit, played.prompt(prompt), "UserPromptSubmit", prompt=prompt
        )
        played.after = []
        for step in steps:
            if step is STOP:
                self._reply(stop, played, "Stop")
            elif isinstance(step, Moved):
                played.cwd = f"{root}/{step.folder}".rstrip("/")
            else:
                played.after.append(self._call(played, _as_tool(step), root))
        played.message = self._reply(stop, played, "Stop").message
        played.heard = played.opening + played.prompted + [line for lines in played.after for line in lines]
        return played

    def repeat(self, times, *steps):
        return [self.play(*steps) for _ in range(times)]

    @property
    def lessons(self):
        return repository.all_lessons(self.store)

    @property
    def texts(self):
        return [each.text for each in self.lessons]

    @property
    def risky(self):
        return [each.lesson for each in catalogue.risky(self.store)]

    def _call(self, played, tool, root):
        arguments = json.loads(json.dumps(tool.input).replace("$ROOT", root))
        output = tool.output.replace("$ROOT", root)
        played.use(tool.name, **arguments).result(output, tool.failed)
        call = {"tool_name": tool.name, "tool_input": arguments, "tool_use_id": played.last_call}
        if tool.failed:
            return self._lines(post_tool_use, played, "PostToolUseFailure", error=output, **call)
        return self._lines(post_tool_use, played, "PostToolUse", tool_response={"stdout": output}, **call)

    def _reply(self, hook, played, name, **fields):
        common = {"session_id": played.session, "cwd": played.cwd, "transcript_path": str(played.path)}
        event = hook_event(common | {"hook_event_name": name} | fields)
        event.client = "claude"
        store = self.store
        if hook is stop:
            store = StoreFiles(store.project, store.folder, store.timeout, store.listed, Budget(600, True))
        return hook.handle(store, event, played.time)

    def _lines(self, hook, played, name, **fields):
        context = self._reply(hook, played, name, **fields).context
        return context.partition("\n\n")[0].splitlines()[1:] if context.startswith("hotstove lessons") else []


def _as_tool(step):
    if isinstance(step, Tool):
        return step
    command, output, code = (step, "", 0) if isinstance(step, str) else step
    return Tool("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))
