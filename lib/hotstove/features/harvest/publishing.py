"""Publishing approved drafts, and letting their lessons go."""

import shutil
from collections.abc import Callable

from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.folder import Lock
from hotstove.common.remotes import main_remote
from hotstove.core import editing, guards, repository
from hotstove.core.storage.store import Store
from hotstove.features.harvest import approval, attempts, drafts, github, harvest, pull_request, reminder
from hotstove.features.harvest.attempts import PublishAttempt, Sent
from hotstove.features.harvest.harvest import HarvestScope, Ready
from hotstove.features.harvest.settings import HarvestSettings

ABSENT = "absent"


def exclusive(store: Store) -> Lock:
    """Apart from the store's own lock, which must not be held while gh or a check runs."""
    return Lock(store.folder, "harvest.lock", store.timeout)


def publish(
    store: Store, scope: HarvestScope, digest: str, keep: bool, now: float, tell: Callable[[str], None]
) -> None:
    """`digest` is what the owner approved. `tell` gets each URL at once. The first failure ends the run."""
    with exclusive(store):
        require_certainty(store)
        plan = harvest.plan(store, scope)
        if plan.digest != digest:
            raise HotstoveError(
                "The drafts or their lessons changed, which voids the approval.", "Harvest again."
            )
        approval.remember(store, plan.marks, now)
        additions = [each for each in plan.ready if not each.repository]
        if additions:
            pull_request.require_remote(store.project)
        if not shutil.which("gh"):
            raise HotstoveError(
                "Publishing needs `gh`, the GitHub CLI.", "Install it, and run `gh auth login`."
            )
        # First of all, so that no branch is pushed where gh cannot open its pull request.
        url = store.project.remotes.get(main_remote(store.project), "")
        named = github.options_for(url, store.project.root) if additions else []
        for each in plan.ready:
            if each.repository:
                where = ["--repo", f"github.com/{each.repository}"]
                attempt = attempts.begin(store, each.repository, "", _sent([each]), keep, now)
                reply = github.create("issue", where, each.draft.title, each.draft.body, store.project.root)
                _conclude(store, attempt, reply, now, tell)
        if additions:
            texts = [each.draft.text for each in additions]
            branch = pull_request.push(store.project, texts, store.config[HarvestSettings].checks)
            attempt = attempts.begin(store, "", branch.name, _sent(additions), keep, now)
            where = [*named, *branch.where]
            reply = github.create("pr", where, pull_request.TITLE, "\n".join(texts), store.project.root)
            _conclude(store, attempt, reply, now, tell)


def require_certainty(store: Store) -> None:
    if attempt := _uncertain(store):
        raise _needs_inspection(attempt, "An earlier harvest got no clear reply from gh.")


def record_inspection(store: Store, finding: str, now: float) -> None:
    """`finding` is the URL of what the uncertain attempt created, or `absent`."""
    with exclusive(store):
        if (attempt := _uncertain(store)) is None:
            raise HotstoveError("No attempt awaits inspection.", "Harvest without --inspected.")
        url = finding.strip().partition("#")[0].rstrip("/")
        expected = f"github.com/{attempt.repository}/issues/" if attempt.repository else "/pull/"
        if url.lower() == ABSENT:
            attempts.record(store, attempt, attempts.ABSENT, now)
        elif github.link_of(url) and expected.lower() in url.lower():
            attempts.record_url(store, attempt, url, now)
        else:
            raise UsageError(f"{finding!r} is not a URL with {expected}N.", f"Give that URL, or `{ABSENT}`.")


def settle(store: Store, keep: bool, now: float) -> list[str]:
    """Remove or link each lesson whose drafts are all published; and say what was done.

    One that is in a pull request is removed only once that has merged.
    It works from the journal alone, so it also finishes a run that was cut short.
    """
    with exclusive(store), store.lock():
        journal, files = attempts.read(store), drafts.read_all(store)
        waiting = {id for draft in files if not harvest.is_published(draft, journal) for id in draft.lessons}
        waiting |= {id for attempt in journal if attempt.is_uncertain for id in attempt.lessons}
        open_attempts = [each for each in journal if each.url and attempts.SETTLED not in each.steps]
        done, unmerged = [], set()
        for lesson in repository.all_lessons(store, inactive=True):
            own = [attempt for attempt in open_attempts if lesson.id in attempt.lessons]
            if not own or lesson.id in waiting:
                continue
            issues = [attempt for attempt in own if attempt.repository]
            # A plugin lesson's link is followed by `maintain`, which needs an issue.
            link = next((github.link_of(each.url) for each in issues or ([] if lesson.plugin else own)), None)
            if lesson.upstream and lesson.upstream == link:
                continue
            if all(attempt.lessons[lesson.id] != harvest.fingerprint(lesson) for attempt in own):
                done.append(f"Kept {lesson.id}: it changed after it was published.")
            elif keep or any(attempt.keep for attempt in own) or lesson.id in guards.read(store):
                linked = editing.update(store, replace(lesson, upstream=lesson.upstream or link))
                done.append(
                    f"Kept {lesson.id}" + (f", linked to {linked.upstream}." if linked.upstream else ".")
                )
            elif pending := next((each for each in own if each.awaits_merge), None):
                done.append(f"Kept {lesson.id} until {pending.url} has merged.")
                unmerged.add(lesson.id)
            elif closed := next((each for each in own if attempts.CLOSED in each.steps), None):
                done.append(f"Kept {lesson.id}: {closed.url} was closed without a merge.")
            else:
                editing.forget(store, lesson.id, now, lesson.plugin)
                done.append(f"Removed {lesson.id}. `hotstove restore {lesson.id}` brings it back.")
        for attempt in open_attempts:
            carried = list(filter(attempt.carried, files))
            if (waiting | unmerged).isdisjoint(attempt.lessons):
                for draft in carried:
                    drafts.remove(store, draft)
                attempts.record(store, attempt, attempts.SETTLED, now)
                reminder.drop(store, attempt.url)
            elif attempt.awaits_merge and attempts.AWAITED not in attempt.steps:
                reminder.add(store, attempt.url, attempt.branch, [draft.text for draft in carried])
                attempts.record(store, attempt, attempts.AWAITED, now)
    return done


def _sent(ready: list[Ready]) -> list[Sent]:
    return [Sent(each.draft.name, attempts.content_of(each.draft), each.fingerprints) for each in ready]


def _conclude(
    store: Store, attempt: PublishAttempt, reply: github.GitHubReply, now: float, tell: Callable[[str], None]
) -> None:
    if reply.url:
        try:
            attempts.record_url(store, attempt, reply.url, now)
        finally:
            tell(reply.url)
    elif reply.refused:
        attempts.record(store, attempt, attempts.REFUSED, now)
        raise HotstoveError(f"gh refused:\n{reply.problem}\n", "Fix that, and harvest again to go on.")
    else:
        raise _needs_inspection(attempt, f"gh gave no URL:\n{reply.problem}\n")


def _uncertain(store: Store) -> PublishAttempt | None:
    return next((attempt for attempt in attempts.read(store) if attempt.is_uncertain), None)


def _needs_inspection(attempt: PublishAttempt, cause: str) -> HotstoveError:
    listing = (
        f"issue list --repo {attempt.repository} --author @me" if attempt.repository else "pr list --head "
    )
    names = ", ".join(sent.name for sent in attempt.drafts)
    return HotstoveError(
        f"{cause} It is uncertain whether {names} was published.",
        f"Inspect `gh {listing}{attempt.branch} --state all`, then run `hotstove harvest --inspected URL` "
        f"if it is there, or `hotstove harvest --inspected {ABSENT}` if not.",
    )
