"""The lessons and the findings, with all that the page shows of each."""

from msgspec import Struct

from hotstove.core import extensions, guards, repository, tables
from hotstove.core.lesson import STATUSES, Lesson, Trigger
from hotstove.core.storage.store import Store
from hotstove.learning.review_queue import ReviewItem
from hotstove.miner import examples
from hotstove.miner.effect import Counts, Spending, counts
from hotstove.reports.cost import CostReport
from hotstove.reports.status import prominence

_OCCURRENCES = 3


class FixExample(Struct):
    failed: str
    preview: str
    corrected: str
    time: float = 0.0
    old: str = ""  # The words that the fix changed. The commands are cut short, and may not reach them.
    new: str = ""
    is_step: bool = False  # `new` is a command of its own.
    is_check: bool = False  # Files were at fault, and not the command.


class LessonRow(Struct):
    lesson: Lesson
    counts: Counts
    cost: Spending | None
    guarded: bool
    in_review: bool
    example: FixExample | None = None

    @property
    def searchable(self) -> str:
        """What it says of this lesson in particular, and no word that every row has."""
        lesson, match, example = self.lesson, self.lesson.trigger.match, self.example
        texts = [lesson.text, lesson.id, lesson.folder, lesson.profile, lesson.plugin, lesson.upstream or ""]
        texts += (
            [example.failed, example.preview, example.corrected, example.old, example.new]
            if example
            else [lesson.failure]
        )
        texts += [*match.terms, *match.commands, *match.paths, *match.tools, *self.tags]
        return " ".join(texts + [each.ref for each in lesson.evidence if each.kind != "session"])

    @property
    def tags(self) -> list[str]:
        return [tag for tag in self.lesson.tags if not tag.startswith("finding:")]


class ReviewCard(Struct):
    item: ReviewItem
    proposed: Lesson
    example: FixExample
    occurrences: list[tuple[float, str]]  # The latest times, each with what its session was about.


def lesson_rows(
    store: Store, profile: str | None, cost: CostReport, queue: list[ReviewItem]
) -> list[LessonRow]:
    """Active ones first, and forgotten ones last."""
    risky = {item.id for item in queue if item.risky}
    unkept = repository.with_status(store, [each for each in tables.mined_lessons(store) if each.id in risky])
    listed = {
        it.id: it for it in [*unkept, *repository.restorable(store), *repository.all_lessons(store, True)]
    }
    tally, costs, guarded = counts(store), {each.id: each.cost for each in cost.lessons}, guards.read(store)
    rows = [
        LessonRow(each, tally.get(id, Counts()), costs.get(id), id in guarded, id in risky)
        for id, each in listed.items()
        if profile in (None, each.profile)
    ]
    return sorted(rows, key=lambda row: (-STATUSES.index(row.lesson.status), prominence(row.counts)))


def add_examples(store: Store, rows: list[LessonRow]) -> None:
    for row in rows:
        if row.counts.occurrences:
            row.example = _example(store, row.lesson.id)


def review_card(store: Store, item: ReviewItem) -> ReviewCard:
    trigger = item.trigger or Trigger(on=["session-start"])
    if item.risky:
        seen = [(each.time, each.session) for each in examples.examples(store, item.id)]
    else:
        seen = [(each.time, each.session) for each in tables.findings_of(store, item.detector, item.key)]
    latest = {session: time for time, session in seen if time}
    return ReviewCard(
        item,
        Lesson(id=item.id, text=item.lesson, trigger=trigger, tags=item.tags),
        (item.risky and _example(store, item.id)) or FixExample(item.failed, item.preview, item.corrected),
        [(time, _topic(store, session)) for session, time in list(latest.items())[::-1][:_OCCURRENCES]],
    )


def _topic(store: Store, session: str) -> str:
    return next(
        filter(None, (each.on_session(store, session) for each in extensions.modules("on_session"))), ""
    )


def _example(store: Store, id: str) -> FixExample | None:
    if not (case := examples.best_case(store, id)):
        return None
    old, new = " ".join(case.change.old), " ".join(case.change.new)
    is_advice = case.change.kind == "advice"
    is_step = case.change.kind == "step" or is_advice
    is_check = is_advice and not case.pitfall and not case.form
    return FixExample(case.failed, case.preview, case.corrected, case.time, old, new, is_step, is_check)
