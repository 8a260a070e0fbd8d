"""Finding an id from the start of it."""

from hotstove.base.errors import HotstoveError
from hotstove.base.text import fold


def ids_beginning(start: str, ids: list[str]) -> list[str]:
    if start in ids:
        return [start]
    typed = fold(start.strip())
    begun = [id for id in ids if typed and fold(id).startswith(typed)]
    return [id for id in begun if fold(id) == typed] or begun


def complete_id(start: str, ids: list[str], remedy: str) -> str:
    matches = ids_beginning(start, ids)
    if len(matches) > 1:
        raise HotstoveError(f"{start!r} begins {len(matches)} ids.", f"Give one of {', '.join(matches[:5])}.")
    if not matches:
        raise HotstoveError(f"There is no such lesson: {start!r}.", remedy)
    return matches[0]
