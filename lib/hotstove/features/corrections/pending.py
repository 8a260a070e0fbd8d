"""The rules that are still to be applied, and what the user is still to be told.

Both outlive the hook that found them: Stop may run out of time, and nobody reads a message at session end.
"""

from collections.abc import Sequence

from msgspec import Struct

from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store

_NOTE = "pending-rules"
_MOST = 50


class PendingRules(Struct):
    keys: list[str] = []  # Of findings, oldest first.
    messages: list[str] = []


def read(store: Store) -> PendingRules:
    return (store.history.exists() and store.history.get(_NOTE, PendingRules)) or PendingRules()


def add(store: Store, keys: Sequence[str] = (), messages: Sequence[str] = ()) -> None:
    if keys or messages:
        with store.history.transaction():
            old = read(store)
            latest = [key for key in old.keys if key not in keys] + list(keys)
            store.history.put(_NOTE, PendingRules(latest[-_MOST:], [*old.messages, *messages][-_MOST:]))


def take_keys(store: Store) -> list[str]:
    """Call it in the transaction that applies them."""
    old = read(store)
    store.history.put(_NOTE, PendingRules([], old.messages))
    return old.keys


def take_message(store: Store, event: HookEvent, room: int) -> str:
    """As many whole lines as fit, if someone will read them. Each is given out once."""
    if event.agent or event.unattended or not store.config.learn.max_inject or not read(store).messages:
        return ""
    with store.history.transaction():
        old = read(store)
        count = len(old.messages)
        while len("\n".join(old.messages[:count])) > room and count:
            count -= 1
        store.history.put(_NOTE, PendingRules(old.keys, old.messages[count:]))
    return "\n".join(old.messages[:count])
