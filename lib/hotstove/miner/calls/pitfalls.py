"""Mistakes whose error proves both the cause and the fix, mostly because the shell itself objects.

Their fix is not a difference between two commands, so it is given here. None is told to an agent until it has
happened on this machine.
"""

from hotstove.base.named_tuple import NamedTuple
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import MULTI_LINE, SCRIPT

_ZSH = r"^(?:\(eval\)|zsh):(?:\w+:)?\d*:? ?"
_ANY_SHELL = r"^(?:\(eval\)|zsh|\S*bash|\S*sh):.*"


class Pitfall(NamedTuple):
    name: str  # Lesson ids come from it, so it never changes.
    kind: str
    wordings: str  # In lower case, joined by `|`. The output has one of them.
    line: str  # A regular expression for the error's line. Its group `word` must occur in the command.
    command: str  # A regular expression that the command line must match.
    text: str  # `{word}` is the error's group, and `{program}` the blamed step's.
    machine: bool = True  # It is about the shell or the system, so it holds in every project.
    clear: bool = True  # One session is enough.
    program: str = ""  # The step to blame. Otherwise it is the first that has the group, or a script.
    fails: tuple[str, ...] = ()  # Marks, beside the program, of a step whose success would refute it.
    works: tuple[str, ...] = ()  # Marks of a step that follows the advice, if no ordinary step has them.
    powershell: bool = False

    @property
    def cause(self) -> str:
        return f"Remedy {self.name}"

    @property
    def is_about_a_script(self) -> bool:
        return "{program}" in self.text


def _commit_rule(name: str, rules: str, advice: str) -> Pitfall:
    text = f"A commitlint hook checks the message of `git commit` here; {advice}."
    return Pitfall(
        f"commit {name}", kinds.REFUSED, rules, "", r"\bcommit\b", text, machine=False, program="git"
    )


GLOB = Pitfall(
    "zsh glob",
    kinds.UNMATCHED_GLOB,
    "no matches found:|unknown file attribute|number expected",
    _ZSH
    + "(?:no matches found: [^*?[(]*(?P<word>[*?[(][^/\\s]{0,12})?|unknown file attribute|number expected)",
    r"[*?\[(]",
    "The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches nothing; "
    "quote the pattern, path or URL, or look for files with `find`.",
)
EQUALS = Pitfall(
    "zsh equals",
    kinds.WRONG_SYNTAX,
    "= not found",
    _ZSH + "=+ not found",
    r"(^|\s)==",
    "The shell here is zsh, which fails on an unquoted word that starts with `=`, as in `echo ===`; quote "
    "it.",
)
# Not found by a wording: see `diagnosis._repeats_its_folder`.
STALE_FOLDER = Pitfall(
    "back to the root",
    kinds.WRONG_DIRECTORY,
    "",
    "",
    "",
    "The shell stays in the folder of the last `cd`{folders}, so a later relative `cd` or path can "
    "fail{commands}; use absolute paths, or go back to the repo root first.",
    machine=False,
)
# Not found by a wording either: the client reports the timeout.
LONG_WAIT = Pitfall(
    "waiting",
    kinds.TIMEOUT,
    "",
    "",
    r"\b(do|while|until)\b[\s\S]*\bsleep \d|--watch\b|\brun watch\b",
    "A call that polls or watches for minutes times out here; run it in the background, or set a longer "
    "timeout.",
    machine=False,
)

PITFALLS = (
    GLOB,
    EQUALS,
    Pitfall(
        "zsh variable",
        kinds.WRONG_SYNTAX,
        "read-only variable",
        _ZSH + "read-only variable: (?P<word>status)",
        "",
        "The shell here is zsh, where the variable `status` is read-only; use another name.",
    ),
    Pitfall(
        "zsh path",
        kinds.WRONG_SYNTAX,
        "command not found",
        _ZSH + "command not found",
        r"\b(for|read|local)( -r)?( \w+)? path\b|(^|[\s;])path=",
        "The shell here is zsh, where the variable `path` is `PATH`, so setting it hides every program; use "
        "another name.",
    ),
    Pitfall(
        "fish",
        kinds.WRONG_SYNTAX,
        "parse error|syntax error|+(eval):|bad pattern|command not found: and|command not found: end|set: ",
        r"^\+?(?:\(eval\)|zsh|\S*bash|set):",
        r"(?m)(^|;)\s*end\s*($|;|\|)|(^|;)\s*set -[xlg]+ \w+ \S|; and |\bin \(seq ",
        "The shell here is not fish, so `end`, `; and`, `set -x NAME value` and `(cmd)` fail; write POSIX "
        "syntax: `for …; do …; done`, `&&`, `export NAME=value`, `$(cmd)`.",
    ),
    Pitfall(
        "zsh word splitting",
        kinds.WRONG_SYNTAX,
        "no such file|not exist|not found|file name too long|not match any|no files matching",
        "",
        r"""(?s)\b(?P<name>\w+)=["'](?P<echoed>[^"'$\n]{3,300} [^"'$\n ]+)[^"'$]*["']"""
        r""".*(?<!")\$\{?(?P=name)\b""",
        "The shell here does not split an unquoted `$variable` into words (zsh), so a list in a string "
        "becomes one argument; write the words out directly, or use an array.",
    ),
    Pitfall(
        "backticks",
        kinds.WRONG_SYNTAX,
        "command not found",
        _ANY_SHELL + "command not found",
        r"""(?s) "(?!\$\(cat)[^"]*?(?<!\\)`(?P<echoed>[^`"\s]+)[^`"]*`""",
        "The shell runs text in backticks even inside double quotes; use single quotes, a quoted heredoc or "
        "a file.",
    ),
    Pitfall(
        "no bang",
        kinds.WRONG_SYNTAX,
        "\\!=",
        r"\\!=",
        r"(?<!\\)!=",
        "The shell here turns `!` into `\\!`, even in quotes, which breaks `!=` in jq and in scripts; write "
        "the test with `==` and `not`, or put the script in a file.",
    ),
    Pitfall(
        "cmdlet",
        kinds.COMMAND_NOT_FOUND,
        "command not found",
        _ANY_SHELL
        + r"\b(?P<word>(?:Get|Set|New|Remove|Select|Where|ForEach|Test|Write|Out|Copy|Move)-[A-Z]\w+)",
        "",
        "The Bash tool does not run PowerShell, so cmdlets such as `{word}` are not found; use POSIX "
        "commands such as `ls`, `find` and `cat`.",
    ),
    Pitfall(
        "heredoc in PowerShell",
        kinds.WRONG_SYNTAX,
        "after redirection operator",
        "",
        "<<",
        "PowerShell has no `<<` heredoc; use a here-string (`@'…'@`) or a file.",
        powershell=True,
    ),
    Pitfall(
        "chain in PowerShell",
        kinds.WRONG_SYNTAX,
        "not a valid statement separator",
        "",
        r"&&|\|\|",
        "This PowerShell has no `&&` or `||`; use `;`, or `; if ($?) {{ … }}` to go on only after a success.",
        powershell=True,
    ),
    Pitfall(
        "windows backslashes",
        kinds.WRONG_SYNTAX,
        "no such file|not found|cannot find",
        r"\b[A-Z]:[A-Za-z]{3}[^\\/]*$",
        r"(^|[\s=])[A-Z]:\\\w",
        "The shell here is bash, which drops the backslashes of an unquoted Windows path; quote the path, or "
        "write it with forward slashes.",
    ),
    Pitfall(
        "windows paths",
        kinds.WRONG_SYNTAX,
        "enoent|cannot find module|no such file",
        r"'(?:[A-Z]:\\+(?:tmp|[a-z])\\|/[a-z]/)",
        r"""[(,] ?\\?['"]/(tmp|[a-z])/""",
        "A script given to `{program}` cannot open Git Bash paths such as `/tmp/…` or `/c/…`; use a relative "
        "path, or one with a drive letter.",
    ),
    Pitfall(
        "cmd syntax",
        kinds.WRONG_SYNTAX,
        "cd: too many arguments",
        "cd: too many arguments",
        r"\bcd /d ['\"]?[A-Za-z]:",
        "The shell here is bash and not cmd, so `cd /d` fails; drop `/d`, and write the path with forward "
        "slashes.",
    ),
    Pitfall(
        "double slash",
        kinds.WRONG_SYNTAX,
        "argument/option|invalid switch|parameter format",
        r"\b[A-Z]:/",
        r" /[A-Za-z]+\b(?!/)",
        "Git Bash takes a switch such as `/F` for a path; double the slash, as in `//F`.",
    ),
    Pitfall(
        "BSD sed",
        kinds.WRONG_SYNTAX,
        "invalid command code|undefined label|extra characters|expects \\ followed|bad flag in|unterminated",
        r'^sed: \d+: "[\w./~-]+( \.\.\.)?":',
        r"\bsed( -E)? -i (?!''|\"\")",
        "`sed` here is BSD's, whose `-i` needs a suffix; use `sed -i ''`.",
        program="sed",
        works=("sed", "-i "),
    ),
    Pitfall(
        "GNU sed",
        kinds.WRONG_SYNTAX,
        "can't read",
        r"^sed: can't read [^ ]*[/|#].*[/|#]",
        r"\bsed -i (''|\"\")",
        "`sed` here is GNU's, which takes no `''` after `-i`; leave it out.",
        program="sed",
        fails=("-i ",),
    ),
    Pitfall(
        "find pattern",
        kinds.WRONG_SYNTAX,
        "must precede expression",
        "^find: ",
        r"name [^\s'\"]*\*",
        "The shell expands an unquoted pattern before `find` sees it; quote the pattern.",
        program="find",
    ),
    Pitfall(
        "multi-line script",
        kinds.WRONG_SYNTAX,
        "syntaxerror|indentationerror",
        r"^(?:Syntax|Indentation)Error: ",
        "",
        "A multi-line script in the argument of `{program} {word}` breaks here; write it to a file and run "
        "that.",
        clear=False,
        fails=(SCRIPT, MULTI_LINE),
    ),
    Pitfall(
        "go package",
        kinds.MISSING_ARGUMENT,
        "[command-line-arguments.test]",
        "^# command-line-arguments",
        r"\bgo test\b[^|;&]*\.go\b",
        "`go test` on single files misses the rest of their package; give it the package's folder, and "
        "`-run`.",
        machine=False,
        program="go",
    ),
    Pitfall(
        "guessed repository",
        kinds.WRONG_ARGUMENT,
        "could not resolve to a repository",
        "Could not resolve to a Repository",
        r"\bgh\b",
        "`gh` has failed on a guessed repository owner or name; take them from `gh repo view --json "
        "nameWithOwner`, or let `gh` use this checkout's remote.",
        machine=False,
        program="gh",
    ),
    Pitfall(
        "trunk in a worktree",
        kinds.REFUSED,
        "already checked out|already used by worktree",
        "'(?:main|master)' is already",
        r"\b(git|gh)\b",
        "In a worktree, checking out the main branch fails, since another worktree has it; branch from its "
        "remote copy (such as `origin/main`), and run `gh pr merge` without `--delete-branch`.",
        machine=False,
    ),
    Pitfall(
        "sleep",
        kinds.REFUSED,
        "blocked: sleep|blocked: standalone sleep|blocked: start-sleep",
        "^Blocked: ",
        r"(?i)\bsleep\b",
        "The client blocks a call that starts with a long `sleep`; wait with an `until` loop or the tool's "
        "own `--watch`, or run the command in the background.",
    ),
    _commit_rule(
        "type", "[type-empty]|[type-enum]", "start the subject with a conventional type, such as `fix:`"
    ),
    _commit_rule("length", "[header-max-length]|[subject-max-length]", "keep the subject line short"),
    _commit_rule("body", "[body-max-line-length]|[footer-max-line-length]", "wrap the lines of the body"),
    _commit_rule("case", "[subject-case]", "start the subject in lower case"),
    _commit_rule("scope", "[scope-enum]|[scope-empty]", "give it one of the allowed scopes"),
)
BY_NAME = {pitfall.name: pitfall for pitfall in (*PITFALLS, STALE_FOLDER, LONG_WAIT)}
