"""Following pull requests, whose lessons stay until they have merged."""

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.store import Store
from hotstove.features.harvest import attempts, github

_STEPS = {"MERGED": attempts.MERGED, "CLOSED": attempts.CLOSED}


def follow(store: Store, now: float) -> tuple[bool, list[str]]:
    """Record each one that GitHub shows as merged or closed. Returns whether any is, and what failed."""
    ended, problems = False, []
    for attempt in attempts.read(store):
        if not attempt.awaits_merge:
            continue
        try:
            state = github.pull_request_state(attempt.url)
        except HotstoveError as error:
            problems.append(f"It is not known whether {attempt.url} has merged. {error}")
            continue
        if state in _STEPS:
            attempts.record(store, attempt, _STEPS[state], now)
            ended = True
    return ended, problems


def awaited(store: Store) -> list[str]:
    """As the journal last had it."""
    return [
        f"The lessons of {attempt.url} stay until it has merged. `hotstove harvest` asks GitHub."
        for attempt in attempts.read(store)
        if attempt.awaits_merge
    ]
