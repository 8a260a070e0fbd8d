"""Planning a harvest: its drafts, which of them pass the privacy check, and the digest of those."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.project import canonical_remote
from hotstove.base.text import counted
from hotstove.common.agents_md import AGENTS_MD
from hotstove.common.privacy import privacy_check_for
from hotstove.common.remotes import main_remote
from hotstove.core import repository
from hotstove.core.lesson import IMPORTED, MINED, REMEMBERED, Lesson, as_stored
from hotstove.core.plugins import Plugin
from hotstove.core.storage.store import Store
from hotstove.features.harvest import attempts, drafts, github, repositories
from hotstove.features.harvest.attempts import PublishAttempt
from hotstove.features.harvest.drafts import Draft
from hotstove.miner.machine_facts import stays_on_machine

MAX_DRAFTS = 50


class HarvestScope(Struct):
    plugins: list[Plugin] = []
    ids: list[str] = []
    project: bool = True


class Ready(Struct):
    draft: Draft
    repository: str  # OWNER/REPO for an issue; empty for AGENTS.md.
    fingerprints: dict[str, str]  # Of its lessons, by id.
    mark: str  # Changes with any edit to the draft, its lessons or its destination.


class BlockedDraft(Struct):
    path: str
    reasons: list[str]


class HarvestPlan(Struct):
    ready: list[Ready] = []
    blocked: list[BlockedDraft] = []
    notes: list[str] = []

    @property
    def marks(self) -> list[str]:
        return sorted(each.mark for each in self.ready)

    @property
    def digest(self) -> str:
        return _hash(self.marks)[:16] if self.ready else ""


def plan(store: Store, scope: HarvestScope) -> HarvestPlan:
    """Writes a draft for each lesson in scope that has none. Nothing leaves the machine."""
    result, journal = HarvestPlan(), attempts.read(store)
    for plugin in scope.plugins:
        repositories.remember(store, plugin)
    listed, result.notes = repository.with_problems(store, inactive=bool(scope.ids))
    by_id = {lesson.id: lesson for lesson in listed}
    destinations = _destinations(store, scope, listed, result.notes)
    chosen = []
    for lesson in _chosen(store, scope, listed):
        if (to := lesson.plugin or AGENTS_MD) in destinations:
            chosen.append(lesson)
        elif scope.ids:
            result.notes.append(f"{lesson.id} is left out: this harvest does not go to {to}.")
    chosen_ids = {lesson.id for lesson in chosen}
    _draft(store, chosen, journal, result.notes)
    check = privacy_check_for(store, "public")
    for draft in drafts.read_all(store):
        path = drafts.path(store, draft)
        if is_published(draft, journal):
            continue
        if gone := [id for id in draft.lessons if id not in by_id]:
            if draft.is_reworded:
                result.notes.append(f"{path} is left out: there is no lesson {gone[0]}. Fix or delete it.")
            else:
                drafts.remove(store, draft)
        elif chosen_ids.isdisjoint(draft.lessons):
            continue
        elif draft.to not in destinations:
            result.notes.append(f"{path} is left out: this harvest does not go to {draft.to}.")
        elif reasons := check.reasons(draft.text):
            result.blocked.append(BlockedDraft(path, reasons))
        elif any(attempts.content_of(draft) == attempts.content_of(each.draft) for each in result.ready):
            result.notes.append(f"{path} is left out: another draft says the same.")
        else:
            result.ready.append(_ready(store, draft, destinations[draft.to], by_id, journal))
            if draft.drafted not in ("", *(drafts.propose(by_id[id]).drafted for id in draft.lessons)):
                result.notes.append(f"The lesson of {path} changed after the draft was worded.")
    result.ready.sort(key=lambda each: (not each.repository, each.repository, each.draft.name))
    if len(result.ready) > MAX_DRAFTS:
        result.notes.append(
            f"{counted(len(result.ready) - MAX_DRAFTS, 'draft')} must wait for the next harvest."
        )
        del result.ready[MAX_DRAFTS:]
    return result


def is_published(draft: Draft, journal: list[PublishAttempt]) -> bool:
    return any(attempt.url and attempt.carried(draft) for attempt in journal)


def fingerprint(lesson: Lesson) -> str:
    """Any session may add to a mined lesson's evidence, and that is no edit."""
    mined = (lesson.id, lesson.text, lesson.failure, lesson.trigger.match, lesson.trigger.budget)
    return _hash(mined if lesson.source == MINED else as_stored(lesson))[:16]


def _destinations(
    store: Store, scope: HarvestScope, listed: list[Lesson], notes: list[str]
) -> dict[str, str]:
    """The repository of each one in scope, by what a draft's `to:` calls it."""
    unreported = sorted({lesson.plugin for lesson in listed if lesson.plugin and not lesson.upstream})
    given = {plugin.name: github.repository_of(plugin) for plugin in scope.plugins}
    known = given or {name: repositories.recall(store, name) for name in unreported}
    for name in unreported:
        if not known.get(name):
            lacking = "its manifest and its marketplace give no `repository` on github.com"
            reason = lacking if name in given else "give --plugin with its folder"
            notes.append(f"Lessons about {name} are left out: {reason}.")
    project = {AGENTS_MD: ""} if scope.project else {}
    return {name: repository for name, repository in known.items() if repository} | project


def _chosen(store: Store, scope: HarvestScope, listed: list[Lesson]) -> list[Lesson]:
    if scope.ids:
        named = [repository.find(store, id) for id in scope.ids]
        if reported := next((each for each in named if each.plugin and each.upstream), None):
            cause = f"{reported.id} is reported already, as {reported.upstream}."
            raise HotstoveError(cause, "Leave it out.")
        if private := next((each for each in named if stays_on_machine(each)), None):
            raise HotstoveError(
                f"{private.id} is about this machine, and may be false on others.", "Leave it out."
            )
        return named
    return [
        lesson
        for lesson in listed
        if lesson.source not in (IMPORTED, REMEMBERED)
        and not (lesson.source == MINED and lesson.confidence == "tentative")
        and not (lesson.plugin and lesson.upstream)
        and not stays_on_machine(lesson)
    ]


def _draft(store: Store, chosen: list[Lesson], journal: list[PublishAttempt], notes: list[str]) -> None:
    """A draft that nobody has reworded follows its lesson. A second run drafts no more than the first."""
    existing = drafts.read_all(store)
    urls = {id: attempt.url for attempt in journal if attempt.url for id in attempt.lessons}
    room, deferred = MAX_DRAFTS, 0
    for lesson in chosen:
        proposed = drafts.propose(lesson)
        own = [each for each in existing if lesson.id in each.lessons or each.name == proposed.name]
        if lesson.id in urls and not own:
            notes.append(f"{lesson.id} was published already: {urls[lesson.id]}")
            continue
        room -= 1
        if not own and room < 0:
            deferred += 1
        elif not own:
            drafts.write(store, proposed)
        for draft in [] if lesson.id in urls else own:
            as_proposed = (draft.to, draft.lessons) == (proposed.to, proposed.lessons)
            if as_proposed and not draft.is_reworded and draft.text != proposed.text:
                drafts.write(store, msgspec.structs.replace(proposed, name=draft.name))
    if deferred:
        notes.append(f"{counted(deferred, 'lesson')} will be drafted by a later harvest, or if you give ids.")


def _ready(
    store: Store, draft: Draft, repository: str, by_id: dict[str, Lesson], journal: list[PublishAttempt]
) -> Ready:
    fingerprints = {id: fingerprint(by_id[id]) for id in draft.lessons}
    remote = store.project.remotes.get(main_remote(store.project), "")
    # A retry after an inspection could publish twice if that was mistaken, so it needs a new approval.
    retries = [each.id for each in journal if attempts.ABSENT in each.steps and each.carried(draft)]
    destination = repository or canonical_remote(remote)
    mark = _hash([store.project.key, destination, draft.text, fingerprints, retries])
    return Ready(draft, repository, fingerprints, mark)


def _hash(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()
