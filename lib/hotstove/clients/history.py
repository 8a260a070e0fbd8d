"""Reading a client's past sessions, however it stores them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from hotstove import clients
from hotstove.base.limits import MB
from hotstove.core.events import AnyEvent

BATCH_BYTES = 4 * MB


class SessionFile(Struct):
    size: int  # In bytes, roughly. It paces batches and the progress bar.
    modified: float


class HistoryPage(Struct):
    events: list[AnyEvent]
    cursor: str  # Where to go on after these events.
    skipped: int  # Records that were too long or unreadable.
    size: int


class ClientHistory(ABC):
    """Only the client knows what an address and a cursor mean.

    An address names one conversation, and begins with a path: a file, or a database and a session in it.
    A cursor is stored as it is, so it holds positions and no content. An event may be returned again, as
    when a record is rewritten: one with the same id and time counts once.
    """

    @abstractmethod
    def addresses(self) -> list[str]:
        """Of every conversation on this machine."""

    @abstractmethod
    def in_folder(self, folder: str) -> list[str]:
        """Of this client's conversations in a folder that someone copied."""

    @abstractmethod
    def recognises(self, address: str) -> bool: ...

    @abstractmethod
    def stat(self, address: str) -> SessionFile | None:
        """None if it is gone, or cannot be read."""

    @abstractmethod
    def read(self, address: str, cursor: str = "", size: int = BATCH_BYTES) -> Iterator[HistoryPage]:
        """What lies past the cursor, in pages of about `size` bytes. An empty cursor is the start."""

    def subagents(self, address: str) -> list[str]:
        return []

    def size_read(self, cursor: str) -> int:
        """How much of the size lies before a cursor, if that is known."""
        return 0

    def last_events(self, address: str, size: int) -> list[AnyEvent]:
        """At least those of the last `size` bytes."""
        return list(self.events(address))

    def events(self, address: str, size: int = BATCH_BYTES) -> Iterator[AnyEvent]:
        for page in self.read(address, "", size):
            yield from page.events


def history_of(client: str) -> ClientHistory:
    found: ClientHistory = clients.part(client, "transcript").HISTORY
    return found


@cache
def histories() -> dict[str, ClientHistory]:
    """By client. The default one comes last, since it takes any file that no other recognises."""
    names = sorted(clients.having("transcript"), key=lambda name: name == clients.DEFAULT)
    return {name: history_of(name) for name in names}


def events(address: str, size: int = BATCH_BYTES) -> Iterator[AnyEvent]:
    """A whole conversation of any client."""
    return next(each for each in histories().values() if each.recognises(address)).events(address, size)
