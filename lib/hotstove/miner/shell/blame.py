"""Which step of a command line an error is about, and which of its words."""

from __future__ import annotations

from hotstove.miner.shell import signs
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, VIEWERS
from hotstove.shell.steps import Step, main_step

_SEPARATORS = dict.fromkeys(map(ord, "'\"`‘’“”,;()[]"), " ")
_QUOTES = dict.fromkeys(map(ord, '"`‘’“”'), "'")
_SHELLS = ("(eval)", "bash:", "zsh:", "sh:", "/bin/", "/usr/bin/bash")
_HAVE_A_LANGUAGE = frozenset(["awk", "egrep", "find", "grep", "jq", "rg", "sed", "yq", "psql", "sqlite3"])
_BUILT = ("dist", "build", "gen", "pkg")
_INLINE_OPTIONS = frozenset(["-c", "-e", "-lc", "-ic", "--eval", "-Command", "--jq"])


class Blame:
    def __init__(self, step: Step, word: str = "", unseen: str = "") -> None:
        self.step = step
        self.word = word  # What the error names, if the command holds it.
        self.unseen = unseen  # What it names otherwise. That is tool output: no lesson may show it.


def is_inline(step: Step) -> bool:
    """Whether a step carries program text of its own."""
    return not _INLINE_OPTIONS.isdisjoint(step.words) or (step.heredoc and step.program in INTERPRETERS)


def blame(kind: str, phrase: str, wording: str, line: str, steps: list[Step]) -> Blame | None:
    """None if the line, though worded like this kind of error, cannot be about these steps."""
    at = line.lower().find(wording)
    after, before = _names(line[at + len(wording) :]), _names(line[:at])[::-1]
    speaker = program_name(line.partition(":")[0].strip())
    # The step that signed the message comes first, and what merely filters output comes last.
    suspects = sorted(steps, key=lambda step: (step.program != speaker, step.piped))
    # After a closing quote, such words are said of anything: a table, a container, a label.
    vague = wording.startswith('"')
    if kind == signs.UNKNOWN_FLAG and vague:
        return _flag([name for name in before[:1] if name.startswith("-")], suspects)
    if kind == signs.UNKNOWN_FLAG:
        return _flag(before[:3] if phrase == signs.MISPLACED else after[:6] + before[:2], suspects)
    if kind == signs.UNKNOWN_SUBCOMMAND:
        found = _subcommand(_quoted(line) + after[:2] + before[:2], suspects)
        return None if found and vague and found.word not in found.step.head else found
    if wording == ": not found" and not line.startswith(_SHELLS):
        return None
    if kind == signs.COMMAND_NOT_FOUND:
        return _program(
            (_quoted(line) or (after if line[at + len(wording) :][:1] == ":" else before))[:1], steps
        )
    if kind == signs.UNMATCHED_GLOB:
        return _glob(line, steps)
    if kind == signs.IGNORED_PATH:
        return _ignored(line.rpartition("\n")[2].strip(), steps)
    if kind == signs.WRONG_PATH:
        return _path(after + before, suspects) or _unseen_path(_quoted(line), steps)
    if phrase in (signs.EQUALS, signs.RESERVED):
        return _zsh(phrase, after, steps) if line.startswith(_SHELLS) else None
    if phrase == signs.TOO_MANY:
        return _surplus(_quoted(line), speaker, suspects)
    if kind == signs.WRONG_SYNTAX:
        return _syntax(line, speaker, suspects)
    if kind == signs.WRONG_ARGUMENT and phrase != signs.UNFIT:
        return _argument(_quoted(line), after, speaker, suspects, wording)
    return _whole(kind, phrase, wording, line, steps)


def _names(text: str) -> list[str]:
    names = [name.rstrip(":.") for name in text.translate(_SEPARATORS).split()]
    return [name for name in names if name.strip("-")]


def _quoted(line: str) -> list[str]:
    text = line.replace("n't", "nt").translate(_QUOTES)
    return [name for name in text.split("'")[1:-1:2] if name and " " not in name]


def _flag(names: list[str], steps: list[Step]) -> Blame | None:
    for name in names:
        bare = name.lstrip("-").partition("=")[0]
        for step in steps:
            flags = [word.partition("=")[0] for word in step.words if word.startswith("-")]
            if whole := [flag for flag in flags if flag.lstrip("-") in (bare, "no-" + bare)]:
                return Blame(step, whole[0])
        for step in steps if len(bare) == 1 else ():
            for word in step.words:
                if word.startswith("-") and word[1:].isalnum() and bare in word:
                    return Blame(step, word if step.program == "find" else "-" + bare)
    return None


def _subcommand(names: list[str], steps: list[Step]) -> Blame | None:
    able = [step for step in steps if step.program not in VIEWERS]
    return next((Blame(step, name) for name in names for step in able if name in step.words[1:8]), None)


def _glob(line: str, steps: list[Step]) -> Blame | None:
    pattern = line.rpartition(": ")[2]
    globs = [Blame(step, word) for step in steps for word in step.globs]
    # The list of a `for` loop belongs to no step.
    loop = [Blame(main_step(steps))] if line.startswith(_SHELLS) else []
    return next(iter([each for each in globs if each.word == pattern] + globs + loop), None)


def _program(names: list[str], steps: list[Step]) -> Blame | None:
    for name in names:
        for step in steps:
            launch = step.words[: len(step.words) - len(step.argv) + 1]
            if word := next((word for word in launch if program_name(word).lower() == name.lower()), ""):
                return Blame(step, word)
    acting = [step for step in steps if step.acts]
    return Blame(main_step(acting), unseen=names[0]) if names and acting else None


def _ignored(path: str, steps: list[Step]) -> Blame | None:
    for step in steps:
        if "add" in step.head:
            inside = path and any(f"/{path}/" in f"/{word}/" for word in step.argv)
            return Blame(step, path) if inside else Blame(step, unseen=path)
    return None


def _path(names: list[str], steps: list[Step]) -> Blame | None:
    for exact in (True, False):
        for name in [name.replace("\\\\", "/").replace("\\", "/").rstrip("/") for name in names]:
            for step in steps:
                for word in step.words if "/" in step.words[0] else step.words[1:]:
                    path = word.rpartition("=")[2].rstrip("/")
                    named = name == path if exact else name.endswith("/" + path.removeprefix("./"))
                    if path and named and (word not in step.head or "/" in word):
                        return Blame(step, path)
    return None


def _unseen_path(names: list[str], steps: list[Step]) -> Blame | None:
    """A file that a script or a tool looked for by itself."""
    acting = [step for step in steps if step.acts]
    return Blame(main_step(acting), unseen=program_name(names[0])) if names and acting else None


def _zsh(phrase: str, after: list[str], steps: list[Step]) -> Blame | None:
    start = "==" if phrase == signs.EQUALS else f"{''.join(after[:1])}="
    holders = (step for step in steps if any(word.startswith(start) for word in step.words))
    return next((Blame(step, start.rstrip("=") or start) for step in holders), None)


def _surplus(quoted: list[str], speaker: str, steps: list[Step]) -> Blame | None:
    """Which argument was one too many differs each time, so none is blamed."""
    able = [step for step in steps if step.program == speaker or len(step.head) > 1]
    return next((Blame(step) for step in able if not quoted or quoted[0] in step.argv), None)


def _syntax(line: str, speaker: str, steps: list[Step]) -> Blame | None:
    """A syntax error in a source file is ordinary work; one in the command line is not."""
    for step in steps:
        if step.program == speaker and speaker in _HAVE_A_LANGUAGE:
            return Blame(step)
    if inline := [step for step in steps if is_inline(step) and step.program not in VIEWERS]:
        return Blame(inline[0])
    return Blame(main_step(steps)) if line.startswith(_SHELLS) else None


def _argument(
    quoted: list[str], after: list[str], speaker: str, steps: list[Step], wording: str
) -> Blame | None:
    able = [step for step in steps if step.acts or len(step.head) > 1]
    if wording == "no projects matched":
        pairs = ((step, pair) for step in able for pair in zip(step.words, step.words[1:], strict=False))
        return next((Blame(step, name) for step, (flag, name) in pairs if flag in ("--filter", "-F")), None)
    # What is wrong is mostly named last, after whatever it was looked for in.
    likeliest = {"not contain ": after[-1:], "target named": after[:1]}.get(wording, []) if quoted else []
    values_first = sorted(quoted, key=lambda name: not name.startswith("-"))[::-1]
    for name in likeliest + values_first:
        # A query may hold the halves of `owner/name` apart.
        for part in (name, name.partition("/")[0]):
            if holders := [step for step in able if len(part) > 1 and _holds(step, part)]:
                return Blame(holders[0], part)
    if wording == "usage: ":
        asked = [step for step in steps if step.argv[1:] and step.argv[-1] not in ("--help", "-h", "help")]
        return next((Blame(step) for step in asked if after[:1] == [step.program]), None)
    for step in steps:
        signed = step.program == speaker
        if signed and wording in ("invalid ", "illegal ", "unrecognized "):
            return Blame(step, after[-1] if after and after[-1] in step.argv[1:] else "")
        if step.program == "gh" and speaker in ("GraphQL", "gh"):
            return Blame(step)
        blames = step.acts and (signed or speaker.lower() in ("error", "fatal"))
        if blames and after and _holds(step, after[-1]):
            return Blame(step, after[-1])
    return None


def _holds(step: Step, name: str) -> bool:
    pieces = " ".join(step.argv[1:]).translate(_SEPARATORS).replace("=", " ").replace(":", " ").split()
    return name in step.argv[1:] or name in pieces


def _whole(kind: str, phrase: str, wording: str, line: str, steps: list[Step]) -> Blame | None:
    """An error that is about a command as a whole."""
    able = [step for step in steps if step.acts] or [step for step in steps if len(step.head) > 1]
    if not able:
        return None
    if phrase in signs.OF_VERSION_CONTROL:
        able = [step for step in steps if step.program in ("git", "gh")]
        able = [step for step in able if "commit" in step.head or phrase not in signs.MESSAGE_RULES]
        if not able:
            return None
    if kind == signs.WRONG_DIRECTORY:
        # The first to need a project is the one that failed: a named tool, or one with subcommands.
        return Blame(
            min(able, key=lambda step: (step.program not in _names(line.lower()), len(step.head) == 1))
        )
    step = main_step(able)
    if wording in ("not set", "must be set", "missing ", "is required", "keyerror: ", "unbound variable"):
        variables = [name for name in _names(line) if name.isupper() and "_" in name and name.isidentifier()]
        variables = [name for name in variables if not name.startswith("ERR_")]
        return Blame(step) if variables else None
    if kind == signs.MISSING_DEPENDENCY:
        name = (_quoted(line) or _names(line)[-1:] or [""])[0]
        if name.startswith(("./", "../")) and not any(part in name for part in _BUILT):
            return None  # A wrong import in the project's own source.
        return Blame(step, name) if name in step.words else Blame(step, unseen=name)
    return Blame(step)
