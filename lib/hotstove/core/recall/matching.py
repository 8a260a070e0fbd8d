"""Whether a trigger's `match` holds for an event, and the keys that find it without trying them all.

The index relies on one thing: if `failing(match, context)` is empty, then `keys_of(match)` and
`keys_in(context, ...)` have a key in common. A key's first character names its family.
"""

from hotstove.base.json_lines import JsonObject
from hotstove.base.text import fold, in_word, words
from hotstove.core.hook_event import PROMPT_SUBMIT
from hotstove.core.recall.context import MatchContext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

COMMAND, TERM, PATH, TOOL, ERROR, ALWAYS, CUE = "c", "t", "p", "o", "e", "*", "q"
_KEY_WORDS = 6
_KEY_CHARS = 16
_WHOLE_WORD_CHARS = 3


def failing(match: JsonObject, context: MatchContext) -> "Iterator[str]":
    """The categories that do not hold. `match` is compiled: see compiler.compile_match."""
    if "tools" in match and _tool_names(context).isdisjoint(match["tools"]):
        yield "tools"
    if "commands" in match and not any(
        list(argv[: len(prefix)]) == prefix for prefix in match["commands"] for argv in context.invocations
    ):
        yield "commands"
    if "errors" in match and not context.failed:
        yield "errors"
    if "terms" in match and not any(has_term(context.text, term) for term in match["terms"]):
        yield "terms"
    if "paths" in match:
        from hotstove.base.globs import glob_matches  # Each import shows in a tool hook's time.

        if not any(glob_matches(glob, path) for glob in match["paths"] for path in context.paths):
            yield "paths"


def in_scope(entry: JsonObject, context: MatchContext) -> bool:
    """Whether the event is work in a lesson's folder, if it has one. A prompt may name that folder."""
    if not (folder := entry.get("folder")):
        return True
    is_named = context.event.name == PROMPT_SUBMIT and has_term(context.text, fold(folder.rpartition("/")[2]))
    return is_named or context.is_in(folder)


def has_term(text: str, term: str) -> bool:
    """A term begins where a word does. `migration` finds `migrations`; `go` is too short to find `good`."""
    at = text.find(term)
    while at >= 0:
        end = at + len(term)
        cuts_in = at > 0 and in_word(term[0]) and in_word(text[at - 1])
        runs_on = end < len(text) and in_word(term[-1]) and in_word(text[end])
        if not cuts_in and not (runs_on and (len(term) <= _WHOLE_WORD_CHARS or term[-1].isdigit())):
            return True
        at = text.find(term, at + 1)
    return False


def keys_of(match: JsonObject) -> list[str]:
    """From its most selective category."""
    if "commands" in match:
        return [COMMAND + " ".join(prefix[:_KEY_WORDS]) for prefix in match["commands"]]
    if "terms" in match:
        return [TERM + _rarest_word(term)[:_KEY_CHARS] for term in match["terms"]]
    if "paths" in match:
        return [PATH + _fixed_part(glob) for glob in match["paths"]]
    if "tools" in match:
        return [TOOL + tool for tool in match["tools"]]
    return [ERROR if "errors" in match else ALWAYS]


def keys_in(context: MatchContext, families: str) -> set[str]:
    keys = {ALWAYS, TERM, PATH, *[TOOL + name for name in _tool_names(context)]}
    if COMMAND in families:
        for argv in context.invocations:
            keys.update(
                [COMMAND + " ".join(argv[:count]) for count in range(1, min(len(argv), _KEY_WORDS) + 1)]
            )
    if TERM in families:
        for word in {word[:_KEY_CHARS] for word in words(context.text)}:
            keys.update([TERM + word[:count] for count in range(1, len(word) + 1)])
    if PATH in families:
        for name in {name for path in context.paths for name in path.split("/")}:
            keys.update((PATH + name, f"{PATH}*.{name.rpartition('.')[2]}"))
    if ERROR in families and context.failed:
        keys.add(ERROR)
    if CUE in families:
        keys.update([CUE + cue for cue in context.cues])
    return keys


def _tool_names(context: MatchContext) -> set[str]:
    return {name.lower() for name in (context.event.tool, *context.event.aliases)}


def _rarest_word(term: str) -> str:
    return max(words(term), key=lambda word: (not word.isalpha(), len(word)), default="")


def _fixed_part(glob: str) -> str:
    """A name that any matching path has in it, else an extension, else nothing."""
    parts = glob.strip("/").removeprefix("./").split("/")
    if fixed := [part for part in parts if _is_literal(part)]:
        return max(reversed(fixed), key=len)
    _, dot, extension = parts[-1].rpartition(".")
    return f"*.{extension}" if dot and _is_literal(extension) and "[" not in parts[-1] else ""


def _is_literal(text: str) -> bool:
    return not any(wild in text for wild in "*?[")
