"""What other machines have counted for a lesson."""

from hotstove.base.text import counted
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.features.sync import replica
from hotstove.reports.parts import ReportPart


def on_why(store: Store, lesson: Lesson) -> ReportPart:
    if not (team := replica.effect_elsewhere(store, lesson.id)):
        return ReportPart(fields={"elsewhere": None})
    counts = f"delivered {team.delivered}, held {team.held}, ignored {team.ignored}"
    line = f"On {counted(team.machines, 'other machine')}: {counts}."
    return ReportPart(fields={"elsewhere": team}, notices=[line])
