"""When a mined lesson speaks: the cues of a moment, and what an opening slot is worth."""

from __future__ import annotations

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import DAY
from hotstove.model.moment import PROMPT_SUBMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.recall.facts import Facts
    from hotstove.recall.index import Entry

HALF_LIFE = 14 * DAY
LACKS = "!"  # Leads a mark that a command must not have.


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
            found.update((failure.cause, failure.family, failure.kind))
    return found


def foreseeable(entry: Entry) -> bool:
    """Whether a command shows this lesson's mistake before it runs. A wrong directory, for one, does not."""
    return bool(entry.get("attempts"))


def attempts(entry: Entry, facts: Facts) -> bool:
    """Whether a command that is about to run has the form that fails."""
    from hotstove.shell.steps import marks, steps

    wanted = entry.get("attempts", ())
    return foreseeable(entry) and any(
        all((mark.removeprefix(LACKS) in found) != mark.startswith(LACKS) for mark in wanted)
        for found in [marks(step.words) for step in steps(facts.moment.command)]
    )


def worth(weight: float, last_seen: float, now: float) -> float:
    """How likely a mistake is now, from how common it was when it last came up."""
    return weight * float(0.5 ** (max(now - last_seen, 0) / HALF_LIFE))


def is_withheld(session: str, share: float) -> bool:
    """Whether a session is in the holdout. Its id decides, so that every hook agrees."""
    # Twice, because FNV spreads a difference in the last letter over few bits.
    return share > 0 and int(fnv1a(fnv1a(session))[-8:], 16) < share * 2**32
