"""Something had to be installed, built, started or cleared; then the same command passed."""

import posixpath

from hotstove.miner.cli.changes import SELF_BUILDING, bypasses, form, only_in, operands
from hotstove.miner.cli.records import ROOT, Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.wording import code, complaint, outline, subject
from hotstove.miner.shell import signs
from hotstove.shell.commands import is_absolute
from hotstove.shell.programs import FILE_TOOLS, tool_name, word_set
from hotstove.shell.steps import marks

_INSTALLS = word_set("add bootstrap ci deps download get i install sync tidy vendor venv")
_PREPARES = _INSTALLS | word_set(
    "activate build clean codegen compile configure gen generate init login migrate prepare rebuild setup "
    "start submodule trust up use"
)
_PREPARING_PROGRAMS = word_set(". chmod export mkdir open rm source unset")
_GIT_PREPARES = word_set("config fetch pull push rebase stash submodule")
_FOR_THE_MACHINE = word_set("-g --global apk apt apt-get brew choco dnf pipx rustup winget")
_KILLERS = ("fuser", "kill", "kill-port", "killall", "pkill")
_IN_THE_SHELL = (".", "source", "export", "unset")  # What they do lasts only for the call.
_LACKS = (signs.COMMAND_NOT_FOUND, signs.MISSING_DEPENDENCY)
_NOT_FOR_SETUP = (signs.UNKNOWN_FLAG, signs.WRONG_SYNTAX, signs.WRONG_DIRECTORY, signs.TIMEOUT)


def prepares(run: Run) -> bool:
    if run.program == "git":
        return not _GIT_PREPARES.isdisjoint(run.head) and not {"pop", "list"}.intersection(run.head)
    names = [part for name in run.head for part in name.replace(":", "-").replace(".", "-").split("-")]
    return run.program in _PREPARING_PROGRAMS or (run.acts and not _PREPARES.isdisjoint(names))


def may_set_up(slip: PendingFailure, run: Run) -> bool:
    """When the error itself says that something is missing, or what to run, a step of any name may do."""
    named = run.acts and not run.inline and run.program not in ("git", "gh", *FILE_TOOLS)
    if slip.phrase == signs.PORT_TAKEN:
        return run.program in _KILLERS or prepares(run)
    asked_for = slip.kind == signs.MISSING_DEPENDENCY or slip.hinted(" ".join(run.words[:2]))
    return prepares(run) or (asked_for and named and run.head != slip.run.head and not _rewrites(run))


def _rewrites(run: Run) -> bool:
    """Whether it changes the project's files to suit a check."""
    names = ("fmt", "format", "fix", "--write", "accept", "insta ", "snapshot", "update")
    return any(name in " ".join(run.argv[:4]) for name in names)


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.kind in _NOT_FOR_SETUP or not _is_retry(slip, run, attempt):
        return None
    earlier = [step for step in attempt.runs[: attempt.runs.index(run)] if step.name not in slip.programs]
    tried = [step for step in [*slip.since, *earlier] if _could_mend(slip, step)]
    steps = [step for step in tried if prepares(step)]
    if not steps and attempt.clean and not slip.edited and run.words == slip.run.words:
        steps = [step for step in tried if may_set_up(slip, step)]
    if not steps:
        return None
    supplying = (step for step in steps if step.program in _IN_THE_SHELL or _INSTALLS.intersection(step.head))
    step = next(supplying, steps[-1]) if slip.kind == signs.COMMAND_NOT_FOUND else steps[-1]
    return _clearing(slip, step) if step.program == "rm" else _preparing(slip, step, attempt)


def _is_retry(slip: PendingFailure, run: Run, attempt: Attempt) -> bool:
    if slip.kind in _LACKS and _activates(attempt, run):
        return tool_name(run.program) == tool_name(slip.run.program)
    if run.words[0] != slip.run.words[0] and run.head == slip.run.head and (run.start or not slip.run.start):
        return False  # It is now launched another way, and that is the lesson.
    if slip.kind in _LACKS:
        return (
            run.acts and run.program == slip.run.program and not prepares(run)
        ) or run.head == slip.run.head
    same = run.head == slip.run.head and run.launcher == slip.run.launcher and run.folder == slip.run.folder
    kept = slip.word in marks(run.words) if slip.word else not only_in(slip.run.argv, run.argv)
    return (
        same and kept and attempt.clean and not slip.edited and (slip.run.acts or slip.run.program == "git")
    )


def _activates(attempt: Attempt, run: Run) -> bool:
    earlier = attempt.runs[: attempt.runs.index(run)]
    return any(step.program in (".", "source") and "activate" in step.argv[-1] for step in earlier)


def _could_mend(slip: PendingFailure, step: Run) -> bool:
    if step.head == slip.run.head or bypasses(slip, step):
        return False
    if "add" in step.head or "get" in step.head:
        return False  # A new dependency is part of the work, and is added only once.
    if step.program == slip.run.program in SELF_BUILDING:
        if slip.edited and slip.kind == signs.MISSING_DEPENDENCY:
            return not _INSTALLS.isdisjoint(step.head)  # The edit did it.
        if slip.kind == signs.UNEXPLAINED and "build" in step.head:
            return False  # It was flaky.
    if step.program == "git":
        # Tests that pass once the work is stashed were failing because of that work.
        return slip.kind == signs.REFUSED or not {"config", "fetch", "submodule"}.isdisjoint(step.head)
    if slip.kind == signs.COMMAND_NOT_FOUND and not slip.word and "build" in step.head:
        return False
    if step.program in ("mkdir", "chmod"):
        return slip.kind in (signs.WRONG_PATH, signs.PERMISSION_DENIED, signs.COMMAND_NOT_FOUND)
    return step.program != "rm" or (not slip.edited and bool(_cleared(step)))


def _cleared(step: Run) -> str:
    """The place inside the project that `rm` emptied."""
    paths = [posixpath.normpath(word.removeprefix(ROOT + "/")) for word in operands(step)]
    if not paths or any(is_absolute(path) or path.startswith(("..", ".git/")) for path in paths):
        return ""
    place = posixpath.commonpath(paths) or paths[0]
    folder, _, name = place.rpartition("/")
    generated = "*" in name or any(char.isdigit() or char.isupper() for char in name[1:])
    return (folder if generated else place).strip(".") and (folder if generated else place)


def _clearing(slip: PendingFailure, step: Run) -> Fix | None:
    place = _cleared(step)
    if "." in posixpath.basename(place)[1:] and not place.endswith((".db", ".tsbuildinfo", ".pid")):
        return None  # Deleting a source file is an edit.
    return Fix(
        text=f"{subject(slip)} can fail on leftovers in {code([place])}; remove them and run it again.",
        subject=subject(slip),
        remedy=f"clear {place}",
        shared=True,
        works=form(["rm", place]),
        by=step,
        score=0.65,
    )


def _preparing(slip: PendingFailure, step: Run, attempt: Attempt) -> Fix:
    installs = not _INSTALLS.isdisjoint(step.head)
    named = operands(step) if installs or (len(step.head) == 1 and step.program not in _KILLERS) else []
    where = (
        f" in {code([step.folder])}"
        if step.folder != slip.run.folder and step.folder and not is_absolute(step.folder)
        else ""
    )
    evaluated = any(run.program == "eval" and step.name in run.words[-1] for run in attempt.runs)
    how = "in the same call" if evaluated or step.program in _IN_THE_SHELL else "first"
    line = code(outline(step, step.argv, attempt.branch))
    line = f'`eval "$({line[1:-1]})"`' if evaluated else line
    once = not _FOR_THE_MACHINE.isdisjoint(step.words)
    problem = complaint(slip).removesuffix(" here")
    # What was killed is particular to the occasion.
    advice = "stop the process that holds it" if step.program in _KILLERS else f"run {line}{where}"
    return Fix(
        text=f"If {problem}, {advice} {how}.",
        subject=subject(slip),
        remedy=" ".join(["setup", step.program, *step.head[1:][-1:], *named[:2]]),
        shared=True,
        wide=slip.kind == signs.MISSING_DEPENDENCY and not named,
        works=form([*step.head, *named[:1]]),
        by=step,
        score=0.4 if once else 0.55 if slip.kind == signs.UNEXPLAINED else 0.8,
    )
