"""What a command line asks git to do to the working tree."""

from hotstove.base.paths import portable
from hotstove.shell.commands import joined
from hotstove.shell.steps import steps

_TAKES_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "-s", "--source")
_KEEPS_EDITS = frozenset(["-b", "-B", "--orphan", "--ours", "--theirs", "-p", "--patch", "-h", "--help"])


def actions(command: str, cwd: str) -> list[tuple[str, list[str]]]:
    """Each commit, and each command that discards edits with the absolute pathspecs that it names."""
    found: list[tuple[str, list[str]]] = []
    for step in steps(command):
        if step.program != "git":
            continue
        folder, words = joined(portable(cwd), portable(step.folder) or "."), list(step.argv[1:])
        while words and words[0].startswith("-"):
            option = words.pop(0)
            value = words.pop(0) if option in _TAKES_A_VALUE and words else ""
            folder = joined(folder, portable(value)) if option == "-C" else folder
        if words[:1] == ["commit"]:
            found.append(("commit", []))
        elif words and (pathspecs := _discarded(words[0], words[1:])):
            found.append((words[0], [joined(folder, portable(spec)) for spec in pathspecs]))
    return found


def _discarded(subcommand: str, arguments: list[str]) -> list[str]:
    at = arguments.index("--") if "--" in arguments else len(arguments)
    head, named = arguments[:at], arguments[at + 1 :]
    options = {word for word in head if word.startswith("-")}
    plain = [word for last, word in zip(["", *head], head, strict=False) if last not in _TAKES_A_VALUE]
    plain = [word for word in plain if word not in options]
    if options & _KEEPS_EDITS:
        return []
    if subcommand == "restore":
        index_only = options & {"--staged", "-S"} and not options & {"--worktree", "-W"}
        return [] if index_only else plain + named
    if subcommand == "checkout":  # Without `--`, a bare word is more likely a branch than a folder.
        return named or [word for word in plain if "." in word or word.endswith("/")]
    return ["."] if subcommand == "reset" and "--hard" in options else []
