"""Making a project's mined lesson the machine's.

Each project keeps a report of its claims that may hold everywhere, in the machine's folder. The machine's
mined lessons are derived from all reports, by the project whose own has just changed.
"""

import math
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hotstove.base import faults
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.redact import scrub_all
from hotstove.core import repository
from hotstove.core.lesson import Lesson, On, with_evidence
from hotstove.core.storage.files import PROJECT_FILE, project_folder
from hotstove.core.storage.lesson_file import read_lesson_file
from hotstove.core.storage.store import Store
from hotstove.core.tables import kept_mined_lessons, mined_lesson, put_mined_lesson, remove_mined_lesson
from hotstove.miner import machine_claims, tables
from hotstove.miner.claims.compose import WarningTerms
from hotstove.miner.claims.ranking import MOST_COST
from hotstove.miner.machine_claims import MachineClaim

_NOTE = "claims-for-the-machine"
_REPORTS = "reports"
_MOST_LESSONS = 100
_SESSIONS = 5  # Of each project's evidence.
_WITHDRAWN = "Its failing form now succeeds in every project that showed it."


class ClaimReport(Struct):
    lesson: Lesson
    projects_needed: int
    claim: MachineClaim


def note(store: Store, id: str, projects_needed: int | None) -> None:
    """Record what a revision found. Ranking then calls `offer`."""
    noted = store.history.get(_NOTE, dict[str, int]) or {}
    if noted.get(id) != projects_needed:
        store.history.put(_NOTE, {name: n for name, n in (noted | {id: projects_needed}).items() if n})


def offer(store: Store) -> None:
    """Bring this project's report up to date, once its own transaction is over."""
    if store.machine and (noted := store.history.get(_NOTE, dict[str, int])) is not None:
        with store.history.transaction():
            store.history.after_commit(partial(_report, store, store.machine, noted))


def _report(store: Store, machine: Store, noted: dict[str, int]) -> None:
    folder, name = machine.folder / _REPORTS, f"{store.project.key}.json"
    try:
        before = _read(folder, name)
        if (reports := _own_reports(store, noted, {each.lesson.id for each in before})) == before:
            return
        with machine.lock():
            _promote(store, machine, [*_of_other_projects(folder, name), *reports])
            folder.write(name, _encoded(reports))  # Last, so that the next session repeats what is cut short.
    except HotstoveError as error:
        faults.log("promotion", error)


def _own_reports(store: Store, noted: dict[str, int], reported: set[str]) -> list[ClaimReport]:
    """What a person has forgotten here is not offered to other projects, and is not taken from them."""
    left_out, reports = repository.forgotten(store).keys() - reported, []
    for id, encoded, _ in tables.warnings(store, -1):
        if id in noted and id not in left_out and (lesson := mined_lesson(store, id)):
            terms = msgspec.json.decode(encoded, type=WarningTerms)
            key, works = tables.claim(store, id, "key, works")
            # In coarse steps: each change makes the hooks of every project rebuild their index.
            rate = 2 ** round(math.log2(max(lesson.weight / min(terms.cost, MOST_COST), 0.001)))
            ranked = (terms.prior, round(terms.cost, 1), terms.cues, terms.may_open)
            claim = MachineClaim(
                key, lesson.text, lesson.last_seen, rate, msgspec.json.decode(works), *ranked
            )
            reports.append(ClaimReport(_for_any_project(lesson, claim), noted[id], claim))
    return reports[:_MOST_LESSONS]


def _for_any_project(lesson: Lesson, claim: MachineClaim) -> Lesson:
    on: list[On] = ["session-start", "post-tool"] if claim.may_open else ["post-tool"]
    return replace(
        lesson,
        trigger=replace(lesson.trigger, on=on, precursors=claim.cues),
        evidence=lesson.evidence[:_SESSIONS],
        weight=round(claim.rate * min(claim.cost, MOST_COST), 3),
        scope="machine",
        profile="",
        tags=[],
    )


def _of_other_projects(folder: Folder, own: str) -> list[ClaimReport]:
    reports = []
    for name in [name for name in folder.names() if name != own and name.endswith(".json")]:
        if project_folder(name.removesuffix(".json")).modified(PROJECT_FILE) is None:
            folder.remove(name)  # Its store was deleted, or has moved to another remote.
        else:
            reports += _read(folder, name)
    return reports


def _promote(store: Store, machine: Store, reports: list[ClaimReport]) -> None:
    before, written = machine_claims.read(store), {each.id for each in read_lesson_file(machine).lessons}
    promoted = _promoted(reports, before, written)
    claims = {each.lesson.id: each.claim for each in promoted}
    if not (claims or before or machine.history.exists()):
        return
    machine.folder.write(machine_claims.FILE, _encoded(claims))
    with machine.history.transaction():
        for id in {each.id for each in kept_mined_lessons(machine)} - claims.keys():
            remove_mined_lesson(machine, id)
            repository.set_status(machine, id, "retired", _WITHDRAWN if id in written else None)
        for each in promoted:
            put_mined_lesson(machine, each.lesson, keep=True)
            repository.set_status(machine, each.lesson.id, "retired", None)
        if claims != before:
            machine.history.after_commit(machine.mark_changed)


def _promoted(
    reports: list[ClaimReport], before: dict[str, MachineClaim], written: set[str]
) -> list[ClaimReport]:
    """One for each mistake. A lesson stays the machine's for as long as any project still shows it."""
    ids = {claim.key: id for id, claim in before.items()}
    same_advice: dict[tuple[str, str], list[ClaimReport]] = {}
    for report in sorted(reports, key=lambda each: each.lesson.last_seen):
        same_advice.setdefault((report.claim.key, report.lesson.text), []).append(report)
    found = {}
    for (key, _), group in sorted(same_advice.items(), key=lambda item: len(item[1])):
        id = ids.get(key, group[0].lesson.id)
        stays = id in written or (id in before and before[id].text == group[0].lesson.text)
        if stays or _independent(group) >= min(each.projects_needed for each in group):
            found[key] = _joined(group, id, before[id].since if id in before else group[-1].claim.since)
    return sorted(found.values(), key=lambda each: -each.lesson.last_seen)[:_MOST_LESSONS]


def _independent(group: list[ClaimReport]) -> int:
    """Two stores that have read the same session are one witness."""
    seen, count = set[object](), 0
    for report in group:
        count += seen.isdisjoint(report.lesson.evidence)
        seen.update(report.lesson.evidence)
    return count


def _joined(group: list[ClaimReport], id: str, since: float) -> ClaimReport:
    latest = group[-1]
    claim = replace(latest.claim, since=since, rate=sum(each.claim.rate for each in group) / len(group))
    lesson = with_evidence(latest.lesson, [item for each in group for item in each.lesson.evidence])
    return replace(latest, lesson=replace(lesson, id=id), claim=claim)


def _read(folder: Folder, name: str) -> list[ClaimReport]:
    try:
        return msgspec.json.decode(folder.read(name) or b"[]", type=list[ClaimReport])
    except msgspec.DecodeError:
        return []  # Its project writes it again.


def _encoded(value: object) -> bytes:
    return msgspec.json.encode(scrub_all(msgspec.to_builtins(value)))
