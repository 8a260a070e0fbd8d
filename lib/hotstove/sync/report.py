"""What a sync did, or would do."""

from msgspec import Struct, field

from hotstove.sharing.screen import Withheld
from hotstove.sync.merging import Plan
from hotstove.sync.records import Kind
from hotstove.sync.replica import Replica


def _none() -> dict[Kind, int]:
    return {"lesson": 0, "evidence": 0, "observation": 0}


class Change(Struct, omit_defaults=True):
    id: str
    lesson: str
    was: str = ""  # Its wording before, if that changed.


class Effect(Struct):
    """Summed over the machines that delivered it, this one included."""

    machines: int
    delivered: int
    held: int
    ignored: int


class Report(Struct):
    sent: dict[Kind, int] = field(default_factory=_none)
    received: dict[Kind, int] = field(default_factory=_none)
    added: list[Change] = []
    updated: list[Change] = []
    forgotten: list[Change] = []
    restored: list[Change] = []
    withheld: list[Withheld] = []
    withheld_observations: int = 0
    refused: int = 0  # Records from the server that failed the checks.
    effects: dict[str, Effect] = {}
    pgvector: bool = False


def describe(report: Report, plan: Plan, replica: Replica) -> None:
    report.withheld = plan.withheld
    for step in plan.steps:
        before, after = step.before, step.after
        change = Change(after.lesson.id, after.lesson.lesson)
        if before is None:
            report.added.append(change)
        elif before.forgotten != after.forgotten:
            (report.forgotten if after.forgotten else report.restored).append(change)
        elif before != after and before.mark != after.mark:
            change.was = before.lesson.lesson if before.lesson.lesson != change.lesson else ""
            report.updated.append(change)
        reports = replica.support.get(step.key, {}).values()
        counts = [(1, each.delivered, each.held, each.ignored) for each in reports if each.delivered]
        if counts and not after.forgotten:
            report.effects[change.id] = Effect(*map(sum, zip(*counts, strict=True)))
