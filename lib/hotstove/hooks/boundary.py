"""The one error boundary of every hook: exit 0 in bounded time, with one JSON object or nothing."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` adds only enums, and their import time.
import os
import sys
import time

from hotstove.base import paths, quickjson
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.limits import MB, PAYLOAD_BYTES
from hotstove.base.project import find_project
from hotstove.clients import adapter
from hotstove.store import HOOK_PATIENCE, check_root, open_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from hotstove.model.moment import Answer, Moment
    from hotstove.store import Store

    Handler = Callable[[Store, Moment, float], Answer | None]

RUNS = "runs"
# A hook is ended when it has used its processor time, or when this long has passed. The second
# limit is looser so that a hook which a busy machine keeps waiting still gets its work done.
_WALL_SECONDS = 3.5
_CPU_SECONDS = {"stop": 0.45}
_INPUT_SECONDS = 1.0  # A busy client may start several hooks before it writes to the first.


def run(hook: str) -> NoReturn:
    """Answer the event on stdin with `handle` from the module of this package named `hook`."""
    directory = ""

    def give_up(error: BaseException) -> NoReturn:
        try:
            from hotstove.base import faults

            check_root(find_project(directory or os.getcwd()))
            faults.log(hook, error)
        finally:
            os._exit(0)

    def overdue(*_: object) -> NoReturn:
        give_up(HotstoveError("It ran out of time.", "If that recurs, run `hotstove doctor --repair`."))

    try:
        if not paths.switched_off():
            _signal.signal(_signal.SIGALRM, overdue)
            _signal.signal(_signal.SIGPROF, overdue)
            left = _CPU_SECONDS.get(hook, _WALL_SECONDS) - time.process_time()
            _signal.setitimer(_signal.ITIMER_PROF, max(left, 0.01))
            client = sys.argv[1] if len(sys.argv) > 1 else "claude"
            payloads = adapter(client, "payloads")
            moment = payloads.moment(_payload())
            moment.client = client
            _signal.setitimer(_signal.ITIMER_REAL, _WALL_SECONDS)
            directory = project_directory(client) or moment.cwd or os.getcwd()
            store = open_store(directory, HOOK_PATIENCE)
            now = time.time()
            Folder(paths.state_root(), RUNS).touch(hook, now)
            handle: Handler = __import__(f"hotstove.hooks.{hook}", fromlist=["handle"]).handle
            answer = handle(store, moment, now)
            if reply := answer and payloads.reply(moment, answer):
                _signal.setitimer(_signal.ITIMER_PROF, 0)
                sys.stdout.buffer.write(quickjson.dumps(reply).encode() + b"\n")
                sys.stdout.buffer.flush()
    except BaseException as error:  # noqa: BLE001
        give_up(error)
    os._exit(0)  # Tearing the interpreter down would only cost time.


def project_directory(client: str) -> str:
    """Where the session began. Unlike a payload's `cwd`, it does not follow the agent's `cd`."""
    return os.environ.get("CLAUDE_PROJECT_DIR", "") if client == "claude" else ""


def _payload() -> dict[str, object]:
    """Read up to the end of the object, not of the input: a client may leave stdin open."""
    received = bytearray()
    _signal.setitimer(_signal.ITIMER_REAL, _INPUT_SECONDS)
    while True:
        chunk = os.read(0, MB)
        received += chunk
        if len(received) > PAYLOAD_BYTES:
            raise HotstoveError(f"An event passed the limit of {PAYLOAD_BYTES // MB} MB.", "It was skipped.")
        if chunk and not received[-16:].rstrip().endswith(b"}"):
            continue
        try:
            payload = quickjson.loads(bytes(received))
        except ValueError:
            payload = None
        if isinstance(payload, dict):
            return payload
        if not chunk:
            raise HotstoveError("Its input was not a JSON object.", "Check that a supported client runs it.")
