"""The one error boundary of every hook: exit 0 in bounded time, with one JSON object or nothing."""

import gc
import json
import os
import signal
import sys
import time

from hotstove import clients
from hotstove.base import paths
from hotstove.base.discovery import load
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.json_lines import dump_line
from hotstove.base.limits import MB, PAYLOAD_BYTES
from hotstove.base.project import find_project
from hotstove.core.storage.files import HOOK_TIMEOUT
from hotstove.core.storage.opening import check_root, open_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

RUNS = "runs"
# A hook is ended when it has used its processor time, or when this long has passed. The second
# limit is looser so that a hook which a busy machine keeps waiting still gets its work done.
_WALL_SECONDS = 3.5
_WINDOWS_SECONDS = 7.0  # A virus scanner may read each file that is opened. The client waits for 10.
_CPU_SECONDS = {"stop": 0.45}
_MIGRATION_CPU_SECONDS = {"stop": 0.35}
_USUAL_MIGRATION_SECONDS = 1.5
_INPUT_SECONDS = 1.0  # A busy client may start several hooks before it writes to the first.


def run(hook: str) -> None:
    """Answer the event on stdin with `handle` from the module of this package named `hook`."""
    gc.disable()  # The process is over before it could matter.
    # msgspec works without it, and with it imports inspect, ast and dis.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]
    directory = ""

    def give_up(error: BaseException) -> None:
        try:
            from hotstove.base import faults

            check_root(find_project(directory or os.getcwd()))
            faults.log(hook, error)
        finally:
            os._exit(0)

    def overdue(*_: object) -> None:
        give_up(HotstoveError("It ran out of time.", "If that recurs, run `hotstove doctor --repair`."))

    try:
        if not paths.switched_off():
            _start_clocks(_CPU_SECONDS.get(hook, _WALL_SECONDS), overdue)
            client = sys.argv[1] if len(sys.argv) > 1 else clients.DEFAULT
            payloads = clients.part(client, "payloads")
            if clients.is_foreign(client, payload := _payload()):
                os._exit(0)
            event = payloads.hook_event(payload)
            event.client = client
            _set_timer("ITIMER_REAL", _WALL_SECONDS)
            directory = clients.project_directory(client) or event.cwd or os.getcwd()
            # A client runs equal entries once, but a file that is shared with Windows has another form.
            if os.environ.get("HOTSTOVE_SHARED") and clients.has_personal_entry(client, hook, directory):
                os._exit(0)
            files = open_files(
                directory, HOOK_TIMEOUT, _MIGRATION_CPU_SECONDS.get(hook, _USUAL_MIGRATION_SECONDS)
            )
            now = time.time()
            Folder(paths.state_root(), RUNS).touch(hook, now)
            answer = load(f"hotstove.hooks.{hook}").handle(files, event, now)
            if reply := answer and payloads.reply(event, answer):
                _set_timer("ITIMER_PROF", 0)
                sys.stdout.buffer.write(dump_line(reply))
                sys.stdout.buffer.flush()
    except BaseException as error:  # noqa: BLE001
        give_up(error)
    os._exit(0)  # Tearing the interpreter down would only cost time.


def _start_clocks(cpu_seconds: float, overdue: "Callable[..., None]") -> None:
    if sys.platform == "win32":
        from hotstove.base import windows

        # No limit on processor time: starting Python can use up most of Stop's there.
        windows.after(_WINDOWS_SECONDS, overdue)
    else:
        signal.signal(signal.SIGALRM, overdue)
        signal.signal(signal.SIGPROF, overdue)
        _set_timer("ITIMER_PROF", max(cpu_seconds - time.process_time(), 0.01))


def _set_timer(name: str, seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(getattr(signal, name), seconds)


def _payload() -> dict[str, object]:
    """Read up to the end of the object, not of the input: a client may leave stdin open."""
    received, begun = bytearray(), os.fsencode(os.environ.get("HOTSTOVE_INPUT", ""))  # What hook.sh has read.
    _set_timer("ITIMER_REAL", _INPUT_SECONDS)
    while True:
        chunk, begun = begun or os.read(0, MB), b""
        received += chunk
        if len(received) > PAYLOAD_BYTES:
            raise HotstoveError(f"An event passed the limit of {PAYLOAD_BYTES // MB} MB.", "It was skipped.")
        if chunk and not received[-16:].rstrip().endswith(b"}"):
            continue
        try:
            text = received.decode("utf-8", "replace").lstrip("\ufeff \t\r\n")
            payload = json.JSONDecoder().raw_decode(text)[0]
        except (ValueError, RecursionError):
            payload = None
        if isinstance(payload, dict):
            return payload
        if not chunk:
            raise HotstoveError("Its input was not a JSON object.", "Check that a supported client runs it.")
