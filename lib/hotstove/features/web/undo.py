"""How to take back the latest changes. The page holds only a key, so it cannot say what is put back."""

import secrets
import threading
from collections.abc import Callable
from typing import NamedTuple

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.store import Store

UndoStep = Callable[[Store, float], None]
_KEPT = 100  # Each open tab has one.


class Done(NamedTuple):
    message: str
    undo: UndoStep | None = None


class UndoSteps:
    def __init__(self) -> None:
        self._steps: dict[tuple[str, str], UndoStep] = {}
        self._lock = threading.Lock()

    def keep(self, store: Store, step: UndoStep) -> str:
        with self._lock:
            self._steps[store.project.key, key := secrets.token_hex(8)] = step
            if len(self._steps) > _KEPT:
                del self._steps[next(iter(self._steps))]
        return key

    def run(self, store: Store, key: str, now: float) -> None:
        """One that fails can be tried again."""
        with self._lock:
            if not (step := self._steps.get((store.project.key, key))):
                raise HotstoveError(
                    "That was undone already, or the server has restarted since.",
                    "Forgotten lessons can still be restored under Lessons.",
                )
            step(store, now)
            del self._steps[store.project.key, key]
