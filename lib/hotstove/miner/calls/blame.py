"""Which step of a call an error is about, and which of its words. Only a word of that step is blamed."""

import re
from collections.abc import Callable, Sequence

from hotstove.base.named_tuple import NamedTuple
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import ROOT, Action
from hotstove.miner.calls.error_patterns import Blames, ErrorPattern
from hotstove.miner.calls.forms import marks_of
from hotstove.shell.commands import program_name
from hotstove.shell.programs import BUILTINS, FILE_TOOLS, VIEWERS, tool_name

_VARIABLE = r"\b(?!ERR_)[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|\b[A-Z]{4,}(?= environment| is not set)"
_BUILT = ("dist", "build", "gen", "pkg")
_NEAR = 80  # Characters on each side of the wording.
_LAUNCHERS_OWN = (kinds.WRONG_DIRECTORY, kinds.MISSING_ARGUMENT, kinds.MISSING_ENVIRONMENT)


class Blame(NamedTuple):
    action: Action
    word: str = ""
    lacks: str = ""  # The module or variable that it could not find. That is tool output.
    sure: bool = True


class _ErrorLine(NamedTuple):
    text: str
    wording: str
    below: str  # The next line.
    quoted: list[str]
    before: list[str]  # Its words from the wording back.
    after: list[str]


def blame(pattern: ErrorPattern, wording: str, lines: list[str], actions: Sequence[Action]) -> Blame | None:
    """None if the first line, though worded like this error, cannot be about these steps."""
    able = [each for each in actions if not pattern.programs or each.program in pattern.programs.split()]
    if not able or not (line := _read(lines, wording)):
        return None
    signer = speaker(line.text)
    able.sort(key=lambda each: (each.program != signer, each.piped))
    if not (found := _FINDERS[pattern.blames](line, able)):
        return None
    action = found.action
    if pattern.kind in (kinds.WRONG_DIRECTORY, kinds.MISSING_DEPENDENCY) and not found.sure:
        # The first step that needs a project, or its dependencies, is the one that fails without them.
        action = min(
            suspects(able, line.text),
            key=lambda each: pattern.kind == kinds.WRONG_DIRECTORY and len(each.head) == 1,
        )
        found = found._replace(action=action, sure=True)
    if action.shell and signer != action.program and signer in action.argv[1:3]:
        return found._replace(action=action.from_word(signer))  # Behind a wrapper that is not known as one.
    if action.launcher and _is_the_launchers(pattern, found, line.text):
        return found._replace(action=action.as_launcher())
    return found


def speaker(line: str) -> str:
    return program_name(line.partition(":")[0].strip())


def is_signed_by_shell(line: str) -> bool:
    return line.startswith(("(eval)", "+(eval)", "bash:", "zsh:", "sh:", "/bin/", "/usr/bin/bash"))


def suspects(actions: Sequence[Action], line: str) -> list[Action]:
    """The steps that an error may be about when it blames no word."""
    names = set(_names(line[:400].lower()))
    able = [each for each in actions if each.program not in BUILTINS and not each.moves and not each.prepares]
    preferences: tuple[Callable[[Action], bool], ...] = (
        lambda each: each.program != "echo",
        lambda each: each.program not in VIEWERS and not each.program.startswith(("Write-", "Select-")),
        lambda each: each.program in names or each.program == speaker(line),
        lambda each: not each.piped,
        lambda each: each.head[-1] in names,
        lambda each: each.acts,
        lambda each: each.program not in FILE_TOOLS and each.head != ("git", "add"),
    )
    for is_likelier in preferences:
        able = list(filter(is_likelier, able)) or able if len(able) > 1 else able
    return list({each.head: each for each in reversed(able)}.values())[::-1]


def without_host(address: str) -> str:
    return re.sub(r"^\w+://[^/]+|^localhost:\d+", "", address).partition("?")[0]


def _read(lines: list[str], wording: str) -> _ErrorLine | None:
    text = lines[0][-1200:].replace("İ", "I")  # In lower case, that letter is two.
    if (start := text.lower().find(wording)) < 0:
        return None
    end = start + len(wording)
    near = text[max(start - _NEAR, 0) : end + _NEAR].replace("n't", "nt")
    quoted = re.findall(r"""(?<!\w)['`‘“]([^\s'"`’”]+)['`’”]""", near) or re.findall(r'"([^\s"]+)"', near)
    after = _names(text[end:].removeprefix("s:"))  # "unrecognized arguments: --x"
    return _ErrorLine(text, wording, "".join(lines[1:]).strip(), quoted, _names(text[:start])[::-1], after)


def _names(text: str) -> list[str]:
    names = [name.rstrip(":.") for name in re.findall(r"""[^\s'"`‘’“”,;()\[\]{}]+""", text)]
    return [name for name in names if name.strip("-")]


def _is_the_launchers(pattern: ErrorPattern, found: Blame, line: str) -> bool:
    action = found.action
    if pattern.kind == kinds.UNKNOWN_FLAG or action.is_remote:
        in_launcher = found.word in action.launcher and found.word not in marks_of(
            action._replace(launcher=())
        )
        return in_launcher or pattern is kinds.NO_TERMINAL
    return pattern.kind in _LAUNCHERS_OWN and program_name(action.launcher[0]) in line[:30].lower()


def _step(line: _ErrorLine, able: list[Action], lacks: str = "") -> Blame | None:
    able = suspects(able, line.text)
    does_something = able and (able[0].acts or len(able[0].head) > 1)
    return Blame(able[-1], lacks=lacks, sure=len(able) == 1) if does_something else None


def _variable(line: _ErrorLine, able: list[Action]) -> Blame | None:
    return _step(line, able, name[0]) if (name := re.search(_VARIABLE, line.text)) else None


def _module(line: _ErrorLine, able: list[Action]) -> Blame | None:
    name = next(iter(line.quoted + line.after), "")
    is_own_source = name.startswith(("./", "../")) and not any(part in name for part in _BUILT)
    return None if is_own_source else _step(line, able, name)


def _flag(line: _ErrorLine, able: list[Action]) -> Blame | None:
    dashed = _first_flag(line.after[:4]) + _first_flag(line.before[:3])
    return _flag_among(dashed or line.after[:1] + line.quoted, able)


def _flag_before(line: _ErrorLine, able: list[Action]) -> Blame | None:
    is_an_option = line.before[1:2] == ["Option"]
    return _flag_among(line.before[:1] if is_an_option else _first_flag(line.before[:1]), able)


def _first_flag(names: list[str]) -> list[str]:
    return [name for name in names if name.startswith("-")][:1]


def _flag_among(names: list[str], able: list[Action]) -> Blame | None:
    for bare in (name.lstrip("-").partition("=")[0] for name in names):
        for action in able:
            flags = [word.partition("=")[0] for word in action.words if word.startswith("-")]
            if whole := [flag for flag in flags if flag.lstrip("-") in (bare, "no-" + bare)]:
                return Blame(action, whole[0])
        for action in able if len(bare) == 1 else ():
            for word in action.argv:  # One letter of several, or the first of a long option with one dash.
                if word.startswith("-") and word[1:].isalnum() and bare in word:
                    return Blame(action, word if len(word) > 4 else "-" + bare)
    return None


def _subcommand(line: _ErrorLine, able: list[Action], anywhere: bool = True) -> Blame | None:
    for name in line.quoted + line.after[:2] + line.before[:2]:
        for action in able:
            is_named = name in action.head[1:] or (name == action.argv[0] and bool(action.launcher))
            is_operand = anywhere and name in action.argv[1:5] and not name.startswith("-")
            if (is_named or is_operand) and action.shell and action.program not in VIEWERS:
                return Blame(action, name)
    return None


def _script(line: _ErrorLine, able: list[Action]) -> Blame | None:
    """For words that are said of anything, such as a table or a label."""
    return _subcommand(line, able, anywhere=False)


def _program(line: _ErrorLine, able: list[Action]) -> Blame | None:
    if line.wording.startswith(":") and not is_signed_by_shell(line.text):
        return None
    follows = line.text.lower().partition(line.wording)[2][:1] == ":" or line.wording.endswith("for")
    if not (name := next(iter(line.quoted or (line.after[-1:] if follows else line.before)), "")):
        return None
    for action in able:
        for word in (*action.launcher, action.argv[0]):
            if _bare_name(word) == _bare_name(name):
                return Blame(action, word) if re.fullmatch(r"[\w./<>+-]+", word) else None
    acting = [each for each in suspects(able, "") if each.acts]
    return Blame(acting[0], lacks=name) if acting else None


def _bare_name(program: str) -> str:
    return tool_name(program_name(program).lower())


def _path(line: _ErrorLine, able: list[Action]) -> Blame | None:
    if not able[0].shell:
        return _parameter(line, able)
    names = [re.sub(r"\\+", "/", name).rstrip("/") for name in line.after + line.before]
    given = [
        Blame(action, path)
        for action in able
        for word in action.words[0 if "/" in action.words[0] else 1 :]
        if (path := word.rpartition("=")[2].rstrip("/")) and (word not in action.head or "/" in word)
    ]
    exact = (each for name in names for each in given if name == each.word)
    tails = [("/" + each.word.removeprefix("./").removeprefix(ROOT + "/"), each) for each in given]
    return next(exact, None) or next(
        (each for name in names for tail, each in tails if name.endswith(tail)), None
    )


def _path_below(line: _ErrorLine, able: list[Action]) -> Blame | None:
    holders = (each for each in able if any(f"/{line.below}/" in f"/{word}/" for word in each.arguments))
    return next((Blame(each, line.below) for each in holders if line.below), None)


def _parameter(_: _ErrorLine, able: list[Action]) -> Blame | None:
    """The one that says what a tool is to work on."""
    pairs = [word.partition("=")[::2] for word in able[0].arguments]
    return next((Blame(able[0], value) for name, value in pairs if name.endswith(("path", "skill"))), None)


def _value(line: _ErrorLine, able: list[Action], first: Sequence[str] = ()) -> Blame | None:
    able = [each for each in able if each.acts or len(each.head) > 1 or each.program == speaker(line.text)]
    # What is wrong is mostly quoted first, unless it follows the wording at once.
    following = [name for name in line.after[:1] if name in line.quoted]
    for name in (*first, *following, *sorted(line.quoted, key=lambda name: name.startswith("-"))):
        for part in (name, name.rpartition(".")[2]):
            for action in able:
                if len(part) > 1 and part in marks_of(action) and part not in action.head:
                    return Blame(action, part)
    return None


def _next_word(line: _ErrorLine, able: list[Action]) -> Blame | None:
    return _value(line, able, line.after[:1])


def _target(_: _ErrorLine, able: list[Action]) -> Blame | None:
    return next((Blame(each, each.target.partition(" ")[2]) for each in able if each.target), None)


def _usage(line: _ErrorLine, able: list[Action]) -> Blame | None:
    asked = [each for each in able if each.argv[-1] not in ("--help", "-h", "help")]
    return next(
        (Blame(each) for each in asked if set(line.after[:1]) & set(map(program_name, each.argv[:2]))), None
    )


def _request(_: _ErrorLine, able: list[Action]) -> Blame | None:
    requests = []
    for action in able:
        addresses = [word for word in action.arguments if "/" in word and " " not in word and word[0] != "-"]
        if addresses and (action.program in ("curl", "wget", "http", "xh") or "api" in action.head):
            requests.append(Blame(action, without_host(addresses[0])))
    return requests[0]._replace(sure=len(requests) == 1) if requests else None


_FINDERS: dict[Blames, Callable[[_ErrorLine, list[Action]], Blame | None]] = {
    "step": _step,
    "flag": _flag,
    "flag before": _flag_before,
    "subcommand": _subcommand,
    "script": _script,
    "program": _program,
    "path": _path,
    "path below": _path_below,
    "value": _value,
    "next word": _next_word,
    "target": _target,
    "request": _request,
    "parameter": _parameter,
    "usage": _usage,
    "variable": _variable,
    "module": _module,
}
