"""When a mined lesson is due. The tool hook imports this, and passes `RULES` to the core's recall."""

from hotstove.base.fnv import fnv1a
from hotstove.base.json_lines import JsonObject
from hotstove.base.text import fold, words
from hotstove.core.hook_event import PROMPT_SUBMIT, SESSION_START, HookEvent
from hotstove.core.recall import AHEAD, FAILURE, MATCH, Due, Entry
from hotstove.core.recall.context import MatchContext, MinerRules

MOST_WARNINGS = 10  # In one conversation. Ranking keeps the average far lower.
SUBAGENT_SAVING = 0.3  # A subagent has a narrow task, so only the commonest mistakes open it.


class _Rules(MinerRules):
    """Most projects' hooks need no reading of calls, so that code is imported when it is used."""

    def hides_failure(self, command: str, output: str) -> bool:
        from hotstove.miner.calls.alarms import alarming_lines, may_hide

        if not (may_hide(command) and alarming_lines(output)):
            return False
        from hotstove.miner.failures import hides_failure

        return hides_failure(command, output)

    def cues(self, event: HookEvent, root: str) -> set[str]:
        if event.name == PROMPT_SUBMIT:  # Only lessons of format 1 have these.
            return {"say:" + word.removesuffix("s") for word in words(fold(event.text[:2000]))}
        from hotstove.miner.hook_calls import cues_of

        return cues_of(event, root)

    def folders(self, event: HookEvent, root: str) -> list[str]:
        from hotstove.miner.hook_calls import folders_of

        return folders_of(event, root)

    def subject(self, entry: Entry) -> str:
        """A pitfall's name, such as "zsh glob"."""
        names = [
            cause.removeprefix("Remedy ") for cause in entry.get("returns", ()) if cause.startswith("Remedy ")
        ]
        return next(iter(names), "")

    def has_failing_form(self, attempts: list[str], event: HookEvent, root: str) -> bool:
        from hotstove.miner.hook_calls import has_failing_form

        return has_failing_form(attempts, event, root)

    def occasion(self, entry: Entry, context: MatchContext, now: float) -> str:
        event = context.event
        if event.name == SESSION_START:
            return AHEAD if not event.agent or entry["weight"] >= SUBAGENT_SAVING else ""
        if not context.cues.isdisjoint(entry["returns"]):
            return FAILURE
        return "" if self.is_known_to(entry, event) or context.cues.isdisjoint(entry["precursors"]) else AHEAD

    def is_known_to(self, entry: Entry, event: HookEvent) -> bool:
        return entry.get("taught_by") == event.session and not event.agent

    def worth(self, entry: Entry, now: float) -> float:
        return float(entry["weight"])

    def allowed(
        self, ranked: list[Due], event: HookEvent, shown: list[JsonObject], settings: JsonObject, now: float
    ) -> list[Due]:
        if is_withheld(event.session, settings["learn.holdout"]):
            return [(entry, why) for entry, why in ranked if why == MATCH]
        answered = {row.get("lesson") for row in shown if row.get("occasion") == FAILURE}
        room = max(MOST_WARNINGS - sum(row.get("occasion") == AHEAD for row in shown), 0)
        warnings = [(entry, why) for entry, why in ranked if why == AHEAD and entry["id"] not in answered]
        return [(entry, why) for entry, why in ranked if why != AHEAD] + warnings[:room]


RULES: MinerRules = _Rules()


def is_withheld(session: str, share: float) -> bool:
    """Whether a session is in the holdout. Its id decides, so that every hook agrees."""
    # Twice, because FNV spreads a difference in the last letter over few bits.
    return share > 0 and int(fnv1a(fnv1a(session))[-8:], 16) < share * 2**32
