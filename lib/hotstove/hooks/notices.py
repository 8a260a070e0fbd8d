"""Telling the user of a lasting problem once. A file records what was said, until the problem is gone."""

from contextlib import suppress

from hotstove.base import paths
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.text import clip, one_line
from hotstove.core.hook_event import SESSION_START, HookEvent

_STOPPED = "stopped"  # hook.sh makes the same file when Python does not start.


def once(folder: Folder, name: str, notice: str, event: HookEvent, about: str = "") -> str:
    """The notice, unless it was given already `about` the same thing, or nobody would read it."""
    if event.name != SESSION_START or event.agent or event.unattended:
        return ""
    digest = fnv1a(notice + about).encode()
    with suppress(Unavailable):  # Better at each session's start than never.
        if folder.read(name) == digest:
            return ""
        folder.write(name, digest)
    return notice


def forget(folder: Folder, name: str) -> None:
    with suppress(Unavailable):
        folder.remove(name)


def stopped(error: BaseException, event: HookEvent, store_folder: Folder | None) -> str:
    """For a fault that ends session start, and will end the next one too."""
    if isinstance(error, ImportError):
        notice = (
            "hotstove has stopped working: its Python cannot load a package, as after an upgrade of Python."
            " Install it again. Your lessons are safe."
        )
        return once(Folder(paths.state_root()), _STOPPED, notice, event)
    if isinstance(error, HotstoveError) and store_folder:
        notice = f"hotstove has stopped working: {clip(one_line(str(error)), 400)}"
        return once(store_folder, _STOPPED, notice, event)
    return ""


def working(store_folder: Folder) -> None:
    forget(Folder(paths.state_root()), _STOPPED)
    forget(store_folder, _STOPPED)
