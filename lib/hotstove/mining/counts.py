"""How often each lesson was said, and what came of it."""

from msgspec import Struct

from hotstove.store import Store


class Counts(Struct):
    delivered: int = 0
    held: int = 0  # The working form was then used.
    ignored: int = 0  # The mistake was made anyway.
    occurrences: int = 0  # Of its mistake, told or not.
    sessions: int = 0  # That made its mistake.


def counts(store: Store) -> dict[str, Counts]:
    """This machine's, for every lesson that was ever said or mined."""
    outcomes = "count(*), sum(outcome = 'held'), sum(outcome = 'ignored')"
    said = f"SELECT lesson, {outcomes} FROM deliveries GROUP BY lesson"
    made = "SELECT lesson, count(*), count(DISTINCT session) FROM slips JOIN causes USING (cause) GROUP BY 1"
    found = {lesson: Counts(*numbers) for lesson, *numbers in store.history.rows(said)}
    for lesson, occurrences, sessions in store.history.rows(made):
        entry = found.setdefault(lesson, Counts())
        entry.occurrences, entry.sessions = occurrences, sessions
    return found
