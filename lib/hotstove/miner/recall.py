"""When a mined lesson is due, and how many warnings a conversation may get. The tool hook imports this.

Pass `RULES` to the core's recall.
"""

from hotstove.base.fnv import fnv1a
from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import DAY
from hotstove.core.hook_event import PROMPT_SUBMIT, SESSION_START, HookEvent
from hotstove.core.recall.context import AHEAD, FAILURE, MATCH, Due, Entry, MatchContext, MinerRules
from hotstove.core.recall.ranking import TENTATIVE

HALF_LIFE = 14 * DAY
FRESH = 3 * DAY  # How long a lesson from one session may take a spare line at session start.
# The most warnings that a conversation may have had, for it to get one more: from a tentative lesson as it
# opens, from an established one as it opens (unless its mistake is common), and from each on a precursor.
# RATION_LEVEL, which rises with the lines that recent sessions were shown, picks the row. Past the
# first, a lesson that has already warned is not shown again with its failure.
RATIONS = ((2, 2, 5, 6), (2, 2, 5, 6), (2, 2, 4, 6), (1, 2, 3, 5), (0, 2, 2, 4), (0, 2, 0, 3), (0, 1, 0, 2))
RATION_LEVEL = "thrift"  # Its name in history.db, and among the hooks' settings.
_COMMON = 0.15


class _Rules(MinerRules):
    """Most calls need no reading of errors, so that code is imported when it is used."""

    def hides_failure(self, command: str, output: str) -> bool:
        from hotstove.miner.shell.failure import diagnose

        return diagnose(command, output, False, None) is not None

    def cues(self, event: HookEvent) -> set[str]:
        from hotstove.miner.mining.cues import of_call, of_prompt

        if event.name == PROMPT_SUBMIT:
            return set(of_prompt(event.text))
        found = set(of_call(event.kind, event.command, event.paths))
        if event.command:
            from hotstove.miner.shell.failure import assess

            if failure := assess(event.command, event.output, event.failed, event.exit_code, event.timed_out):
                found.update((failure.cause, failure.family, failure.kind))
        return found

    def occasion(self, entry: Entry, context: MatchContext, now: float) -> str:
        event = context.event
        if event.name == SESSION_START:
            fresh = now - entry["last_seen"] < FRESH and not event.agent
            return AHEAD if entry["trust"] > TENTATIVE or fresh else ""
        if not context.cues.isdisjoint(entry["returns"]):
            return FAILURE
        if entry.get("taught_by") == event.session and not event.agent:
            return ""  # This conversation found the fix itself.
        return "" if context.cues.isdisjoint(entry["precursors"]) else AHEAD

    def worth(self, entry: Entry, now: float) -> float:
        """How likely its mistake is now, from how common it was when it last came up."""
        return float(entry["weight"] * 0.5 ** (max(now - entry["last_seen"], 0) / HALF_LIFE))

    def allowed(
        self, ranked: list[Due], event: HookEvent, shown: list[JsonObject], settings: JsonObject, now: float
    ) -> list[Due]:
        said = [(row.get("lesson"), row.get("occasion")) for row in shown]
        withheld, level = is_withheld(event.session, settings["learn.holdout"]), settings.get(RATION_LEVEL, 0)
        # A subagent has a narrow task, so fewer of the project's mistakes lie in its way.
        warned = sum(why == AHEAD for _, why in said) + bool(event.agent)
        chosen: list[Due] = []
        for entry, why in ranked:
            if (
                (why != MATCH and withheld)
                or (why == AHEAD and (entry["id"], FAILURE) in said)
                or (why == FAILURE and level and (entry["id"], AHEAD) in said)
            ):
                continue
            if why != AHEAD or warned < self._ration(entry, event, RATIONS[level], chosen, now):
                chosen.append((entry, why))
                warned += why == AHEAD
        return chosen

    def _ration(
        self, entry: Entry, event: HookEvent, rations: tuple[int, ...], chosen: list[Due], now: float
    ) -> int:
        """Each warning costs attention, so each further one has to be worth more."""
        spare, at_start, guesses, warnings = rations
        opening = event.name == SESSION_START
        if entry["trust"] == TENTATIVE:
            guessed = any(why == AHEAD and other["trust"] == TENTATIVE for other, why in chosen)
            return 0 if guessed else spare if opening else guesses
        return at_start if opening and self.worth(entry, now) < _COMMON else warnings


RULES: MinerRules = _Rules()


def is_withheld(session: str, share: float) -> bool:
    """Whether a session is in the holdout. Its id decides, so that every hook agrees."""
    # Twice, because FNV spreads a difference in the last letter over few bits.
    return share > 0 and int(fnv1a(fnv1a(session))[-8:], 16) < share * 2**32
