"""What ranking knows of a session."""

from msgspec import Struct

SESSIONS = 60  # The latest, on which ranking is reckoned.


class SessionCues(Struct):
    id: str
    calls: int
    conversations: int
    cues: dict[str, float]  # When each first came up.
