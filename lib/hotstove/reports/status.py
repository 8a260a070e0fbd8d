"""A project at a glance, for `status`, the page and the MCP server."""

from msgspec import Struct
from msgspec.structs import asdict

from hotstove.base import paths
from hotstove.common.names import stored_profile
from hotstove.core import extensions, repository
from hotstove.core.lesson import CONFIDENCES, Lesson
from hotstove.core.storage.store import Store
from hotstove.learning import review_queue, transcripts
from hotstove.miner.effect import Counts, Holdout, Spending, Week, counts, holdout
from hotstove.reports.cost import CostReport, cost_report
from hotstove.reports.health import Health, health
from hotstove.reports.parts import ReportPart, ReportWithParts
from hotstove.reports.trend import Trend, recent_weeks, trend

_TOP = 5


class Mistake(Counts, kw_only=True):
    id: str
    lesson: str
    cost: Spending


class NextStep(Struct):
    command: str
    purpose: str


class ProjectStatus(ReportWithParts, kw_only=True):
    project: str
    profile: str | None  # The active one.
    only_profile: str | None  # What the lessons and the parts are narrowed to.
    enabled: bool
    lessons: dict[str, int]  # The total, and at each confidence.
    effect: dict[str, int]  # How often those were delivered, held and ignored.
    top_mistakes: list[Mistake]
    cost: CostReport
    weeks: list[Week]
    trend: Trend | None
    holdout: Holdout | None
    awaiting_review: int
    backlog: int  # Sessions with something that their Stop did not reach.
    hooks: Health
    notices: list[str]
    next_steps: list[NextStep]  # Empty once the project has a lesson.

    @property
    def is_empty(self) -> bool:
        has_data = (part.has_data for part in self.parts)
        return not any((self.lessons["total"], self.awaiting_review, self.weeks, *has_data))


def status(store: Store, now: float, profile: str | None = None) -> ProjectStatus:
    profile = stored_profile(store, profile)
    everything, typos = repository.with_problems(store)
    listed = [lesson for lesson in everything if profile in (None, lesson.profile)]
    cost = cost_report(store, None if profile is None else {each.id for each in listed})
    mistakes, recent = _mistakes(store, listed, cost), recent_weeks(store)
    hooks, parts = health(store.project.root), status_parts(store, now, profile)
    levels = {str(level): sum(each.confidence == level for each in listed) for level in reversed(CONFIDENCES)}
    ignored = [str(fault)] if (fault := store.config.project_fault) else []
    return ProjectStatus(
        project=store.project.label,
        profile=store.profile or None,
        only_profile=profile,
        enabled=store.config.learn.enabled and not paths.switched_off(),
        lessons={"total": len(listed), **levels},
        effect={
            name: sum(getattr(each, name) for each in mistakes) for name in ("delivered", "held", "ignored")
        },
        top_mistakes=[each for each in mistakes if each.occurrences][:_TOP],
        cost=cost,
        weeks=recent,
        trend=trend(recent),
        holdout=holdout(store),
        awaiting_review=len(review_queue.waiting(store)),
        backlog=transcripts.in_backlog(store),
        hooks=hooks,
        parts=parts,
        notices=[*(notice for part in parts for notice in part.notices), *typos, *ignored],
        next_steps=[] if everything else _first_steps(hooks.installed),
    )


def status_parts(store: Store, now: float, profile: str | None) -> list[ReportPart]:
    return [each.on_status(store, now, profile) for each in extensions.modules("on_status")]


def prominence(counts: Counts) -> tuple[int, int, int]:
    """Sorts the commonest mistake first."""
    return -counts.occurrences, -counts.sessions, -counts.delivered


def _mistakes(store: Store, listed: list[Lesson], cost: CostReport) -> list[Mistake]:
    tally, costs = counts(store), {each.id: each.cost for each in cost.lessons}
    found = [
        Mistake(**asdict(tally[each.id]), id=each.id, lesson=each.text, cost=costs.get(each.id, Spending()))
        for each in listed
        if each.id in tally
    ]
    return sorted(found, key=prominence)


def _first_steps(installed: bool) -> list[NextStep]:
    return [
        *(
            []
            if installed
            else [NextStep("hotstove install", "registers the hooks, which learn as you work")]
        ),
        NextStep("hotstove learn", "finds lessons in this project's past sessions"),
        NextStep("hotstove add", "takes a lesson of your own"),
        NextStep("hotstove demo", "shows one being learned and delivered"),
    ]
