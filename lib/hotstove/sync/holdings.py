"""This machine's lessons, by the keys that the server knows them by."""

from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hotstove.mining.counts import counts
from hotstove.model.lesson import Lesson
from hotstove.sharing.teamfile import IMPORTED, shared_id
from hotstove.store import Store, lessons, mined
from hotstove.store.book import Book
from hotstove.sync.records import advice
from hotstove.sync.replica import Agreed

FORGOTTEN = "forgotten"


class Holding(Struct):
    lesson: Lesson
    written: bool
    forgotten: bool = False
    mined_here: bool = False
    retired: bool = False
    counts: tuple[int, int, int] = (0, 0, 0)  # Delivered, held and ignored.

    @property
    def mark(self) -> str:
        """Changes when the advice does, and not as evidence gathers."""
        if self.forgotten:
            return FORGOTTEN
        content = replace(advice(self.lesson, ""), authored_version="", last_validated_version="")
        return sha256(msgspec.json.encode([content, self.written])).hexdigest()[:16]


def holdings(store: Store, book: Book, agreed: dict[str, Agreed]) -> tuple[dict[str, Holding], set[str]]:
    """And the keys to leave alone: an entry with a typo, and a lesson whose master copy is a team's file."""
    found = {lesson.id: Holding(lesson, written=False) for lesson in mined.kept(store)}
    for id, decision in lessons.forgotten(store).items():
        lesson = lessons.as_forgotten(decision)
        if not lesson.plugin:
            found[id] = Holding(lesson, bool(decision.detail.get("written")), forgotten=True)
    found |= {lesson.id: Holding(lesson, written=True) for lesson in book.lessons}

    origins = {id for (id,) in store.history.rows("SELECT lesson FROM origins")}
    standings, effects = mined.standings(store), counts(store)
    for id, holding in found.items():
        holding.mined_here = not holding.written and id in origins
        holding.retired = not holding.written and standings.get(id) == "retired"
        if effect := effects.get(id):
            holding.counts = (effect.delivered, effect.held, effect.ignored)

    keys = {each.id: key for key, each in agreed.items()}
    by_key = {keys.get(id) or shared_id(holding.lesson): holding for id, holding in found.items()}
    apart = {key for key, holding in by_key.items() if holding.lesson.source == IMPORTED}
    apart |= {keys.get(item.id, item.id) for item in book.entries if item.problem}
    # A key that is some other lesson's id here would overwrite it.
    return by_key, apart | (found.keys() - by_key.keys())
