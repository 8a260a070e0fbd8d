"""What usually comes just before a mistake. A line said then still arrives in time."""

from hotstove.miner.mining.cues import run_cue, say_cue
from hotstove.miner.mining.records import Case
from hotstove.shell.programs import VIEWERS

_LEARNED = 2
_SUPPORT = 0.5  # The share of a mistake's sessions in which a cue must have come first.
_VAGUE_WORDS = ("run", "add", "api", "get", "list", "view", "show", "exec")


def precursors(cases: list[Case], established: bool) -> list[str]:
    found = [cue for case in cases for cue in case.detail.cues]
    for case in cases:
        found += _siblings(case, established)
    if established:
        found += _habitual(cases)
    return sorted(set(found))[:16]


def _siblings(case: Case, established: bool) -> list[str]:
    """Other uses of the same tool, and a prompt that asks for it."""
    head = case.detail.head
    if head[0] in VIEWERS or head[0] == "cd" or case.detail.cues:
        return []
    # From one session, the whole tool counts only if it was in use just before. git nearly always is.
    whole = established or (run_cue(head[0]) in case.detail.trail and head[0] not in ("git", "gh"))
    cues = [run_cue(*head[: 1 if whole else 2])]
    if established:
        cues += [say_cue(name) for name in head[1:] if name not in _VAGUE_WORDS and name.isalpha()]
    return cues


def _habitual(cases: list[Case]) -> list[str]:
    sessions: dict[str, set[str]] = {}
    for case in cases:
        for cue in case.detail.trail:
            sessions.setdefault(cue, set()).add(case.finding.session)
    needed = max(2, _SUPPORT * len({case.finding.session for case in cases}))
    common = [cue for cue, seen in sessions.items() if len(seen) >= needed and not cue.startswith("read:")]
    return sorted(common, key=lambda cue: (-len(sessions[cue]), -len(cue), cue))[:_LEARNED]
