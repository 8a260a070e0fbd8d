"""Taking a team's lessons into lessons.md. Hooks never inject from the file itself."""

from msgspec import Struct
from msgspec.structs import replace

from hotstove import __version__
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.model.lesson import MINED, Evidence, Lesson, wording
from hotstove.sharing import baseline, receipts, teamfile
from hotstove.sharing.baseline import Seen
from hotstove.sharing.screen import Screen, screen_for, with_withheld
from hotstove.sharing.teamfile import IMPORTED, mark
from hotstove.store import Store, guards, lessons
from hotstove.store.book import read_book, write_book


class Change(Struct):
    before: Lesson
    after: Lesson
    replaces_edit: bool  # It was changed here too.


class Preview(Struct):
    file: str
    added: list[Lesson] = []
    changed: list[Change] = []
    removed: list[Lesson] = []
    unchanged: int = 0
    forgotten: list[str] = []  # In the file, and not revived.

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.changed or self.removed)


def preview(store: Store, path: str, text: str) -> Preview:
    name = receipts.name_of(store, path)
    incoming, base = teamfile.parse(text, path).lessons, baseline.read(store, name)
    local, screen = _local(store), screen_for(store, "team")
    gone = lessons.restorable(store)
    forgotten = {
        key for each in gone if not each.plugin for key in (teamfile.shared_id(each), wording(each.lesson))
    }
    result = Preview(name, removed=_removed(store, name, {each.id for each in incoming}, local, base))
    wordings = {wording(each.lesson) for each in local.values()} - {
        wording(each.lesson) for each in result.removed
    }
    for theirs in incoming:
        ours, seen = local.get(theirs.id), base.get(theirs.id)
        if ours is None and not forgotten.isdisjoint((theirs.id, wording(theirs.lesson))):
            result.forgotten.append(theirs.id)
        elif ours is None and wording(theirs.lesson) not in wordings:
            result.added.append(_as_imported(theirs, name, store.profile))
            wordings.add(wording(theirs.lesson))
        elif ours and _is_outdated(ours, theirs, seen):
            edited = seen is not None and seen.ours != mark(ours)
            result.changed.append(Change(ours, _updated(screen, ours, theirs), edited))
        else:
            result.unchanged += 1
    return result


def apply(store: Store, path: str, text: str, shown: Preview) -> None:
    """`text` is what was previewed; the file is not read again."""
    try:
        baseline.write(store, shown.file, baseline.read(store, shown.file))  # Fail before anything changes.
    except Unavailable as error:
        raise HotstoveError(
            error.cause, "An import is a person's say: run it outside any sandbox."
        ) from error
    with store.lock():
        if preview(store, path, text) != shown:
            raise HotstoveError("Your lessons changed meanwhile.", "Nothing was imported; try again.")
        base, book = baseline.read(store, shown.file), read_book(store)
        for lesson in shown.removed:
            book.remove(lesson.id)
        book.put(*shown.added, *(change.after for change in shown.changed))
        if not shown.is_empty:
            write_book(store, book)
        local = _local(store)
        written = {each.id for each in shown.added} | {each.after.id for each in shown.changed}
        # One that left the file and stays here is noted, so that `export` does not put it back.
        seen = {id: replace(old, theirs="") for id, old in base.items() if id in local}
        for theirs in teamfile.parse(text, path).lessons:
            ours, old = local.get(theirs.id), base.get(theirs.id)
            # An edit that is not exported yet must still show as one.
            is_current = ours and (ours.id in written or not old or mark(ours) == mark(theirs))
            our_mark = mark(ours) if ours and is_current else old.ours if old else ""
            seen[theirs.id] = Seen(mark(theirs), our_mark, bool(old and old.exported))
        baseline.write(store, shown.file, seen)
        receipts.write(store, shown.file, text)


def _local(store: Store) -> dict[str, Lesson]:
    listed = lessons.all_lessons(store, retired=True)
    return {teamfile.shared_id(lesson): lesson for lesson in listed if not lesson.plugin}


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
        and mark(ours) == seen.ours
    ]


def _is_outdated(ours: Lesson, theirs: Lesson, seen: Seen | None) -> bool:
    if ours.source == MINED or mark(ours) == mark(theirs):
        return False
    return mark(theirs) != seen.theirs if seen else ours.source == IMPORTED


def _as_imported(theirs: Lesson, name: str, profile: str) -> Lesson:
    return replace(
        teamfile.shared(theirs),
        id=theirs.id,
        source=IMPORTED,
        evidence=[Evidence("text", name)],
        profile=profile,
        authored_version=__version__,
        last_validated_version=__version__,
    )


def _updated(screen: Screen, ours: Lesson, theirs: Lesson) -> Lesson:
    new = teamfile.shared(theirs)
    if ours.source != IMPORTED:
        new = with_withheld(screen, new, ours)
    fields = ("lesson", "failure", "trigger", "confidence", "tags", "role", "upstream")
    return replace(ours, **{name: getattr(new, name) for name in fields})
