"""A project at a glance, for `status`, the page and the MCP server."""

from msgspec import Struct
from msgspec.structs import asdict

from hotstove.base import paths
from hotstove.curation import probe, queue
from hotstove.memory import observations, profiles, research
from hotstove.mining.counts import Counts, counts
from hotstove.model.lesson import CONFIDENCES, Lesson
from hotstove.outcomes import misses, rates
from hotstove.reports.effect import Holdout, Week, holdout, weeks
from hotstove.reports.health import Health, health
from hotstove.reports.trend import Trend, trend
from hotstove.store import Store, lessons

_TOP = 5


class Mistake(Counts, kw_only=True):
    id: str
    lesson: str


class Notes(Struct):
    total: int
    expired: int


class Gaps(Struct):
    total: int
    most_asked: list[probe.Gap]


class Step(Struct):
    command: str
    purpose: str


class Status(Struct, kw_only=True):
    project: str
    profile: str | None  # The active one.
    only_profile: str | None  # What lessons, observations, research notes and outcomes are narrowed to.
    enabled: bool
    lessons: dict[str, int]  # The total, and at each confidence.
    effect: dict[str, int]  # How often those were delivered, held and ignored.
    top_mistakes: list[Mistake]
    weeks: list[Week]
    trend: Trend | None
    holdout: Holdout | None
    awaiting_review: int
    observations: observations.Counts
    research_notes: Notes
    outcomes: list[rates.RoleRate]
    gaps: Gaps
    hooks: Health
    notices: list[str]
    next_steps: list[Step]  # Empty once the project has a lesson.

    @property
    def is_empty(self) -> bool:
        totals = self.lessons["total"], self.observations.total, self.research_notes.total, self.gaps.total
        return not any((*totals, self.awaiting_review, self.weeks, self.outcomes))


def named_profile(store: Store, name: str | None) -> str | None:
    """As it is stored. A misspelt one is an error, and not a report of zeros."""
    return profiles.find(store, name).name if name else None


def status(store: Store, now: float, profile: str | None = None) -> Status:
    profile = named_profile(store, profile)
    everything, typos = lessons.survey(store)
    listed = [lesson for lesson in everything if profile in (None, lesson.profile)]
    mistakes, recent = _mistakes(store, listed), weeks(store)
    notes, gaps, hooks = research.notes(store, now, profile), probe.gaps(store), health(store.project.root)
    levels = {str(level): sum(each.confidence == level for each in listed) for level in reversed(CONFIDENCES)}
    return Status(
        project=store.project.label,
        profile=store.profile or None,
        only_profile=profile,
        enabled=store.config.learn.enabled and not paths.switched_off(),
        lessons={"total": len(listed), **levels},
        effect={
            name: sum(getattr(each, name) for each in mistakes) for name in ("delivered", "held", "ignored")
        },
        top_mistakes=mistakes[:_TOP],
        weeks=recent,
        trend=trend(recent),
        holdout=holdout(store),
        awaiting_review=len(queue.waiting(store)),
        observations=observations.counts(store, now, profile),
        research_notes=Notes(len(notes), sum(note.expired for note in notes)),
        outcomes=rates.by_role(store, now, profile),
        gaps=Gaps(len(gaps), gaps[:_TOP]),
        hooks=hooks,
        notices=list(filter(None, [misses.notice(store, now), *typos])),
        next_steps=[] if everything else _first_steps(hooks.installed),
    )


def prominence(counts: Counts) -> tuple[int, int, int]:
    """Sorts the commonest mistake first."""
    return -counts.occurrences, -counts.sessions, -counts.delivered


def _mistakes(store: Store, listed: list[Lesson]) -> list[Mistake]:
    tally = counts(store)
    found = [
        Mistake(**asdict(tally[each.id]), id=each.id, lesson=each.lesson)
        for each in listed
        if each.id in tally
    ]
    return sorted(found, key=prominence)


def _first_steps(installed: bool) -> list[Step]:
    return [
        *([] if installed else [Step("hotstove install", "registers the hooks, which learn as you work")]),
        Step("hotstove learn", "finds lessons in this project's past sessions"),
        Step("hotstove add", "takes a lesson of your own"),
        Step("hotstove demo", "shows one being learned and delivered"),
    ]
