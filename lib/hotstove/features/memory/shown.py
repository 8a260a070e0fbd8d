"""Which observations a session was shown, and how many more its first prompt may get."""

from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.session_log import SessionLog

_TOPIC = "observations"


def note(files: StoreFiles, session: str, shown: list[str], lines_left: int = 0, room: int = 0) -> None:
    SessionLog(files, session, _TOPIC).append({"shown": shown, "lines": lines_left, "room": room})


def conclusions(files: StoreFiles, session: str) -> list[str]:
    return [text for row in SessionLog(files, session, _TOPIC).rows() for text in row["shown"]]


def left_over(files: StoreFiles, session: str) -> tuple[int, int]:
    """The lines and the characters that the opening did not use."""
    rows = SessionLog(files, session, _TOPIC).rows()
    return (rows[-1]["lines"], rows[-1]["room"]) if rows else (0, 0)
