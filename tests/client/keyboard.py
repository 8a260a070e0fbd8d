"""A person at the real client's terminal UI.

`typing` is a list of pairs: words to wait for on the screen, and the line to type then. The last line must
end the session.
"""

import json
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()]?\w)")


def session(job, env):
    """The client's exit code, and all that it drew, without spaces: it moves the cursor in their place."""
    _answer_first_run(Path(env["CLAUDE_CONFIG_DIR"]), job["cwd"], env["ANTHROPIC_API_KEY"])
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 250))
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    client = subprocess.Popen(
        job["argv"], cwd=job["cwd"], env=env | {"TERM": "xterm"}, start_new_session=True, **streams
    )
    os.close(theirs)
    screen = _Screen(ours, time.monotonic() + job["timeout"])
    try:
        for awaited, line in job["typing"]:
            screen.wait_for(awaited)
            screen.type(line)
        while screen.read():
            pass
    except TimeoutError:
        os.killpg(client.pid, signal.SIGKILL)
    return client.wait(), screen.text()


def squeezed(text):
    return "".join(text.split())


class _Screen:
    def __init__(self, terminal, deadline):
        self.terminal, self.deadline, self.drawn = terminal, deadline, b""

    def text(self, start=0):
        return squeezed(_ESCAPES.sub("", self.drawn[start:].decode(errors="replace")))

    def read(self):
        """Whether the client is still there."""
        if not select.select([self.terminal], [], [], max(self.deadline - time.monotonic(), 0))[0]:
            raise TimeoutError
        try:
            chunk = os.read(self.terminal, 65536)
        except OSError:  # How Linux says that the other side has closed.
            return False
        self.drawn += chunk
        return bool(chunk) and time.monotonic() < self.deadline

    def wait_for(self, words, start=0):
        while squeezed(words) not in self.text(start):
            if not self.read():
                raise TimeoutError

    def type(self, line):
        """Enter follows once the line is drawn. Sent with it, it would be part of a paste."""
        start = len(self.drawn)
        os.write(self.terminal, line.encode())
        self.wait_for(line[-4:], start)
        os.write(self.terminal, b"\r")


def _answer_first_run(config, project, key):
    """The dialogs of a first start: the theme, the dummy key and the throwaway folder."""
    file = config / ".claude.json"
    config.mkdir(parents=True, exist_ok=True)
    answers = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [key], "rejected": []},
        "projects": {project: {"hasTrustDialogAccepted": True}},
    }
    file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | answers))
