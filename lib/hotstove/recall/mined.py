"""Cues: short strings that stand for what a moment shows. A mined lesson lists those that it answers."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.recall.facts import Facts


def cues(facts: Facts) -> set[str]:
    from hotstove.shell.failure import diagnose

    moment = facts.moment
    failure = moment.command and diagnose(moment.command, moment.output, moment.failed, moment.exit_code)
    return {failure.cause} if failure else set()
