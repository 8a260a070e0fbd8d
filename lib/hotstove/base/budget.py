"""The time that a hook has, on the clock: waiting counts."""

import os
import signal
import sys
import time
from types import FrameType

from hotstove.base.errors import OutOfTime

# Starting Python took at least its processor time.
_STARTED = time.monotonic() - time.process_time()
_ASK_AGAIN_SECONDS = 0.005
_SLOWEST_START_SECONDS = 1.0


def _process_start() -> float:
    """Linux also tells how long a busy machine kept the process waiting while it started."""
    if sys.platform == "linux":
        try:
            with open("/proc/self/stat", "rb") as file:
                ticks = int(file.read().rpartition(b")")[2].split()[19])
        except OSError:
            return _STARTED
        age = time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
        # A container may have its own clock.
        if 0 < _STARTED - (started := time.monotonic() - age) < _SLOWEST_START_SECONDS:
            return started
    return _STARTED


def _is_loading_extension(frame: FrameType | None) -> bool:
    """A C module may lose an exception from an import of its own, and crash later. msgspec does."""
    while frame and not frame.f_code.co_qualname.startswith("ExtensionFileLoader."):
        frame = frame.f_back
    return frame is not None


class Interrupted(BaseException):
    """Like KeyboardInterrupt, it passes every `except Exception`, and undoes an open transaction."""


class Budget:
    """Long work asks whether it `is_spent`. Inside `with budget:` it is also interrupted, but not on Windows.

    It counts from the start of the process, unless `from_now`.
    """

    def __init__(self, seconds: float, from_now: bool = False) -> None:
        self.seconds = seconds
        self._began = time.monotonic() if from_now else None
        self.is_committing = False  # An interruption waits for that, and for what must follow a commit.

    @property
    def began(self) -> float:
        self._began = self._began or _process_start()  # Most hooks never ask.
        return self._began

    def left(self) -> float:
        return max(self.began + self.seconds - time.monotonic(), 0.0)

    def is_spent(self, share: float = 1.0) -> bool:
        return time.monotonic() >= self.began + self.seconds * share

    def check(self, doing: str) -> None:
        if self.is_spent():
            raise OutOfTime(f"a hook ran out of time {doing}.", "A later hook goes on with it.")

    def __enter__(self) -> None:
        if sys.platform != "win32":
            outer = signal.setitimer(signal.ITIMER_REAL, 0)[0]
            self._outer_end = outer and time.monotonic() + outer
            self._outer_handler = signal.signal(signal.SIGALRM, self._interrupt)
            signal.setitimer(signal.ITIMER_REAL, max(self.left(), _ASK_AGAIN_SECONDS))

    def __exit__(self, *_: object) -> None:
        self._restore()

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        if sys.platform != "win32" and (self.is_committing or _is_loading_extension(frame)):
            signal.setitimer(signal.ITIMER_REAL, _ASK_AGAIN_SECONDS)
        else:
            self._restore()
            raise Interrupted

    def _restore(self) -> None:
        """The hook's last deadline uses the same timer."""
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._outer_handler)
            if self._outer_end:
                signal.setitimer(signal.ITIMER_REAL, max(self._outer_end - time.monotonic(), 0.1))
