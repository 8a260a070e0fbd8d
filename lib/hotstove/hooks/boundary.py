"""The one error boundary of every hook: exit 0 in bounded time, with one JSON object or nothing."""

import json
import os
import signal
import sys
import time

from hotstove import clients
from hotstove.base import paths
from hotstove.base.budget import Budget
from hotstove.base.discovery import load
from hotstove.base.errors import HotstoveError, OutOfTime, Unavailable
from hotstove.base.folder import Folder
from hotstove.base.json_lines import dump_line
from hotstove.base.limits import MB, PAYLOAD_BYTES
from hotstove.base.project import find_project
from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.files import HOOK_TIMEOUT, StoreFiles
from hotstove.core.storage.opening import check_root, open_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

RUNS = "runs"
_STOP_SECONDS = 0.5  # Unless HOTSTOVE_STOP_SECONDS gives another number.
_WORKING_SHARE = 0.9  # The rest is for undoing a transaction, and for leaving.
_USUAL_SECONDS = 2.5  # The budget of the other hooks.
# A hook that overruns its budget is ended after this long. The client waits for 5, and on Windows for 10.
_LAST_SECONDS = 7.0 if paths.WINDOWS else 3.5
_INPUT_SECONDS = 1.0  # A busy client may start several hooks before it writes to the first.


def run(hook: str) -> None:
    """Answer the event on stdin with `handle` from the module of this package named `hook`."""
    # msgspec works without it, and with it imports inspect, ast and dis.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]
    directory, event = "", HookEvent()
    files: StoreFiles | None = None

    def give_up(error: BaseException, may_recur: bool = True) -> None:
        try:
            from hotstove.base import faults
            from hotstove.hooks import notices

            check_root(find_project(directory or os.getcwd()))
            faults.log(hook, error)
            if may_recur and not isinstance(error, OutOfTime):
                _answer(
                    event, HookReply(message=notices.stopped(error, event, files.folder if files else None))
                )
        finally:
            os._exit(0)

    def overdue(*_: object) -> None:
        give_up(
            HotstoveError("It ran out of time.", "If that recurs, run `hotstove doctor --repair`."), False
        )

    try:
        if not paths.switched_off():
            budget = Budget(_stop_seconds() * _WORKING_SHARE if hook == "stop" else _USUAL_SECONDS)
            last_seconds = max(_LAST_SECONDS, budget.seconds + 1)
            _on_deadline(last_seconds, overdue)
            client = sys.argv[1] if len(sys.argv) > 1 else clients.DEFAULT
            payloads = clients.part(client, "payloads")
            if clients.is_foreign(client, payload := _payload()):
                os._exit(0)
            event = payloads.hook_event(payload)
            event.client = client
            _set_timer(last_seconds)
            directory = clients.project_directory(client) or event.cwd or os.getcwd()
            # A client runs equal entries once, but a file that is shared with Windows has another form.
            if os.environ.get("HOTSTOVE_SHARED") and clients.has_personal_entry(client, hook, directory):
                os._exit(0)
            files = open_files(directory, HOOK_TIMEOUT, budget)
            now = time.time()
            _note_run(hook, now)
            _answer(event, load(f"hotstove.hooks.{hook}").handle(files, event, now))
    except BaseException as error:  # noqa: BLE001
        give_up(error)
    os._exit(0)  # Tearing the interpreter down would only cost time.


def _answer(event: HookEvent, answer: HookReply | None) -> None:
    if reply := answer and event.client and clients.part(event.client, "payloads").reply(event, answer):
        sys.stdout.buffer.write(dump_line(reply))
        sys.stdout.buffer.flush()


def _note_run(hook: str, now: float) -> None:
    try:
        Folder(paths.state_root(), RUNS).touch(hook, now)
    except Unavailable:
        return  # Lessons can be shown from a folder that takes no writes.


def _stop_seconds() -> float:
    try:
        seconds = float(os.environ.get("HOTSTOVE_STOP_SECONDS") or _STOP_SECONDS)
    except ValueError:
        return _STOP_SECONDS
    return seconds if 0 < seconds <= 600 else _STOP_SECONDS


def _on_deadline(seconds: float, overdue: "Callable[..., None]") -> None:
    if sys.platform == "win32":
        from hotstove.base import windows

        windows.after(seconds, overdue)
    else:
        signal.signal(signal.SIGALRM, overdue)


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _payload() -> dict[str, object]:
    """Read up to the end of the object, not of the input: a client may leave stdin open."""
    received, begun = bytearray(), os.fsencode(os.environ.get("HOTSTOVE_INPUT", ""))  # What hook.sh has read.
    _set_timer(_INPUT_SECONDS)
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
