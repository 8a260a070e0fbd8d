"""The owner's approval of a set of drafts."""

import os
from contextlib import suppress

from hotstove.base.errors import HotstoveError
from hotstove.clients import session_variables
from hotstove.core.events import Prompt
from hotstove.core.storage.store import Store
from hotstove.learning import transcripts

_APPROVED = "harvest-approved"
VALID_SECONDS = 24 * 3600
# Set in the shell that an agent runs its commands in, where a terminal may be the agent's own.
_AGENT_SHELL = (*session_variables(), "CODEX_THREAD_ID")


def phrase(digest: str) -> str:
    return f"approve {digest}"


def is_reply(text: str, digest: str) -> bool:
    return text.strip() == phrase(digest)


def in_agent_shell() -> bool:
    return any(os.environ.get(name) for name in _AGENT_SHELL)


def in_transcripts(store: Store, digest: str, now: float) -> bool:
    """Only a prompt counts that the client marks as typed by a person."""
    recent = reversed(transcripts.of_project(store.project, now - VALID_SECONDS))
    return any(
        isinstance(event, Prompt) and event.typed and is_reply(event.text, digest)
        for transcript in recent
        for event in transcript.events()
    )


def remember(store: Store, marks: list[str], now: float) -> None:
    """So that the rest of a partial run needs no second approval. In a sandbox it does."""
    with suppress(HotstoveError):
        store.trust.write(_APPROVED, "\n".join(marks).encode(), modified=now)


def is_remembered(store: Store, marks: list[str], now: float) -> bool:
    fresh = now - (store.trust.modified(_APPROVED) or 0) < VALID_SECONDS
    return fresh and set(marks) <= set(
        (store.trust.read(_APPROVED) or b"").decode("ascii", "replace").split()
    )
