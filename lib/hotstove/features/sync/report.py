"""What a sync did, or would do."""

from msgspec import Struct, field

from hotstove.common.privacy import Withheld
from hotstove.features.sync.merging import SyncPlan
from hotstove.features.sync.records import Kind
from hotstove.features.sync.replica import Replica, TeamEffect


def _none() -> dict[Kind, int]:
    return {"lesson": 0, "evidence": 0, "observation": 0}


class SyncedLesson(Struct, omit_defaults=True):
    id: str
    lesson: str
    was: str = ""  # Its wording before, if that changed.


class SyncReport(Struct):
    sent: dict[Kind, int] = field(default_factory=_none)
    received: dict[Kind, int] = field(default_factory=_none)
    added: list[SyncedLesson] = []
    updated: list[SyncedLesson] = []
    forgotten: list[SyncedLesson] = []
    restored: list[SyncedLesson] = []
    withheld: list[Withheld] = []
    withheld_observations: int = 0
    refused: int = 0  # Records from the server that failed the checks.
    effects: dict[str, TeamEffect] = {}
    pgvector: bool = False


def describe(report: SyncReport, plan: SyncPlan, replica: Replica) -> None:
    report.withheld = plan.withheld
    for step in plan.steps:
        before, after = step.before, step.after
        change = SyncedLesson(after.lesson.id, after.lesson.text)
        if before is None:
            report.added.append(change)
        elif before.forgotten != after.forgotten:
            (report.forgotten if after.forgotten else report.restored).append(change)
        elif before != after and before.mark != after.mark:
            change.was = before.lesson.text if before.lesson.text != change.lesson else ""
            report.updated.append(change)
        reports = replica.support.get(step.key, {}).values()
        counts = [(1, each.delivered, each.held, each.ignored) for each in reports if each.delivered]
        if counts and not after.forgotten:
            report.effects[change.id] = TeamEffect(*map(sum, zip(*counts, strict=True)))
