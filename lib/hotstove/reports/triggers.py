"""When a lesson is shown, in plain words. They follow what the trigger index makes of it."""

from hotstove.base.text import fold, words
from hotstove.core import remembered
from hotstove.core.hook_event import POST_TOOL, PROMPT_SUBMIT, SESSION_START
from hotstove.core.lesson import Lesson, Match
from hotstove.core.recall.compiler import events_of

_CUES = {
    "run": "after {}",
    "say": "on a prompt with the word {}",
    "cd": "after a `cd`",
    "shell": "after the first shell call",
    "in": "after work in {}",
    "tool": "after a call to {}",
    "read": "after reading a {} file",
    "edit": "after editing a {} file",
}
_NEVER = "never, since its conditions cannot hold on its events"


def when_shown(lesson: Lesson) -> list[str]:
    """One phrase for each occasion."""
    is_fact = remembered.is_fact(lesson)
    events = [event for event in events_of(lesson) if not (is_fact and event == SESSION_START)]
    found = _of_cues(lesson, events) if lesson.trigger.returns else _of_match(lesson, events)
    return ["when any session starts"] * is_fact + found or [_NEVER]


def cues_in_words(cues: list[str], lesson: Lesson) -> list[str]:
    """Cues of one kind share a phrase. A tool stands for its subcommands."""
    names: dict[str, list[str]] = {}
    for cue in cues:
        if not any(cue.startswith(other + " ") for other in cues):
            kind, _, name = cue.partition(":")
            names.setdefault(kind, []).append(f'"{_whole(name, lesson)}"' if kind == "say" else f"`{name}`")
    return [_CUES.get(kind, "after {}").format(" or ".join(listed)) for kind, listed in names.items()]


def _whole(stem: str, lesson: Lesson) -> str:
    """A prompt's word is stored without its final s, and matches with or without one."""
    own = words(fold(f"{lesson.text} {lesson.failure}"))
    return next((word for word in own if word.removesuffix("s") == stem), f"{stem}(s)")


def _of_cues(lesson: Lesson, events: list[str]) -> list[str]:
    cues = [
        cue
        for cue in lesson.trigger.precursors
        if (PROMPT_SUBMIT if cue.startswith("say:") else POST_TOOL) in events
    ]
    return [
        *["when a session starts, if it ranks high enough"] * (SESSION_START in events),
        *cues_in_words(cues, lesson),
        *["when its failure returns"] * (POST_TOOL in events),
    ]


def _of_match(lesson: Lesson, events: list[str]) -> list[str]:
    match = lesson.trigger.match
    needs_a_call = match != Match(terms=match.terms)
    phrases = {POST_TOOL: _of_a_call(match)}
    if not needs_a_call:
        terms = _any(match.terms)
        phrases[PROMPT_SUBMIT] = f"on a prompt that mentions {terms}" if terms else "on any prompt"
        topics = f", if its project, branch or recent work mentions {terms}" if terms else ""
        phrases[SESSION_START] = f"when a session starts{topics}"
    where = f", for work in `{lesson.folder}/`" if lesson.folder else ""
    return [phrases[event] + where for event in events if event in phrases]


def _of_a_call(match: Match) -> str:
    verbs = {"runs": match.commands, "touches": match.paths, "mentions": match.terms}
    conditions = [f"{verb} {_any(values)}" for verb, values in verbs.items() if values]
    conditions += ["fails"] * match.errors
    call = f"call to {' or '.join(match.tools)}" if match.tools else "tool call"
    return f"after a {call} that {' and '.join(conditions)}" if conditions else f"after any {call}"


def _any(values: list[str]) -> str:
    return " or ".join(f"`{value}`" for value in values)
