"""What a call's payload must hold to give a cue. A test holds it to `hook_calls.cues_of`."""

import re

from hotstove.core.recall.signs import (
    ERROR,
    FAILED,
    INPUT,
    INSIDE,
    OUTPUT,
    SHELL,
    TOOL,
    Clause,
    of_names,
    of_phrase,
    of_program,
)
from hotstove.miner.calls import alarms, cues, pitfalls
from hotstove.miner.calls import error_patterns as kinds

HIDDEN_FAILURE: Clause = [of_phrase(ERROR, each) for each in (*alarms.ALARMS, *alarms.SIGNS)]

# A kind that diagnosis gives to an error that is worded as another.
_ALSO_WORDED_AS = {
    kinds.COMMAND_NOT_FOUND: kinds.WRONG_PATH,
    kinds.MISSING_DEPENDENCY: kinds.COMMAND_NOT_FOUND,
    kinds.WRONG_ARGUMENT: kinds.WRONG_PATH,
    kinds.WRONG_DIRECTORY: kinds.WRONG_PATH,
}
_WITHOUT_A_WORDING = {
    kinds.COMMAND_NOT_FOUND: ("exit code 127",),
    kinds.WRONG_ARGUMENT: alarms.NO_TESTS_SIGNS,
}
_PLACEHOLDERS = r"#\w+|<[\w ]*>?|\b(in|via|None)\b"
_CAUSE_WORDS = 4
_FILE_TOOLS = {"read": ["read"], "edit": ["edit", "write"]}


def condition(cue: str) -> list[Clause] | None:
    """None if no tool call gives this cue."""
    family, colon, name = cue.partition(":")
    if family == "say" or cue.startswith(kinds.FAILED_CHECK):
        return None
    if cue[:1].isupper():
        return _of_failure(cue)
    if family == cues.CD:
        return [[SHELL], [sign for name in ("cd", "pushd", "location") for sign in of_program(name)]]
    if family + colon == cues.RUN:
        return [of_program(word) for word in name.split()]
    if family + colon == cues.TOOL:
        return [of_names(TOOL, [name])]
    if family + colon == cues.IN_FOLDER:
        return [[SHELL, INSIDE], of_names(INPUT, [name])]
    if family in _FILE_TOOLS:
        return [of_names(TOOL, _FILE_TOOLS[family]), [of_phrase(INPUT, name)], [INSIDE]]
    return [[SHELL]] if cue == cues.SHELL else [of_names(INPUT, [name])]


def _of_failure(cause: str) -> list[Clause] | None:
    kind, _, what = cause.partition(" ")
    if kind == "Remedy":
        if cause == pitfalls.STALE_FOLDER.cause:
            return [[SHELL], _worded_as(kinds.WRONG_PATH)]
        if cause == pitfalls.LONG_WAIT.cause:
            return [[SHELL], [FAILED], of_names(INPUT, ("sleep", "watch"))]
        same = [each for each in pitfalls.PITFALLS if f"{cause} ".startswith(f"{each.cause} ")]
        wordings = [of_phrase(ERROR, wording) for each in same for wording in each.wordings.split("|")]
        return [[SHELL], wordings] if same else None
    words = re.sub(_PLACEHOLDERS, " ", what).split()[:_CAUSE_WORDS]
    # A cause names words of the call, or a path that its error names.
    parts = INPUT + TOOL + (OUTPUT if kind in (kinds.WRONG_PATH, kinds.IGNORED_PATH, kinds.TOO_LARGE) else "")
    named = [of_names(parts, [re.sub(r"\d", " ", word)]) for word in words]
    if kind == kinds.UNEXPLAINED:
        return [*named, [FAILED, *HIDDEN_FAILURE]]
    return [*named, _worded_as(kind) + [FAILED] * (kind == kinds.TIMEOUT)]


def _worded_as(kind: str) -> Clause:
    related = (kind, _ALSO_WORDED_AS.get(kind), _ALSO_WORDED_AS.get(_ALSO_WORDED_AS.get(kind, "")))
    joined = [each.wordings for each in kinds.PATTERNS if each.kind in related]
    joined += [each.wordings for each in pitfalls.PITFALLS if each.kind == kind]
    wordings = [*"|".join(joined).split("|"), *_WITHOUT_A_WORDING.get(kind, ())]
    return [of_phrase(ERROR, each) for each in wordings if each] or [FAILED, *HIDDEN_FAILURE]
