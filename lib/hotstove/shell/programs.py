"""What is commonly known about programs: which part of a command is the tool, and what it is for."""

from hotstove.shell.commands import program_name, wrapped_from
from hotstove.shell.parse import is_assignment


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They show or reshape text, so an error in their output may be someone else's.
VIEWERS = word_set(
    "ack ag awk base64 basename bat cat cmp column comm cut date df diff dirname du echo egrep eza fd fgrep "
    "file find ggrep grep gsed head hexdump journalctl jq less ls lsof md5 md5sum more nl od pgrep printenv "
    "printf ps pwd readlink realpath rev rg sed seq sha256sum shasum sort stat strings tac tail tee tr tree "
    "type uname uniq wc whereis which whoami xxd yq"
)
BUILTINS = word_set(
    ": [ [[ cd command exit export false local popd pushd read set sleep test true unset wait"
)
FILE_TOOLS = word_set("chmod chown cp kill ln mkdir mv pkill rm rmdir tar touch unzip zip")
INTERPRETERS = word_set("bash dash fish node perl php powershell pwsh py python python3 ruby sh zsh")
_NO_SUBCOMMANDS = (
    VIEWERS
    | BUILTINS
    | FILE_TOOLS
    | INTERPRETERS
    | word_set(". curl eslint jest mypy prettier psql pytest rsync scp source sqlite3 ssh tsc wget")
)
WELL_KNOWN = word_set(
    "bun cargo docker gh git go kubectl make npm npx pip pnpm pytest python python3 tsc uv yarn"
)
_LAUNCHERS = word_set("bunx npx pnpx uvx")
_LAUNCHING_VERBS = {
    "run": word_set("conda hatch pdm pipenv pipx pixi poetry rye uv"),
    "exec": word_set("asdf bundle mise npm pnpm yarn"),
    "dlx": word_set("pnpm yarn"),
    "x": word_set("bun mise"),
}
_TAKE_A_VALUE = word_set(
    "-C -F -R -c -f -n -p -w --config --context --cwd --dir --directory --env-file --extra --file --filter "
    "--from --group --manifest-path --package --prefix --project --python --repo --with --workspace"
)
_GROUPED = word_set("aws az gcloud gh glab")
_GROUPS = word_set("compose config container image mod nextest stash tool volume workspace worktree")
_RUN_SCRIPTS = word_set("bun hatch mise npm nx pdm pixi pnpm turbo yarn")
_LOOKING = word_set(
    "--help --version -h blame branch checks describe diff doc env help info inspect list log logs ls "
    "ls-files outdated ps remote rev-parse search show status tasks tree version view watch why"
)


def tool_start(words: tuple[str, ...]) -> int:
    """Where the tool itself begins, past variables, wrappers and launchers such as `uv run`."""
    at = 0
    while at < min(len(words) - 1, 24) and (skip := _launcher_length(words[at : at + 16])):
        at += skip
    return at


def is_known_launcher(words: tuple[str, ...]) -> bool:
    """False for one that is only guessed from what follows it, and so may read the arguments itself."""
    return tool_start((*words, "tool")) == len(words)


def _launcher_length(words: tuple[str, ...]) -> int:
    if is_assignment(words[0]):
        return 1
    program, verb = program_name(words[0]), _next_operand(words, 1)
    if wrapped := wrapped_from(words):
        return wrapped
    if program.startswith("python") and words[1] == "-m":
        return 2 if len(words) > 2 else 0
    if verb == len(words) or program in _NO_SUBCOMMANDS:
        return 0
    if program in _LAUNCHERS:
        return verb
    if program in _LAUNCHING_VERBS.get(words[verb], ()):
        return _next_operand(words, verb + 1) % len(words)
    if program not in WELL_KNOWN and words[verb] in _LAUNCHING_VERBS and "--" in words[:-1]:
        wrapped = words.index("--") + 1
        return wrapped if is_name(words[wrapped]) else 0  # Flags and files are passed on to a task.
    # Something that is followed by a well-known tool is a wrapper around it.
    return int(words[1] in WELL_KNOWN and (program not in WELL_KNOWN or words[1] == "pip"))


def _next_operand(words: tuple[str, ...], at: int) -> int:
    while at < len(words) and words[at].startswith(("-", "+")):
        at += 2 if words[at] in _TAKE_A_VALUE else 1
    return min(at, len(words))


def tool_name(program: str) -> str:
    """Without a version: `python3.12` is `python`."""
    return program.rstrip("0123456789.") or program


def is_name(word: str) -> bool:
    """Whether a word could be a subcommand or a script, as opposed to a path, number or text."""
    bare = word.replace("-", "").replace(":", "").replace("_", "")
    return len(word) <= 32 and word[:1].islower() and bare.isascii() and bare.isalnum()


def head(argv: tuple[str, ...]) -> tuple[str, ...]:
    """A tool and its subcommands: `gh pr diff` of `gh pr diff 71 --stat`."""
    found = [program_name(argv[0])] if argv else []
    at = 0
    while (
        found and found[0] not in _NO_SUBCOMMANDS and len(found) < (5 if found[0] in ("az", "gcloud") else 3)
    ):
        at = _next_operand(argv, at + 1)
        if at == len(argv) or not is_name(argv[at]):
            break
        found.append(argv[at])
        runs_a_script = argv[at] == "run" and found[0] in _RUN_SCRIPTS
        if not (found[0] in _GROUPED or argv[at] in _GROUPS or runs_a_script):
            break
    return tuple(found)


def only_looks(argv: tuple[str, ...]) -> bool:
    """Whether a command reads or waits, and neither builds nor changes anything."""
    names = head(argv)
    if not names or names[0] in VIEWERS or names[0] in BUILTINS:
        return True
    if len(argv) == len(names) and names[-1] == "run" and names[0] in _RUN_SCRIPTS:
        return True  # It lists the scripts.
    return not _LOOKING.isdisjoint(names[1:]) or (
        argv[-1] in ("--help", "--list", "--version") and "--" not in argv
    )
