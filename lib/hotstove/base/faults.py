"""The record of what went wrong in hooks, so that failing open is not failing unseen."""

import os
import time

from hotstove import __version__
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder
from hotstove.base.json_lines import JsonObject, dump_line, load_lines
from hotstove.base.limits import KB
from hotstove.base.paths import state_root
from hotstove.base.text import start_of

LOG = "faults.jsonl"
_OLDER_LOG = "faults.1.jsonl"
LOGS = (LOG, _OLDER_LOG)
_LOG_BYTES = 128 * KB
_BUG_REMEDY = f"This is a bug in hotstove: please report it with its entry from {LOG}."


def log(where: str, error: BaseException) -> None:
    """`where` is a hook's name, or the module of a part that failed on its own."""
    from hotstove.base.redact import scrub_all  # Slow, and most hooks have no fault.

    known = isinstance(error, HotstoveError)
    cause = str(error).removesuffix(_remedy(error)).strip() if known else repr(error)
    fault = {
        "time": time.time(),
        "where": where,
        "version": __version__,
        "cause": start_of(cause, 400),
        "remedy": _remedy(error),
        "trace": [] if known else _frames(error),
    }
    folder = Folder(state_root())
    try:
        folder.append(LOG, dump_line(scrub_all(fault)))
        if os.lstat(folder.file(LOG)).st_size > _LOG_BYTES:
            folder.rename(LOG, _OLDER_LOG)
    except (Unavailable, OSError):
        pass  # Nowhere is left to say it. `doctor` tries the store for itself.


def read() -> list[JsonObject]:
    """Oldest first."""
    folder = Folder(state_root())
    return load_lines(folder.read(_OLDER_LOG)) + load_lines(folder.read(LOG))


class Isolated:
    """A part that may fail without stopping the rest. A store that fails stops everything."""

    def __init__(self, where: str) -> None:
        self._where = where

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, Exception) or isinstance(error, Unavailable):
            return False
        log(self._where, error)
        return True


def _remedy(error: BaseException) -> str:
    return error.remedy if isinstance(error, HotstoveError) else _BUG_REMEDY


def _frames(error: BaseException) -> list[str]:
    frames, trace = [], error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        frames.append(f"{'/'.join(code.co_filename.split(os.sep)[-2:])}:{trace.tb_lineno} {code.co_name}")
        trace = trace.tb_next
    return frames[-8:]
