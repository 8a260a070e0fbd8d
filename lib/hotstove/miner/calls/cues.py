"""Cues: short strings for what a call has just done. They are all that triggers a mined lesson."""

from hotstove.miner.calls.actions import OUTSIDE, ROOT, Action, rooted
from hotstove.shell.programs import BUILTINS, is_name

SHELL = "shell"  # Any shell call.
CD = "cd"
RUN = "run:"
TOOL = "tool:"  # Any tool of this MCP server.
IN_FOLDER = "in:"

# Files that one set of lint rules covers.
_SAME_KIND = {
    **dict.fromkeys((".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"), ".ts"),
    ".pyi": ".py",
    ".mdx": ".md",
    ".yaml": ".yml",
    ".exs": ".ex",
    ".bash": ".sh",
    ".scss": ".css",
    ".h": ".c",
}


def ending_of(path: str) -> str:
    _, dot, ending = path.rpartition(".")
    return dot + ending.lower() if dot and ending.isascii() and ending.isalnum() and len(ending) <= 8 else ""


def file_kind(ending: str) -> str:
    return _SAME_KIND.get(ending, ending)


def endings_like(ending: str) -> list[str]:
    kind = file_kind(ending)
    return [kind, *[each for each, same in _SAME_KIND.items() if same == kind]]


def of_call(kind: str, actions: tuple[Action, ...], paths: tuple[str, ...], root: str) -> list[str]:
    if kind == "shell":
        return _of_steps(actions)
    if actions and actions[0].program.startswith("mcp__"):
        return [TOOL + actions[0].program.rpartition("__")[0]]
    return _of_files(kind, [rooted(path, root) for path in paths])


def of_format_1(actions: tuple[Action, ...]) -> list[str]:
    """Lessons that an earlier version exported may still have these."""
    return [RUN + " ".join(each.head) for each in actions] + [
        CD + ":absolute" for each in actions if each.moves
    ]


def _of_steps(actions: tuple[Action, ...]) -> list[str]:
    cues = [SHELL]
    for action in actions:
        if action.moves:
            cues.append(CD)
        elif not action.piped and action.program not in BUILTINS:
            cues += [RUN + " ".join(action.head[:count]) for count in (1, 2) if is_name(action.program)]
            cues += [RUN + word for word in action.launcher[:1] if is_name(word)]
        if action.folder not in ("", OUTSIDE):
            cues.append(IN_FOLDER + action.folder.partition("/")[0])
    return list(dict.fromkeys(cues))


def _of_files(kind: str, paths: list[str]) -> list[str]:
    """`paths` begin with ROOT if they are in the project."""
    cues = []
    for path in paths:
        if path.startswith(ROOT + "/"):
            folder, slash, _ = path.removeprefix(ROOT + "/").partition("/")
            cues += [f"{kind}:{ending_of(path)}"] * bool(ending_of(path)) + [IN_FOLDER + folder] * bool(slash)
    return cues
