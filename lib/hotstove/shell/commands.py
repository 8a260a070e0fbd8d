"""What a command line runs, says and touches."""

import posixpath

from hotstove.shell.parse import Word, is_assignment, parse

# Programs that only run their arguments, each with its options that take a value.
_WRAPPERS = {
    "sudo": ("-u", "-g", "-h", "-p", "-C", "-D"),
    "doas": ("-u",),
    "env": ("-u", "-C"),
    "time": ("-f", "-o"),
    "timeout": ("-s", "-k"),
    "gtimeout": ("-s", "-k"),
    "nice": ("-n",),
    "nohup": (),
    "exec": ("-a",),
    "command": (),
    "stdbuf": ("-i", "-o", "-e"),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-s", "-a", "-E"),
}
_MAX_WRAPPERS = 6
_TAKES_MESSAGES = frozenset(["git", "gh", "glab", "jj", "hg", "svn", "gt", "bd"])
_MESSAGE_OPTIONS = frozenset(["--message", "--body", "--title", "--notes", "--description", "--comment"])
_PRINTS_ITS_ARGUMENTS = ("echo", "printf")
_PATH_CHARS = 1024


def program_name(word: str) -> str:
    if word.isalpha():
        return word
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe") or word


def wrapped_from(argv: list[str] | tuple[str, ...]) -> int:
    """Where the command that `argv` merely wraps begins, or 0."""
    program = program_name(argv[0])
    if program not in _WRAPPERS or (program == "command" and argv[1:2] and argv[1] in ("-v", "-V")):
        return 0
    at = 1
    while at < len(argv) and (argv[at].startswith("-") or is_assignment(argv[at])):
        at += 2 if argv[at] in _WRAPPERS[program] else 1
    at += program.endswith("timeout")  # The duration.
    return at if at < len(argv) else 0


def layers(argv: list[str]) -> list[tuple[str, ...]]:
    """A simple command, then what is left as each wrapper is taken off."""
    found: list[tuple[str, ...]] = []
    while argv and len(found) <= _MAX_WRAPPERS:
        found.append((program_name(argv[0]), *argv[1:]))
        argv = argv[wrapped_from(argv) or len(argv) :]
    return found


def invocations(command: str) -> list[tuple[str, ...]]:
    """The argv of each simple command; that of a wrapped one both with and without its wrapper."""
    return [
        argv for simple in parse(command).commands for argv in layers([word.text for word in simple.words])
    ]


def spoken_text(command: str) -> str:
    """The command without heredoc bodies, or the messages of commits and pull requests."""
    script = parse(command)
    messages = [(word.start, word.end) for simple in script.commands for word in message_words(simple.words)]
    kept, at = [], 0
    for start, end in sorted(script.heredocs + messages):
        kept.append(command[at:start])
        at = max(at, end)
    return "".join([*kept, command[at:]])


def message_words(words: list[Word]) -> list[Word]:
    """The arguments that are prose for people."""
    programs = _TAKES_MESSAGES.intersection([program_name(word.text) for word in words[:4]])
    if not programs:
        return []
    # To git, -b names a branch and -t a template.
    short = "m" if "git" in programs else "mbt"
    found, expected = [], False
    for word in words:
        option, equals, _ = word.text.partition("=")
        cluster = option.startswith("-") and option[1:].isalpha() and len(option) <= 4
        attached = (equals and option in _MESSAGE_OPTIONS) or (word.quoted and option.startswith("-m"))
        if (expected and (word.quoted or not option.startswith("--"))) or attached:
            found.append(word)
            expected = False
        else:
            expected = option in _MESSAGE_OPTIONS or (cluster and option[-1] in short)
    return found


def mentioned_paths(command: str) -> list[str]:
    """Arguments and redirect targets that may be files, as seen from where the command began."""
    found: list[str] = []
    folders = [""]  # One for each open subshell.
    for simple in parse(command).commands:
        folders = (folders + folders[-1:] * simple.depth)[: simple.depth + 1]
        prose = set(message_words(simple.words))
        wrapped = layers([word.text for word in simple.words if word not in prose])
        argv = wrapped[-1] if wrapped else ("",)
        names = [word.text for word in simple.targets]
        names += [word.text for word in simple.words[:1] if "/" in word.text]
        if argv[0] not in _PRINTS_ITS_ARGUMENTS:
            names += [text.partition("=")[2] if text.startswith("-") else text for text in argv[1:]]
        paths = [joined(folders[-1], name) for name in names if _may_be_a_path(name)]
        found += paths
        if argv[0] in ("cd", "pushd") and paths and len(paths[-1]) <= _PATH_CHARS:
            folders[-1] = paths[-1]
    return list(dict.fromkeys(found))


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$")) or path[1:3] in (":/", ":\\")


def joined(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    return posixpath.normpath(path if is_absolute(path) else posixpath.join(folder, path))


def _may_be_a_path(text: str) -> bool:
    foreign = "\n" in text or "://" in text or "$(" in text or text.startswith("/dev/")
    return 0 < len(text) <= _PATH_CHARS and not foreign
