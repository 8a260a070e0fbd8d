"""How common tools word a failure. This is data: the miner also learns from errors that are not here.

A wording tells the kind of error and what it blames. That is what lets one session be enough, and what finds
an error behind a pipe. The first pattern that fits decides.
"""

from hotstove.base.named_tuple import NamedTuple

UNKNOWN_FLAG = "UnknownFlag"
UNKNOWN_SUBCOMMAND = "UnknownSubcommand"
COMMAND_NOT_FOUND = "CommandNotFound"
WRONG_DIRECTORY = "WrongDirectory"
WRONG_PATH = "WrongPath"
WRONG_SYNTAX = "WrongSyntax"
WRONG_ARGUMENT = "WrongArgument"
MISSING_ARGUMENT = "MissingArgument"
MISSING_DEPENDENCY = "MissingDependency"
MISSING_ENVIRONMENT = "MissingEnvironment"
UNMATCHED_GLOB = "UnmatchedGlob"
IGNORED_PATH = "IgnoredPath"
PERMISSION_DENIED = "PermissionDenied"
REFUSED = "Refused"
TIMEOUT = "Timeout"
TOO_LARGE = "TooLarge"
FAILED_CHECK = "FailedCheck"
TRANSIENT = "Transient"  # It says nothing about the call, so nothing is learned from it.
UNEXPLAINED = "Unexplained"

# What to look for in the line and in the call. `blame.py` has a function for each.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Blames = Literal[
        "step", "flag", "flag before", "subcommand", "script", "program", "path", "path below", "value",
        "next word", "target", "request", "parameter", "usage", "variable", "module",
    ]  # fmt: skip
else:
    Blames = str  # The tool hook imports this module, and does without `typing`.


class ErrorPattern(NamedTuple):
    kind: str
    phrase: str  # Fixed words for the error, which a lesson may use.
    wordings: str  # In lower case, joined by `|`.
    blames: Blames = "step"
    # Whether one fix that fits is enough. Otherwise the wording is too loose, and it takes two sessions.
    clear: bool = True
    # The phrase names a situation that the agent can see, so a pass in another one does not refute it.
    situational: bool = False
    programs: str = ""  # Only these say it.


def _of_git(kind: str, phrase: str, wordings: str, situational: bool = False) -> ErrorPattern:
    return ErrorPattern(kind, phrase, wordings, situational=situational, programs="git gh glab")


# Those that other code names.
UNKNOWN = ErrorPattern(UNEXPLAINED, "fails", "", clear=False)
TIMED_OUT = ErrorPattern(TIMEOUT, "times out", "", clear=False)
NO_TESTS = ErrorPattern(WRONG_ARGUMENT, "runs no tests", "", clear=False)
NO_TRUNK = ErrorPattern(WRONG_ARGUMENT, "has no branch", "")
NOT_FOUND = ErrorPattern(
    COMMAND_NOT_FOUND,
    "cannot find a program that it needs",
    "command not found|: not found|not recognized as|executable file not found|executable not found|"
    "failed to spawn|not determine executable|not locate executable|not find executable|was not found;|"
    "command you are looking for|no version is set for|no version set for",
    "program",
)
REJECTED_FLAG = ErrorPattern(
    UNKNOWN_FLAG,
    "rejects a flag",
    "unknown flag|unknown shorthand flag|unknown option|unknown switch|unknown primary|unknown predicate|"
    "unknown argument|unknown compiler option|unknown cli |unrecognized option|unrecognised option|"
    "unrecognized flag|unrecognized argument|unrecognized cli |unexpected argument|invalid option|"
    "invalid flag|illegal option|bad option|no such option|provided but not defined|wasn't expected|"
    "not expected in this|unsupported option|unknown long option|nonexistent flag|"
    "matches parameter name|unknown command line|unexpected parameter|unexpected keyword argument|"
    "unrecognized key|additional properties|unknown parameter",
    "flag",
)
MISPLACED_FLAG = ErrorPattern(
    UNKNOWN_FLAG, "wants a flag in another place", "must come before|must be first", "flag"
)
NOT_A_COMMAND = ErrorPattern(
    UNKNOWN_SUBCOMMAND,
    "is not a command",
    "unknown command|unknown subcommand|unrecognized subcommand|unrecognized command|no such command|"
    "no such subcommand|not a git command|not a docker command|invalid subcommand|no such tool|"
    "unknown help topic|misspelled or not recognized|has no command named|unsupported command",
    "subcommand",
)
UNKNOWN_SKILL = ErrorPattern(
    UNKNOWN_SUBCOMMAND, "is not a skill", "unknown skill|no such skill", "parameter", programs="Skill"
)
TOO_MANY = ErrorPattern(
    WRONG_ARGUMENT, "takes fewer arguments", "unexpected argument|accepts at most|arg(s), received"
)
USAGE = ErrorPattern(WRONG_ARGUMENT, "is called the wrong way", "usage: ", "usage", clear=False)
HTTP_ERROR = ErrorPattern(
    WRONG_ARGUMENT,
    "gets an HTTP error",
    'http 404|http 405|http 422|http 400|404 not found|"status":"404"|"status": "404"|returned error: 404|'
    "405 method not|cannot get /|cannot post /",
    "request",
    clear=False,
)
NO_SERVICE = ErrorPattern(
    MISSING_ENVIRONMENT,
    "cannot reach a service that it needs",
    "connect to the docker|connection refused|econnrefused",
)
NO_VARIABLE = ErrorPattern(
    MISSING_ENVIRONMENT,
    "lacks a variable",
    "not set|must be set|missing |is required|keyerror: |unbound variable|not defined in the env|"
    "variable not found",
    "variable",
)
NO_TERMINAL = ErrorPattern(
    MISSING_ENVIRONMENT, "wants a terminal", "not a tty|no tty|not a terminal|terminal is dumb"
)

PATTERNS = (
    ErrorPattern(
        TRANSIENT,
        "fails for the moment",
        "401 unauthorized|http 401|bad credentials|http 50|502 bad gateway|503 service|504 gateway|"
        "rate limit|too many requests|temporarily unavailable|try again later|not resolve host|"
        "connection reset|tls handshake timeout|econnreset|etimedout|network is unreachable|"
        "token has expired|i/o timeout|throttl|rate exceeded|connection closed|deadline exceeded|"
        "used by another process|socket hang up|unexpected eof|timed out waiting|"
        "timeouterror|request timed out",
    ),
    ErrorPattern(
        IGNORED_PATH, "refuses an ignored path", "are ignored by one of", "path below", programs="git"
    ),
    ErrorPattern(
        TOO_LARGE, "is too large to read whole", "exceeds maximum allowed", "parameter", programs="Read"
    ),
    UNKNOWN_SKILL,
    MISPLACED_FLAG,
    REJECTED_FLAG,
    REJECTED_FLAG._replace(
        wordings='" does not exist|" option does not|" was replaced by', blames="flag before"
    ),
    NOT_A_COMMAND,
    NOT_A_COMMAND._replace(wordings="invalid choice", blames="script"),
    ErrorPattern(
        UNKNOWN_SUBCOMMAND,
        "is not a target",
        "no rule to make target|not contain recipe|unknown target",
        "subcommand",
    ),
    ErrorPattern(
        UNKNOWN_SUBCOMMAND,
        "is not a task",
        "unknown task|no task |not find task|how to build task",
        "subcommand",
    ),
    ErrorPattern(
        UNKNOWN_SUBCOMMAND,
        "is not a task",
        '" does not exist|not found in root project|could not be found',
        "script",
    ),
    ErrorPattern(
        UNKNOWN_SUBCOMMAND,
        "is not a script",
        "missing script|script not found|_no_script|selected packages has|n't find a script",
        "subcommand",
    ),
    ErrorPattern(UNKNOWN_SUBCOMMAND, "is not a script or an installed program", '" not found', "script"),
    NOT_FOUND,
    ErrorPattern(
        WRONG_DIRECTORY,
        "finds no Go module",
        "go.mod file not found|not find main module|not contain main module|not contain modules|"
        "no go files in|matched no packages|is not in std|is not in goroot",
    ),
    ErrorPattern(
        WRONG_DIRECTORY,
        "finds no project",
        "not find `cargo.toml`|not a git repository|no makefile found|no configuration file provided|"
        "not read package.json|no package.json|n't find a package.json|no `pyproject.toml`|"
        "not find a pyproject|no justfile|not find a mix.|not locate gemfile|not find a tsconfig|"
        "_no_importer_manifest|no taskfile found|tsc: the typescript compiler|no configuration files|"
        "there is no pom|not contain a project|not contain a gradle|no pubspec.yaml|not find package.swift",
    ),
    ErrorPattern(
        MISSING_DEPENDENCY,
        "cannot find a module",
        "no module named|cannot find module|cannot find package|no required module|missing go.sum|"
        "go.mod needed|inconsistent vendoring|failed to resolve import|failed to resolve entry|"
        "node_modules missing|cannot load such file|attempted relative import",
        "module",
    ),
    ErrorPattern(
        MISSING_DEPENDENCY,
        "lacks something that must be installed or built",
        "no matching files found|executable doesn't exist|is not installed|not be installed|"
        "unchecked dependencies|failed to run custom build|library not found|cannot open shared object|"
        "pkg-config search path|locally installed gems",
    ),
    ErrorPattern(
        MISSING_ENVIRONMENT, "is the wrong package manager", "configured to use|unsupported url type"
    ),
    ErrorPattern(MISSING_ENVIRONMENT, "finds its lock file out of date", "_outdated_lockfile", clear=False),
    ErrorPattern(MISSING_ENVIRONMENT, "runs out of memory", "heap out of memory"),
    ErrorPattern(
        MISSING_ENVIRONMENT, "needs the virtual environment", "forget to activate|no virtual environment"
    ),
    ErrorPattern(MISSING_ENVIRONMENT, "needs cgo", "requires cgo"),
    ErrorPattern(MISSING_ENVIRONMENT, "may not change the system's Python", "externally-managed-env"),
    ErrorPattern(
        MISSING_ENVIRONMENT,
        "runs under the wrong toolchain",
        "requires go >=|requires rustc|requires a different python|unsupported engine|node.js version|"
        "node_module_version|only accepted on the nightly|not match go tool version|used to build golangci|"
        "unable to locate a java|unsupported class file|your ruby version is",
    ),
    NO_SERVICE,
    ErrorPattern(MISSING_ENVIRONMENT, "finds no credentials", "unable to locate credentials", clear=False),
    NO_VARIABLE,
    ErrorPattern(
        MISSING_ENVIRONMENT, "can fail on the console's encoding", "codec can't encode", situational=True
    ),
    NO_TERMINAL,
    ErrorPattern(
        WRONG_PATH,
        "cannot find a path",
        "not match any file|no such file or directory|directory not found|unknown revision or path|"
        "cannot find the path|cannot find path|can't open file|can't cd|path does not exist|"
        "file does not exist|no files matching",
        "path",
    ),
    _of_git(
        MISSING_ARGUMENT,
        "fails on a branch that has no upstream",
        "has no upstream|no tracking information",
        True,
    ),
    _of_git(
        REFUSED,
        "fails while another worktree has the branch",
        "already checked out|already used by worktree",
        True,
    ),
    _of_git(REFUSED, "fails until the branch is pushed", "must first push", True),
    _of_git(REFUSED, "is refused on your own pull request", "your own pull request", True),
    _of_git(REFUSED, "refuses to run over uncommitted changes", "have unstaged changes|would be overwritten"),
    _of_git(REFUSED, "is rejected while the branch is behind", "non-fast-forward|(fetch first)"),
    _of_git(REFUSED, "fails on a deprecated API", "is being deprecated"),
    _of_git(REFUSED, "is not allowed", "are not allowed|protected branch"),
    _of_git(MISSING_ARGUMENT, "stops when the branches have diverged", "reconcile divergent"),
    ErrorPattern(MISSING_ARGUMENT, "needs a build tag", "build constraints exclude"),
    ErrorPattern(MISSING_ARGUMENT, "needs a feature turned on", "requires the feature"),
    ErrorPattern(
        MISSING_ARGUMENT,
        "lacks a required argument",
        "must specify|must be specified|must provide|need to specify|specify which|required argument|"
        "are required|required flag|required when|missing required|missing argument|missing option|"
        "requires an argument|not determine which|only be used together|required variable|"
        "required parameter|: required|field required|required property",
    ),
    ErrorPattern(
        PERMISSION_DENIED,
        "is denied permission",
        "permission denied|operation not permitted|eacces|read-only file system",
    ),
    ErrorPattern(REFUSED, "finds its port taken", "address already in use|eaddrinuse", clear=False),
    HTTP_ERROR,
    ErrorPattern(WRONG_ARGUMENT, "finds no library to test", "no library targets"),
    TOO_MANY,
    # These name a word that the tool, the project or its schema does not have, which stays so.
    ErrorPattern(WRONG_ARGUMENT, "rejects a name", "no projects matched", "target"),
    ErrorPattern(
        WRONG_ARGUMENT,
        "rejects a name",
        "no such column|no such table|unknown column|not contain this feature|unrecognized file type",
        "next word",
    ),
    ErrorPattern(
        WRONG_ARGUMENT,
        "rejects a name",
        "unknown json field|unknown field|invalid choice|invalid value|invalid enum|n't accept argument|"
        "doesn't exist on type|package id specification|target named|no package found|is not supported|"
        "cannot be used with|cannot be used together|not supported with|mutually exclusive",
        "value",
    ),
    ErrorPattern(
        WRONG_ARGUMENT,
        "rejects an argument",
        "unknown |invalid |illegal |unrecognized |not found|not resolve |not match any |no such |"
        "not allowed|does not exist|doesn't exist|not find ",
        "value",
        clear=False,
    ),
    USAGE,
)
