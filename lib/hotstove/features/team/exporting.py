"""Writing the lessons that may be shared into the checkout, in one of three formats."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.limits import MB
from hotstove.base.text import clip
from hotstove.common import agents_md, echoes
from hotstove.common.privacy import PrivacyCheck, Withheld, check_lessons, privacy_check_for, shared_id
from hotstove.core import repository
from hotstove.core.lesson import CONFIDENCES, IMPORTED, MINED, Confidence, Lesson
from hotstove.core.storage.lesson_file import FileEntry, LessonFile, render_lesson_file
from hotstove.core.storage.store import Store
from hotstove.features.team import baseline, receipts, team_file
from hotstove.features.team.baseline import Seen
from hotstove.features.team.importing import local_lessons
from hotstove.features.team.team_file import fingerprint
from hotstove.miner.machine_facts import stays_on_machine

FORMATS = ("lessons", "echoes", "agents-md")


class Export(Struct):
    files: list[str] = []  # Those that changed.
    lessons: int = 0  # That passed the privacy check.
    added: list[str] = []
    changed: list[str] = []
    removed: list[str] = []
    left_out: list[str] = []  # Someone removed them from the file.
    withheld: list[Withheld] = []
    resolved_conflict: bool = False


class Selection(Struct):
    check: PrivacyCheck
    passed: list[Lesson]
    withheld: list[Withheld]
    named: bool
    of_machine: set[str]  # Ids that an earlier export may have put into the file.
    unsure: int  # How many are below the confidence that was asked for.


def select(store: Store, ids: list[str], least: Confidence = "tentative") -> Selection:
    """A plugin's lessons hold for the version that is installed here, so they stay here too."""
    listed = repository.all_lessons(store, inactive=True)
    named = [repository.find(store, id, plugin="") for id in ids]
    if private := next(filter(stays_on_machine, named), None):
        raise HotstoveError(
            f"{private.id} is about this machine, and may be false on a teammate's.",
            f"If it holds for them too, run `hotstove edit {private.id} --scope project`.",
        )
    # A cure stays on this machine, so a teammate still needs its lesson.
    active = named or [each for each in listed if each.status in ("active", "cured")]
    able = [each for each in active if not (each.plugin or stays_on_machine(each))]
    chosen = {each.id: each for each in able if each.confidence in CONFIDENCES[CONFIDENCES.index(least) :]}
    check = privacy_check_for(store, "team")
    passed, withheld = check_lessons(check, sorted(chosen.values(), key=shared_id))
    of_machine = {shared_id(each) for each in listed if stays_on_machine(each)}
    return Selection(
        check, passed, withheld, bool(ids), of_machine, len({each.id for each in able}) - len(chosen)
    )


def as_text(store: Store, selection: Selection, format: str, now: float) -> str:
    if format == "echoes":
        entries = [echoes.render(echo, now) for echo in _echoes(store, selection)]
        return "\n".join([echoes.HEADER + "\n", *entries])
    if format == "agents-md":
        return agents_md.with_block("", selection.passed, "")
    return render_lesson_file(
        LessonFile("", team_file.PREAMBLE, [_entry(each, []) for each in selection.passed])
    )


def export(
    store: Store, selection: Selection, format: str, output: str | None, now: float, dry_run: bool
) -> Export:
    result = Export(lessons=len(selection.passed), withheld=selection.withheld)
    if format == "echoes" and not output:
        result.files = list(echoes.append(store, _echoes(store, selection), now, dry_run))
        return result
    path = _target(store, output, agents_md.AGENTS_MD if format == "agents-md" else receipts.DEFAULT_FILE)
    before = read_document(path, receipts.FILE_BYTES) if os.path.exists(path) else ""
    name = receipts.name_of(store, path)
    seen = baseline.read(store, name) if before.strip() else {}
    if format == "lessons":
        current, result.resolved_conflict = team_file.parse_merging(before, path)
        after = _merged(store, selection, current, seen, result) if before or selection.passed else ""
    elif format == "agents-md":
        after = agents_md.with_block(before, selection.passed, path)
    elif before.strip():
        raise HotstoveError(f"{path} exists already.", "Leave out --output to add to the echo files.")
    else:
        after = as_text(store, selection, format, now)
    if len(after.encode()) > receipts.FILE_BYTES:
        raise HotstoveError(
            f"{name} would pass {receipts.FILE_BYTES // MB} MB.", "Name the lessons to export."
        )
    if after != before:
        result.files = [name]
        if not dry_run:
            _replace(Path(path), after)
    if format == "lessons" and after and not dry_run:
        with (
            suppress(Unavailable),
            store.lock(),
        ):  # A sandbox may write the file, but cannot record an approval.
            baseline.write(store, name, seen)
            if not before.strip() or receipts.read(store).get(name) == receipts.content_hash(before):
                receipts.write(store, name, after)
    return result


def _target(store: Store, output: str | None, default: str) -> str:
    given = output or os.path.join(store.project.root, default)
    if os.path.exists(given) and not os.path.isfile(given):  # It would be replaced, even /dev/null.
        raise HotstoveError(f"{given} is not a regular file.", "Name one with --output, or give - to print.")
    path = os.path.realpath(given)
    if not output and not Path(path).is_relative_to(store.project.root):
        cause = f"{default} lies behind a link that leaves the project."
        raise HotstoveError(cause, "Name a file with --output.")
    return path


def _merged(
    store: Store, selection: Selection, current: LessonFile, seen: dict[str, Seen], result: Export
) -> str:
    """Only what changed here since the last exchange is written; what teammates did stays. Updates `seen`."""
    entries = {item.id: item for item in current.entries}
    local = local_lessons(store)
    for lesson in selection.passed:
        id = shared_id(lesson)
        old, last, ours = entries.get(id), seen.get(id), fingerprint(local[id])
        is_news = ours != last.ours if last else not old or lesson.source not in (IMPORTED, MINED)
        if is_news or selection.named:
            if not old or not old.lesson or fingerprint(old.lesson) != fingerprint(lesson):
                (result.changed if old else result.added).append(id)
                entries[id] = _entry(lesson, old.notes if old else [])
            seen[id] = Seen(fingerprint(lesson), ours, lesson.source != IMPORTED)
        elif not old:
            result.left_out.append(id)
    if not selection.named:
        result.removed = sorted(
            _dropped(store, seen) & (entries.keys() - (local.keys() - selection.of_machine))
        )
    for id in result.removed:
        del entries[id]
        seen.pop(id, None)
    head = current.preamble if current.preamble.strip() else team_file.PREAMBLE
    return render_lesson_file(LessonFile("", head, [entries[id] for id in sorted(entries)]))


def _dropped(store: Store, seen: dict[str, Seen]) -> set[str]:
    """What leaves the file once it has left the store. Forgetting a teammate's lesson is private."""
    gone = repository.restorable(store)
    own = {shared_id(each) for each in gone if each.source != IMPORTED}
    mistyped = {
        item.id for current in repository.lesson_files(store) for item in current.entries if item.problem
    }
    return (own | {id for id, each in seen.items() if each.exported}) - mistyped


def _entry(lesson: Lesson, notes: list[str]) -> FileEntry:
    return FileEntry(shared_id(lesson), team_file.render(replace(lesson, id=shared_id(lesson)), notes))


def _echoes(store: Store, selection: Selection) -> list[echoes.Echo]:
    """A title comes from a finding, which the privacy check has not seen."""
    return [
        replace(echo, title=f"Lesson: {clip(echo.body, 60)}") if selection.check.check(echo.title) else echo
        for echo in echoes.of_lessons(store, selection.passed)
    ]


def _replace(path: Path, text: str) -> None:
    """Atomically, with the mode, line ends and byte order mark that the file had."""
    old = path.read_bytes() if path.exists() else b""
    encoding = "utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        draft.write_text(text, encoding, newline="\r\n" if b"\r\n" in old else "\n")
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
