"""This machine's lessons, by the keys that the server knows them by."""

from hashlib import sha256

import msgspec
from msgspec.structs import replace

from hotstove.common.privacy import shared_id
from hotstove.core import merge, repository
from hotstove.core.lesson import IMPORTED, REMEMBERED, as_stored
from hotstove.core.merge import LessonCopy
from hotstove.core.storage.lesson_file import LessonFile
from hotstove.core.storage.store import Store
from hotstove.features.sync.records import advice
from hotstove.features.sync.replica import Agreed
from hotstove.miner.effect import counts
from hotstove.miner.examples import mined_here
from hotstove.miner.machine_facts import stays_on_machine

FORGOTTEN = "forgotten"


class LocalLesson(LessonCopy):
    mined_here: bool = False
    inactive: bool = False
    counts: tuple[int, int, int] = (0, 0, 0)  # Delivered, held and ignored.

    @property
    def mark(self) -> str:
        """Changes when the advice does, and not as evidence gathers."""
        if self.forgotten:
            return FORGOTTEN
        content = replace(advice(self.lesson, ""), authored_version="", last_validated_version="")
        return sha256(msgspec.json.encode([as_stored(content), self.written])).hexdigest()[:16]


def local_lessons(
    store: Store, file: LessonFile, agreed: dict[str, Agreed]
) -> tuple[dict[str, LocalLesson], set[str]]:
    """And the keys to leave alone: an entry with a typo, a team file's lesson, a fact, and the machine's."""
    copies = merge.copies(store, file)
    found = {
        id: LocalLesson(each.lesson, each.written, each.forgotten, each.entry) for id, each in copies.items()
    }
    own, effects = mined_here(store), counts(store)
    for lesson in repository.with_status(store, [each.lesson for each in found.values()]):
        local = found[lesson.id]
        local.mined_here, local.inactive = not local.written and lesson.id in own, lesson.status != "active"
        if effect := effects.get(lesson.id):
            local.counts = (effect.delivered, effect.held, effect.ignored)
    keys = {each.id: key for key, each in agreed.items()}
    by_key = {keys.get(id) or shared_id(local.lesson): local for id, local in found.items()}
    apart = {key for key, local in by_key.items() if local.lesson.source in (IMPORTED, REMEMBERED)}
    private = {each.id for each in repository.all_lessons(store, inactive=True) if stays_on_machine(each)}
    apart |= {key for key, it in by_key.items() if it.lesson.id in private or stays_on_machine(it.lesson)}
    apart |= {keys.get(item.id, item.id) for item in file.entries if item.problem}
    # A key that is some other lesson's id here would overwrite it.
    return by_key, apart | (found.keys() - by_key.keys())
