"""Where a conversation's shell is, and whether a command depends on that. No I/O."""

import posixpath

from msgspec import Struct

from hotstove.base.paths import portable
from hotstove.base.redact import scrub
from hotstove.core.events import Call
from hotstove.shell.commands import layers
from hotstove.shell.parse import parse
from hotstove.shell.programs import BUILTINS, FILE_TOOLS, VIEWERS, head, word_set

_SAME_ANYWHERE = word_set(
    "aws az curl date echo gcloud gh glab kill kubectl lsof pgrep pkill printenv printf ps pwd seq ssh type "
    "uname which whoami"
) | (BUILTINS - {"[", "[[", "test", "cd", "pushd"})
_CHANGE_FOLDER = word_set("cd pushd Set-Location")
_GIT_TAKES_PATHS = word_set("add apply blame grep ls-files mv restore rm")


class ShellPlace(Struct, omit_defaults=True):
    """Its paths have passed the secret gate, so they are the same after it has been stored."""

    start: str = ""  # Where the client would return to.
    now: str = ""
    recorded: str = ""  # Where the transcript last had it.
    turn: str = ""


def began_away(place: ShellPlace, call: Call) -> bool:
    """Whether the call began where an earlier `cd` had left the shell. It moves `place` past the call."""
    before, after = scrub(portable(call.cwd)), scrub(portable(call.cwd_after))
    if before != place.recorded and not (call.turn and call.turn == place.turn):
        # No command moved it: the session began, was resumed, or entered a worktree.
        is_below = place.start and before.startswith(place.start + "/")
        if not is_below or "worktrees/" in before[len(place.start) :]:
            place.start = before
        place.now = before
    first_name = place.now[len(place.start) :].split("/")[1:2]
    if before == place.start and first_name and call.status == "ok" and f" {first_name[0]}/" in call.command:
        place.now = before  # A path from the root has worked, so the shell was there after all.
    away = place.now != place.start
    if after != place.start or after != before:
        place.now = after
    elif call.status == "ok" and _may_move(call.command) and "cd: " not in call.output:
        # Some clients go on recording the root, though the shell stays where the command took it.
        moved = scrub(_after(call.command, place.now))
        place.now = moved if moved.startswith(place.start + "/") else place.start
    place.recorded, place.turn = after, call.turn
    return away


def depends_on_folder(command: str) -> bool:
    """Whether it would do something else if it began in another folder. In doubt, it would."""
    piped, moved_at = False, 0
    for simple in parse(command).commands:
        moved_at = moved_at if simple.depth >= moved_at else 0
        argv = (layers([word.text for word in simple.words]) or [()])[-1]
        if moved_at:
            continue  # In a subshell that chose its own folder.
        if argv and argv[0] in _CHANGE_FOLDER and _is_absolute(argv[-1]):
            if not simple.depth:
                return False
            moved_at = simple.depth
        elif not all(_is_absolute(word.text) for word in simple.targets) or (argv and _depends(argv, piped)):
            return True
        piped = simple.joiner == "|"
    return False


def _depends(argv: tuple[str, ...], piped: bool) -> bool:
    operands = [word for word in argv[1:] if not word.startswith("-")]
    if piped or argv[0] in _SAME_ANYWHERE:
        return False
    if argv[0] == "git":
        if argv[1:2] == ("-C",):
            return not _is_absolute(argv[2] if argv[2:] else "")
        named = operands[1:] if head(argv)[-1] in _GIT_TAKES_PATHS else []
        after_dashes = argv[argv.index("--") + 1 :] if "--" in argv else ()
        return not all(map(_is_absolute, (*named, *after_dashes)))
    if argv[0] in VIEWERS or argv[0] in FILE_TOOLS:
        return not (operands and _is_absolute(operands[0 if argv[0] == "find" else -1]))
    return argv[0] != "docker" or not {"build", "compose"}.isdisjoint(operands)


def _may_move(command: str) -> bool:
    return "cd " in command or "Set-Location " in command


def _after(command: str, folder: str) -> str:
    for simple in parse(command).commands:
        if not simple.depth and len(simple.words) == 2 and simple.words[0].text in _CHANGE_FOLDER:
            target = portable(simple.words[1].text)
            if target[:1] in "~$-" or ":" in target:
                return ""
            if not folder.endswith("/" + posixpath.normpath(target)):
                folder = posixpath.normpath(posixpath.join(folder, target))
    return folder


def _is_absolute(word: str) -> bool:
    return word.startswith(("/", "~", "$")) or word[1:2] == ":"
