"""When a mined lesson speaks: the cues of a moment, and what an opening slot is worth."""

from __future__ import annotations

from hotstove.base.fnv import fnv1a
from hotstove.model.moment import PROMPT_SUBMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.recall.facts import Facts

DAY = 86400
HALF_LIFE = 14 * DAY


def cues(facts: Facts) -> set[str]:
    from hotstove.model.cues import of_call, of_prompt

    moment = facts.moment
    if moment.event == PROMPT_SUBMIT:
        return set(of_prompt(moment.text))
    found = set(of_call(moment.kind, moment.command, moment.paths))
    if moment.command:
        from hotstove.shell.failure import assess

        if failure := assess(
            moment.command, moment.output, moment.failed, moment.exit_code, moment.timed_out
        ):
            found.update((failure.cause, failure.family))
    return found


def worth(weight: float, last_seen: float, now: float) -> float:
    """Roughly, in how many recent sessions the mistake was made."""
    return weight * float(0.5 ** (max(now - last_seen, 0) / HALF_LIFE))


def is_withheld(session: str, share: float) -> bool:
    """Whether a session is in the holdout. Its id decides, so that every hook agrees."""
    # Twice, because FNV spreads a difference in the last letter over few bits.
    return share > 0 and int(fnv1a(fnv1a(session))[-8:], 16) < share * 2**32
