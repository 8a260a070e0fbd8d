"""A call in normal form: for each of its steps, the tool, arguments, environment and folder."""

import posixpath
import re
from functools import lru_cache

from hotstove.base.named_tuple import NamedTuple
from hotstove.base.paths import portable
from hotstove.shell.commands import message_words, program_name
from hotstove.shell.parse import Command, is_assignment, parse
from hotstove.shell.programs import BUILTINS, INTERPRETERS, head, only_looks, tool_start, word_set

ROOT = "<root>"  # Stands for the project's folder at the start of an absolute path.
OUTSIDE = "<outside>"  # The folder of a step that ran outside the project, or in a place that cannot be told.
MESSAGE = "<message>"
POWERSHELL = "PowerShell"

# What a step has besides its words.
AFTER_CD = "<after cd>"  # Its own call chose its folder.
ABSOLUTE_CD = "<absolute cd>"
SCRIPT = "<inline script>"
MULTI_LINE = "<multi-line argument>"
PREPARED = "<prepared>"  # Its call changed the shell first, as by activating a virtual environment.
WRITES = "<writes>"
FILTERED = "<filtered>"  # What it printed went through something like `grep`.
OWN_TIMEOUT = "<own timeout>"  # Its call set one, in place of the client's.
UNCHECKED = "<unchecked>"  # Had it failed, the call's result might not show that.

_PREPARING = word_set(". alias conda eval fnm nvm source")
_QUESTIONS = word_set("[ [[ command grep test type which")
_SHELLS = word_set("bash dash sh zsh")
_SCRIPT_OPTIONS = word_set("-c -e -lc -ic --eval -Command")
_KEEP_ERRORS = word_set("cat head tail tee Select-Object Out-String")
_CHANGE_FOLDER = word_set("cd pushd Set-Location Push-Location")
_REMOTE_OPTIONS = word_set(
    "-i -o -p -l -J -F -e -u -w -d -f --env --user --workdir --env-file --distribution"
)
_TAKE_NO_VALUE = {("wsl", "-e"), ("docker", "-i"), ("docker", "-d"), ("podman", "-i"), ("ssh", "-f")}
_WORKSPACE_TOOLS = word_set("bun cargo go just make mvn npm pnpm poetry task turbo uv yarn")
_SELECTORS = word_set(
    "-C -F -p -pl -w --cwd --dir --directory --filter --manifest-path --package --prefix --project "
    "--workspace"
)
_MAX_STEPS = 48
_MAX_WORDS = 64
_WORD_CHARS = 600


class Action(NamedTuple):
    """One step of a command line, or one call of another tool."""

    argv: tuple[str, ...]  # For another tool: its name, then `--parameter=value` for each.
    head: tuple[str, ...]  # The program and its subcommands.
    launcher: tuple[str, ...] = ()  # What runs it: `uv run`, `sudo`, `ssh host`.
    env: tuple[str, ...] = ()  # NAME=value, with what earlier steps exported.
    folder: str = ""  # Relative to the project's root.
    via: str = ""  # Where it runs, if not in the usual shell: `ssh`, `docker exec`, PowerShell.
    traits: tuple[str, ...] = ()
    joiner: str = ""  # The operator after it.
    piped: bool = False  # It reads the output of the step before.
    shell: bool = True

    @property
    def program(self) -> str:
        return self.head[0]

    @property
    def words(self) -> tuple[str, ...]:
        return self.launcher + self.argv

    @property
    def arguments(self) -> tuple[str, ...]:
        """What follows the program, without its subcommands."""
        rest = list(self.argv[1:])
        for name in self.head[1:]:
            rest.remove(name)
        return tuple(rest)

    @property
    def target(self) -> str:
        """The package of a workspace that an option selects, as in `-p core`."""
        if self.program in _WORKSPACE_TOOLS or not _WORKSPACE_TOOLS.isdisjoint(self.launcher[:1]):
            for word, following in zip(self.words, (*self.words[1:], ""), strict=True):
                name, _, value = word.partition("=")
                if name in _SELECTORS and (name != "-p" or self.program == "cargo"):
                    return f"{name} {value or following}"
                if word == "--":
                    break
        return ""

    def as_launcher(self) -> "Action":
        """The same step, with its launcher taken for the tool."""
        return self._replace(
            argv=self.words, head=head(self.words), launcher=(), via=self.via * (self.via == POWERSHELL)
        )

    def from_word(self, program: str) -> "Action":
        """The same step, with all that stands before a program taken for its launcher."""
        at = self.argv.index(program)
        return self._replace(
            launcher=self.launcher + self.argv[:at], argv=self.argv[at:], head=head(self.argv[at:])
        )

    @property
    def acts(self) -> bool:
        """Whether it does more than look."""
        return not only_looks(self.argv) and "=" not in self.program and not self.program.startswith("Write-")

    @property
    def is_remote(self) -> bool:
        return self.via not in ("", POWERSHELL)

    @property
    def moves(self) -> bool:
        return self.program in _CHANGE_FOLDER

    @property
    def prepares(self) -> bool:
        return self.program in _PREPARING and self.head != ("conda", "run")


def actions_of(
    tool: str, kind: str, command: str, arguments: dict[str, str], cwd: str, root: str
) -> tuple[Action, ...]:
    if kind == "shell":
        actions = shell_actions(command, cwd, root, tool == POWERSHELL)
        if "timeout" in arguments:
            return tuple([each._replace(traits=(*each.traits, OWN_TIMEOUT)) for each in actions])
        return actions
    # A stale `old_string` or a file that was not read yet is no fact about the project.
    return () if kind in ("edit", "agent") else (_tool_action(tool, arguments, root),)


def checkout_of(cwd: str, root: str) -> str:
    """The root, or the worktree inside it that holds this folder."""
    cwd, root = portable(cwd), portable(root)
    may_be_inside = cwd.startswith(root) and "worktrees/" in cwd
    inside = may_be_inside and re.match(r"(?:/[^/]+){0,2}/\.?worktrees/[^/]+", cwd[len(root) :])
    return root + inside[0] if inside else root


@lru_cache(maxsize=512)
def shell_actions(command: str, cwd: str, root: str, powershell: bool = False) -> tuple[Action, ...]:
    if powershell:  # Near enough to bash, once its continuation and path characters are those of bash.
        command = command.replace("`\n", " ").replace("\\", "/")
        command = re.sub(r"(?<!&)& ", "", command)
    root = portable(root).rstrip("/")
    outer = Action((), (), via=POWERSHELL if powershell else "")
    return tuple(_actions(command, portable(cwd) or root, root, outer, 0)[:_MAX_STEPS])


def _tool_action(tool: str, arguments: dict[str, str], root: str) -> Action:
    root = portable(root).rstrip("/")
    argv = [f"--{name}={rooted(value, root)}" for name, value in sorted(arguments.items())]
    return Action((tool, *argv), (tool,), shell=False)


def _actions(command: str, cwd: str, root: str, outer: Action, nesting: int) -> list[Action]:
    found: list[Action] = []
    folders, exported, inherited = [cwd], outer.env, outer.traits  # One folder for each open subshell.
    simples = parse(command).commands[:_MAX_STEPS]
    for at, simple in enumerate(simples):
        folders = (folders + folders[-1:] * simple.depth)[: simple.depth + 1]
        prose = message_words(simple.words)
        texts = [MESSAGE if word in prose else word.text[:_WORD_CHARS] for word in simple.words[:_MAX_WORDS]]
        if not texts:
            continue
        words = tuple([rooted(text, root) for text in [word.text for word in simple.assignments] + texts])
        start, via = _tool_start(words)
        action = Action(
            argv=words[start:],
            head=head(words[start:]),
            launcher=outer.launcher
            + tuple([w for w in words[:start] if not is_assignment(w) and w != "env"]),
            env=exported + tuple([word for word in words[:start] if is_assignment(word)]),
            folder=_relative(folders[-1], root),
            via=via or outer.via,
            traits=inherited + _traits(simples, at, command),
            joiner=simple.joiner,
            piped=at > 0 and simples[at - 1].joiner == "|",
        )
        if nesting < 2 and (script := _script_in(action, bool(via), simple)):
            found += _actions(script, folders[-1], root, action, nesting + 1)
            continue
        found.append(action)
        if action.moves and len(texts) > 1:
            folders[-1] = _moved(folders[-1], texts[-1], root)
            inherited += (AFTER_CD, ABSOLUTE_CD) if portable(texts[-1])[:1] in "/~$" else (AFTER_CD,)
        elif action.program == "export":
            exported += tuple([word for word in action.argv[1:] if is_assignment(word)])
        elif action.prepares:
            inherited += (PREPARED,)
    return found


def _tool_start(words: tuple[str, ...]) -> tuple[int, str]:
    """Where the tool itself begins, and the wrapper that runs it somewhere else, if there is one."""
    first = next((at for at, word in enumerate(words) if not is_assignment(word)), 0)
    at, via = _remote_command(words[first:])
    at += first * bool(via)
    return at + tool_start(words[at:]), via


def _remote_command(words: tuple[str, ...]) -> tuple[int, str]:
    program = program_name(words[0])
    if program in ("ssh", "wsl"):
        at, operands, via = 1, int(program == "ssh"), program
    elif program in ("docker", "docker-compose", "kubectl", "oc", "podman") and "exec" in words[:6]:
        at, operands, via = words.index("exec") + 1, 1, f"{program} exec"
    else:
        return 0, ""
    if program in ("kubectl", "oc") and "--" in words:
        at, operands = words.index("--") + 1, 0
    while at < len(words) and (operands or words[at].startswith("-")):
        operands -= not words[at].startswith("-")
        at += 2 if words[at] in _REMOTE_OPTIONS and (program, words[at]) not in _TAKE_NO_VALUE else 1
    return (at, via) if at < len(words) else (0, "")


def _script_in(action: Action, remote: bool, simple: Command) -> str:
    """The command line that this step only hands to another shell."""
    by_shell = action.program in _SHELLS and action.argv[-2:-1] in (("-c",), ("-lc",), ("-ic",))
    return simple.words[-1].text if by_shell or (remote and " " in action.argv[0]) else ""


def _traits(simples: list[Command], at: int, command: str) -> tuple[str, ...]:
    simple, found = simples[at], []
    quoted = [word for word in simple.words if word.quoted]
    if program_name(simple.words[0].text) not in BUILTINS and any("\n" in word.text for word in quoted):
        found.append(MULTI_LINE)
    if not INTERPRETERS.isdisjoint([program_name(word.text) for word in simple.words[:6]]) and (
        simple.heredoc or any(word.text in _SCRIPT_OPTIONS for word in simple.words)
    ):
        found.append(SCRIPT)
    if any(not word.text.startswith(("/dev/", "/tmp/", "$null")) for word in simple.targets):
        found.append(WRITES)
    last = at
    while simples[last].joiner == "|" and last + 1 < len(simples):
        last += 1
    filters = [program_name(each.words[0].text) for each in simples[at + 1 : last + 1] if each.words]
    if not _KEEP_ERRORS.issuperset(filters):
        found.append(FILTERED)
    if _is_unchecked(simples, at, last, command, FILTERED in found):
        found.append(UNCHECKED)
    return tuple(found)


def _is_unchecked(simples: list[Command], at: int, last: int, command: str, filtered: bool) -> bool:
    """Whether both its exit code and its error message may be lost. `last` ends its pipeline."""
    later = [simple.joiner for simple in simples[last:-1]]
    if simples[last].joiner in ("||", "&") or simples[at].depth or _may_be_skipped(simples, at, command):
        return True
    if last == at and all(joiner == "&&" for joiner in later):
        return False
    errors = command[simples[at].words[-1].end :][:200]
    for separator in ("|", ";", "\n", "&&"):
        errors = errors.partition(separator)[0]
    if "2>&1" in errors and not simples[at].targets:
        return filtered
    return "2>" in errors or "&>" in errors


def _may_be_skipped(simples: list[Command], at: int, command: str) -> bool:
    """Whether the call may pass though this step never ran."""
    if not at:
        return False
    before, start = simples[at - 1], command[: simples[at].words[0].end]
    is_question = bool(before.words) and before.words[0].text in _QUESTIONS
    is_last = all(each.joiner in ("&&", "|") for each in simples[at:-1])
    in_a_branch = "then" in start and len(re.findall(r"[;\n]\s*then\s", start)) > len(
        re.findall(r"[;\n]\s*fi\b", start)
    )
    return before.joiner == "||" or in_a_branch or (before.joiner == "&&" and is_question and not is_last)


def rooted(word: str, root: str) -> str:
    if ":" in word:
        word = portable(word)
    return word.replace(root + "/", ROOT + "/") if root and word != root else ROOT if root else word


def _moved(folder: str, target: str, root: str) -> str:
    target = portable(target)
    if "show-toplevel" in target or "PROJECT_DIR" in target:
        return root + target.replace("}", ")").rpartition(")")[2] if "(" in target or "}" in target else root
    if target.startswith(("~/", "$HOME/")):
        # The home folder is not known here, but a path into the project ends with the root's last name.
        _, name, inside = target.partition("/" + posixpath.basename(root))
        return root + inside if name and inside[:1] in ("", "/") else OUTSIDE
    if "$" in target or target in ("-", "~"):
        return OUTSIDE
    # A hook is told where the call left the shell, which may be where this `cd` took it.
    arrived = folder != root and folder.endswith("/" + posixpath.normpath(target))
    return folder if arrived else posixpath.normpath(posixpath.join(folder, target))


def _relative(folder: str, root: str) -> str:
    if not (folder + "/").startswith(root + "/"):
        return OUTSIDE
    return folder[len(checkout_of(folder, root)) + 1 :]
