"""What became of a call."""

from functools import lru_cache

from hotstove.core.events import Call
from hotstove.miner.shell.failure import Failure, assess

# Mining asks about each call again, straight after the detector.
_assess = lru_cache(maxsize=2048)(assess)


def ran(call: Call) -> bool:
    """A call that was rejected, denied or interrupted says nothing about its command."""
    return call.status in ("ok", "failed", "timeout", "background")


def failure_of(call: Call) -> Failure | None:
    return _assess(
        call.command, call.output, call.status == "failed", call.exit_code, call.status == "timeout"
    )
