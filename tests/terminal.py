"""Running the installed command at a terminal, as a person would."""

import os
import pty
import subprocess

from tests.support import HOTSTOVE


def at_terminal(*arguments, typed=()):
    """All that it printed. Each of `typed` is a line, there for it to read when it asks."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"COLUMNS": "250", "TERM": "dumb"}
    process = subprocess.Popen(
        [HOTSTOVE, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    os.close(theirs)
    # The end of input follows, so that a question too many fails the test and does not hang it.
    os.write(ours, "".join(f"{line}\n" for line in typed).encode() + b"\x04")
    printed = b""
    try:
        while chunk := os.read(ours, 65536):
            printed += chunk
    except OSError:  # How Linux says that the other side has closed.
        pass
    os.close(ours)
    assert process.wait(60) == 0, printed.decode()
    return printed.decode().replace("\r\n", "\n")
