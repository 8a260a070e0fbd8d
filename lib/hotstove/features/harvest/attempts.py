"""The harvest journal: each attempt to publish is recorded before it is made, and its outcome after."""

import os

import msgspec
from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.store import Store
from hotstove.features.harvest.drafts import Draft

BEGUN, PUBLISHED, REFUSED, ABSENT, SETTLED = (
    f"harvest-{step}" for step in ("begun", "published", "refused", "absent", "settled")
)
# A pull request has these between PUBLISHED and SETTLED.
AWAITED, MERGED, CLOSED = (f"harvest-{step}" for step in ("awaited", "merged", "closed"))
_SPARE = "harvest-urls.jsonl"  # In the trust folder: URLs that the store could not take.


class Sent(Struct):
    """One draft of an attempt."""

    name: str
    content: str
    lessons: dict[str, str]  # Each id with the lesson's fingerprint at the time.


class PublishAttempt(Struct):
    """To create one issue, or one pull request."""

    id: str
    repository: str  # Empty for the project's pull request.
    branch: str
    drafts: list[Sent]
    keep: bool
    url: str = ""
    steps: set[str] = set()

    @property
    def is_uncertain(self) -> bool:
        return self.steps.isdisjoint((PUBLISHED, REFUSED, ABSENT))

    @property
    def awaits_merge(self) -> bool:
        is_pull_request = bool(self.url and not self.repository)
        return is_pull_request and self.steps.isdisjoint((MERGED, CLOSED, SETTLED))

    @property
    def lessons(self) -> dict[str, str]:
        return {id: mark for sent in self.drafts for id, mark in sent.lessons.items()}

    def carried(self, draft: Draft) -> bool:
        """Neither rewording a draft nor renaming it makes it a new one."""
        content = content_of(draft)
        return any(
            sent.content == content or (sent.name == draft.name and sent.lessons.keys() & draft.lessons)
            for sent in self.drafts
        )


def content_of(draft: Draft) -> str:
    return fnv1a(f"{draft.to}\n{draft.text}")


def read(store: Store) -> list[PublishAttempt]:
    """The result does not depend on the order of the steps, since a clock can go back."""
    spare = [
        msgspec.json.decode(line, type=Decision) for line in (store.trust.read(_SPARE) or b"").splitlines()
    ]
    steps = [each for each in [*decisions.read(store), *spare] if each.action.startswith("harvest-")]
    attempts = {
        each.id: msgspec.convert(each.detail, PublishAttempt) for each in steps if each.action == BEGUN
    }
    for step in steps:
        if attempt := attempts.get(step.id):
            attempt.steps.add(step.action)
            attempt.url = step.detail.get("url") or attempt.url
    return list(attempts.values())


def begin(
    store: Store, repository: str, branch: str, drafts: list[Sent], keep: bool, now: float
) -> PublishAttempt:
    attempt = PublishAttempt(os.urandom(6).hex(), repository, branch, drafts, keep)
    decisions.record(store, Decision(BEGUN, attempt.id, now, msgspec.to_builtins(attempt)))
    return attempt


def record(store: Store, attempt: PublishAttempt, step: str, now: float) -> None:
    decisions.record(store, Decision(step, attempt.id, now))


def record_url(store: Store, attempt: PublishAttempt, url: str, now: float) -> None:
    step = Decision(PUBLISHED, attempt.id, now, {"url": url})
    try:
        decisions.record(store, step)
    except HotstoveError as error:
        remedy = "Then harvest again."
        try:
            lines = (store.trust.read(_SPARE) or b"") + msgspec.json.encode(step) + b"\n"
            store.trust.write(_SPARE, lines, durable=True)
        except HotstoveError:
            remedy = f"Then run `hotstove harvest --inspected {url}`."
        cause = f"{url} is published, and its lesson and drafts are kept. {error.cause}"
        raise HotstoveError(cause, f"{error.remedy} {remedy}") from error
