"""How common tools word an avoidable failure. The first sign that fits decides.

Each has a kind, the fixed phrase that a lesson may use for it, and its wordings in lower case.
"""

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
UNEXPLAINED = "Unexplained"

NOT_INSTALLED = "cannot find a program that it needs"
MISPLACED = "wants a flag in another place"
UNFIT = "finds no library to test"
TOO_MANY = "takes fewer arguments"
WRONG_WAY = "is called the wrong way"
RESERVED = "reserves that variable"
EQUALS = "expands a word that starts with ="
NO_TERMINAL = "wants a terminal"
OTHER_MANAGER = "is the wrong package manager here"
PORT_TAKEN = "finds its port taken"
LOST_BACKSLASHES = "loses the backslashes of a path"
POSIX_PATH = "cannot open a Git Bash path"

# What a commit hook asks of a message, by the names of commitlint's rules.
MESSAGE_RULES = {
    "start the subject with a conventional type, such as `fix:`": "[type-empty]|[type-enum]",
    "keep the subject line short": "[header-max-length]|[subject-max-length]",
    "wrap the lines of the body": "[body-max-line-length]|[footer-max-line-length]",
    "start the subject in lower case": "[subject-case]",
    "give it one of the allowed scopes": "[scope-enum]|[scope-empty]",
}

# Only git and its forges say these.
_VERSION_CONTROL = (
    (MISSING_ARGUMENT, "fails on a branch with no upstream", "has no upstream|no tracking information"),
    (REFUSED, "fails while another worktree has the branch", "already checked out|already used by worktree"),
    (REFUSED, "refuses to run over uncommitted changes", "have unstaged changes|would be overwritten"),
    (REFUSED, "needs the branch pushed", "must first push"),
    (REFUSED, "is rejected while the branch is behind", "non-fast-forward|(fetch first)"),
    (REFUSED, "fails on a deprecated API", "is being deprecated"),
    (REFUSED, "is not allowed in this repository", "are not allowed|protected branch"),
    (REFUSED, "is refused on your own pull request", "your own pull request"),
    (MISSING_ARGUMENT, "stops when the branches have diverged", "reconcile divergent"),
)
OF_VERSION_CONTROL = frozenset([phrase for _, phrase, _ in _VERSION_CONTROL] + [*MESSAGE_RULES])
_SIGNS = (
    *[(REFUSED, advice, wordings) for advice, wordings in MESSAGE_RULES.items()],
    (UNMATCHED_GLOB, "has a glob that matches nothing", "no matches found:"),
    (WRONG_SYNTAX, EQUALS, "= not found"),
    (WRONG_SYNTAX, RESERVED, "read-only variable"),
    (IGNORED_PATH, "refuses an ignored path", "are ignored by one of"),
    (UNKNOWN_FLAG, MISPLACED, "must come before|must be first"),
    (WRONG_SYNTAX, "takes an unquoted pattern for paths", "must precede expression"),
    (
        UNKNOWN_FLAG,
        "rejects a flag",
        "unknown flag|unknown shorthand flag|unknown option|unknown switch|unknown primary|unknown predicate|"
        "unknown argument|unknown compiler option|unknown cli |unrecognized option|unrecognised option|"
        "unrecognized flag|unrecognized argument|unrecognized cli |unexpected argument|invalid option|"
        "invalid flag|illegal option|bad option|no such option|provided but not defined|wasn't expected|"
        "not expected in this|unsupported option|was replaced by|"
        'unknown long option|nonexistent flag|" does not exist|" option does not',
    ),
    (
        UNKNOWN_SUBCOMMAND,
        "is not a command here",
        "unknown command|unknown subcommand|unrecognized subcommand|unrecognized command|no such command|"
        "no such subcommand|not a git command|not a docker command|invalid choice|invalid subcommand|"
        "no such tool|unknown help topic",
    ),
    (UNKNOWN_SUBCOMMAND, "is not a target here", "no rule to make target|not contain recipe"),
    (UNKNOWN_SUBCOMMAND, "is not a task here", 'unknown task|no task |not find task|" does not exist'),
    (
        UNKNOWN_SUBCOMMAND,
        "is not a script here",
        'missing script|script not found|_no_script|selected packages has|" not found|'
        "n't find a script|could not be found",
    ),
    (
        COMMAND_NOT_FOUND,
        NOT_INSTALLED,
        "command not found|: not found|not recognized as|executable file not found|executable not found|"
        "failed to spawn|not determine executable|not locate executable|not find executable|was not found;|"
        "command you are looking for",
    ),
    (
        WRONG_DIRECTORY,
        "finds no Go module",
        "go.mod file not found|not find main module|not contain main module|not contain package|"
        "not contain modules",
    ),
    (WRONG_DIRECTORY, "finds no Go files", "no go files in|no go files to|matched no packages"),
    (WRONG_DIRECTORY, "looks for the package in the standard library", "is not in std|is not in goroot"),
    (
        WRONG_DIRECTORY,
        "finds no project",
        "not find `cargo.toml`|not a git repository|no makefile found|no configuration file provided|"
        "not read package.json|no package.json|n't find a package.json|no `pyproject.toml`|"
        "not find a pyproject|no justfile|not find a mix.|not locate gemfile|not find a tsconfig|"
        "_no_importer_manifest|no taskfile found|tsc: the typescript compiler",
    ),
    (
        MISSING_DEPENDENCY,
        "cannot find a module",
        "no module named|cannot find module|cannot find package|no required module|missing go.sum|"
        "go.mod needed|inconsistent vendoring|failed to resolve import|failed to resolve entry|"
        "node_modules missing|cannot load such file|attempted relative import",
    ),
    (
        MISSING_DEPENDENCY,
        "lacks something that must be installed or built",
        "no matching files found|executable doesn't exist|is not installed|not be installed|"
        "unchecked dependencies|failed to run custom build|library not found|cannot open shared object|"
        "pkg-config search path",
    ),
    (MISSING_ENVIRONMENT, "does not trust its config file", "not trusted|is blocked. run|dubious ownership"),
    (
        MISSING_ENVIRONMENT,
        OTHER_MANAGER,
        "configured to use|unsupported url type|only install with an existing",
    ),
    (MISSING_ENVIRONMENT, "finds its lock file out of date", "_outdated_lockfile|needs to be updated"),
    (MISSING_ENVIRONMENT, "runs out of memory", "heap out of memory"),
    (MISSING_ENVIRONMENT, "needs the virtual environment", "forget to activate"),
    (MISSING_ENVIRONMENT, "needs cgo", "requires cgo"),
    (MISSING_ENVIRONMENT, "may not touch the system Python", "externally-managed-env|no virtual environment"),
    (
        MISSING_ENVIRONMENT,
        "runs under the wrong toolchain",
        "requires go >=|requires rustc|requires a different python|unsupported engine|node.js version|"
        "node_module_version|only accepted on the nightly|not match go tool version|used to build golangci",
    ),
    (
        MISSING_ENVIRONMENT,
        "cannot reach a service that it needs",
        "connect to the docker daemon|connection refused|econnrefused",
    ),
    (
        MISSING_ENVIRONMENT,
        "lacks an environment variable",
        "not set|must be set|missing |is required|keyerror: |unbound variable|not defined in the env",
    ),
    (MISSING_ENVIRONMENT, "trips over the console's encoding", "codec can't"),
    (MISSING_ENVIRONMENT, NO_TERMINAL, "not a tty|no tty|not a terminal|terminal is dumb"),
    (
        WRONG_SYNTAX,
        "hits a syntax error",
        "syntax error|syntaxerror:|indentationerror:|parse error|failed to parse|unexpected eof|unmatched |"
        "bad substitution|bad pattern|bad flag in|event not found|unterminated|invalid command code|"
        "extra characters|undefined label|expects \\ followed|not balanced|invalid regular exp|"
        "operand invalid|bad escape|incomplete escape",
    ),
    (
        WRONG_PATH,
        "cannot find a path",
        "not match any file|no such file or directory|directory not found|unknown revision or path|"
        "cannot find the path|can't open file|can't cd|path does not exist|outside repository",
    ),
    *_VERSION_CONTROL,
    (
        MISSING_ARGUMENT,
        "needs a package, not single files",
        "[command-line-arguments.test]|all be in one dir",
    ),
    (MISSING_ARGUMENT, "needs a build tag", "build constraints exclude"),
    (MISSING_ARGUMENT, "needs a feature turned on", "requires the feature"),
    (
        MISSING_ARGUMENT,
        "lacks a required argument",
        "must specify|must be specified|must provide|need to specify|required argument|are required|"
        "required flag|required when|missing required|missing argument|missing option|"
        "requires an argument|not determine which|already exists and is a dir|missing target|"
        "only be used together",
    ),
    (
        PERMISSION_DENIED,
        "is denied permission",
        "permission denied|operation not permitted|eacces|read-only file system",
    ),
    (REFUSED, "is an alias that asks first", "not overwritten"),
    (REFUSED, PORT_TAKEN, "address already in use|eaddrinuse"),
    (TIMEOUT, "times out", "operation timed out"),
    (WRONG_ARGUMENT, UNFIT, "no library targets"),
    (WRONG_ARGUMENT, TOO_MANY, "unexpected argument|accepts at most|arg(s), received|too many arguments"),
    (
        WRONG_ARGUMENT,
        "rejects an argument",
        "unknown |invalid |illegal |unrecognized |"
        "' not found|not resolve |n't accept|not accept|not match any |"
        "no such |target named|not contain |cannot be used with|not allowed|not supported|"
        "does not exist|doesn't exist|not find |no package found|no projects matched",
    ),
    (WRONG_ARGUMENT, WRONG_WAY, "usage: "),
)
SIGNS = tuple([(kind, phrase, tuple(wordings.split("|"))) for kind, phrase, wordings in _SIGNS])

# A masked error is believed only on a line that has one of these. They keep the clean case cheap.
ALARMS = (
    *("error", "err_", "fatal", "not ", "no ", "unknown ", "unrecogni", "invalid ", "illegal ", "usage: "),
    *("denied", "ignored by", "*** ", "go: ", "module", "failed to", "sed: ", "grep: ", "read-only", "must "),
    *("require", "looking for", "accepts ", "being deprecated", "replaced by", "selected packages"),
    *("constraints exclude", "command-line-arg", "already ", "(eval):"),
    *("-length]", "-empty]", "-enum]", "-case]"),
)
# A line that opens with one of these shows a failure of some kind, though a pipe hid it.
FAILED = (
    *("error:", "error[", "Error:", "ERROR", "ERR_", "FAIL", "--- FAIL", "fatal:", "FATAL", "npm error"),
    *("make: ***", "ELIFECYCLE", "No test files found", "No tests found", "error obtaining"),
)
