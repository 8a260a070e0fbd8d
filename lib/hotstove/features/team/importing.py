"""Taking a team's lessons into lessons.md. Hooks never inject from the file itself."""

from msgspec import Struct
from msgspec.structs import replace

from hotstove import __version__
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.common import privacy
from hotstove.common.privacy import PrivacyCheck, privacy_check_for, with_withheld
from hotstove.core import guards, merge, repository
from hotstove.core.lesson import IMPORTED, MINED, Evidence, Lesson, advice_key
from hotstove.core.merge import LessonCopy
from hotstove.core.recall.index import load_index
from hotstove.core.storage.lesson_file import read_lesson_file
from hotstove.core.storage.store import Store
from hotstove.features.team import baseline, receipts, team_file
from hotstove.features.team.baseline import Seen
from hotstove.features.team.team_file import fingerprint
from hotstove.miner.machine_facts import stays_on_machine


class ImportChange(Struct):
    before: Lesson
    after: Lesson
    replaces_edit: bool  # It was changed here too.


class Preview(Struct):
    file: str
    added: list[Lesson] = []
    changed: list[ImportChange] = []
    removed: list[Lesson] = []
    unchanged: int = 0
    forgotten: list[str] = []  # In the file, and not revived.
    of_machine: list[str] = []  # About the machine that exported them, and so left out.

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.changed or self.removed)


def preview(store: Store, path: str, text: str) -> Preview:
    name = receipts.name_of(store, path)
    incoming, base = team_file.parse(text, path).lessons, baseline.read(store, name)
    local, check = local_lessons(store), privacy_check_for(store, "team")
    gone = repository.restorable(store)
    forgotten = {
        key for each in gone if not each.plugin for key in (privacy.shared_id(each), advice_key(each))
    }
    result = Preview(name, removed=_removed(store, name, {each.id for each in incoming}, local, base))
    wordings = {advice_key(each) for each in local.values()} - {advice_key(each) for each in result.removed}
    for theirs in incoming:
        ours, seen = local.get(theirs.id), base.get(theirs.id)
        if ours is None and stays_on_machine(theirs):
            result.of_machine.append(theirs.id)
        elif ours is None and not forgotten.isdisjoint((theirs.id, advice_key(theirs))):
            result.forgotten.append(theirs.id)
        elif ours is None and advice_key(theirs) not in wordings:
            result.added.append(_as_imported(theirs, name, store.profile))
            wordings.add(advice_key(theirs))
        elif ours and _is_outdated(ours, theirs, seen):
            edited = seen is not None and seen.ours != fingerprint(ours)
            result.changed.append(ImportChange(ours, _updated(check, ours, theirs), edited))
        else:
            result.unchanged += 1
    return result


def apply(store: Store, path: str, text: str, shown: Preview, now: float) -> None:
    """`text` is what was previewed; the file is not read again."""
    try:
        baseline.write(store, shown.file, baseline.read(store, shown.file))  # Fail before anything changes.
    except Unavailable as error:
        raise HotstoveError(
            error.cause, "An import needs your approval: run it outside any sandbox."
        ) from error
    with store.lock():
        if preview(store, path, text) != shown:
            raise HotstoveError("Your lessons changed meanwhile.", "Nothing was imported; try again.")
        base, current = baseline.read(store, shown.file), read_lesson_file(store)
        here, changed = merge.copies(store, current), [each.after for each in shown.changed]
        changes = [(here.get(each.id), LessonCopy(each, written=True)) for each in shown.added]
        changes += [(here[each.id], replace(here[each.id], lesson=each)) for each in changed]
        merge.apply(store, current, [*changes, *((here[each.id], None) for each in shown.removed)], now)
        local = local_lessons(store)
        written = {each.id for each in shown.added} | {each.after.id for each in shown.changed}
        # One that left the file and stays here is noted, so that `export` does not put it back.
        seen = {id: replace(old, theirs="") for id, old in base.items() if id in local}
        for theirs in team_file.parse(text, path).lessons:
            ours, old = local.get(theirs.id), base.get(theirs.id)
            # An edit that is not exported yet must still show as one.
            is_current = ours and (ours.id in written or not old or fingerprint(ours) == fingerprint(theirs))
            our_mark = fingerprint(ours) if ours and is_current else old.ours if old else ""
            seen[theirs.id] = Seen(fingerprint(theirs), our_mark, bool(old and old.exported))
        baseline.write(store, shown.file, seen)
        receipts.write(store, shown.file, text)
    load_index(store)  # The next Stop looks there for the failing forms of these lessons.


def local_lessons(store: Store) -> dict[str, Lesson]:
    """By the id that a team's file gives each. As they are stored, since cues learned here are no edit."""
    listed = repository.with_status(store, repository.as_stored_here(store, repository.lesson_files(store)))
    return {privacy.shared_id(lesson): lesson for lesson in listed if not lesson.plugin}


def _removed(
    store: Store, name: str, ids: set[str], local: dict[str, Lesson], base: dict[str, Seen]
) -> list[Lesson]:
    """A lesson that was written, edited or guarded here is the user's own, and stays."""
    staying = ids | baseline.elsewhere(store, name) | guards.read(store).keys()
    return [
        ours
        for id, seen in base.items()
        if id not in staying
        and (ours := local.get(id))
        and ours.source == IMPORTED
        and fingerprint(ours) == seen.ours
    ]


def _is_outdated(ours: Lesson, theirs: Lesson, seen: Seen | None) -> bool:
    if ours.source == MINED or fingerprint(ours) == fingerprint(theirs):
        return False
    return fingerprint(theirs) != seen.theirs if seen else ours.source == IMPORTED


def _as_imported(theirs: Lesson, name: str, profile: str) -> Lesson:
    return replace(
        team_file.shared(theirs),
        id=theirs.id,
        source=IMPORTED,
        evidence=[Evidence("text", name)],
        profile=profile,
        authored_version=__version__,
        last_validated_version=__version__,
    )


def _updated(check: PrivacyCheck, ours: Lesson, theirs: Lesson) -> Lesson:
    """The file has no source, score or version, so those stay."""
    new = replace(
        team_file.shared(theirs),
        source=ours.source,
        score=ours.score,
        last_validated_version=ours.last_validated_version,
    )
    if ours.source != IMPORTED:
        new = with_withheld(check, new, ours)
    return merge.merged(LessonCopy(ours, written=True), LessonCopy(new, written=True), is_newer=True).lesson
