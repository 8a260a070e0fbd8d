"""Something had to be installed, built, started or cleared; then the same command passed."""

import posixpath

from hotstove.detectors.cli.changes import bypasses, form, only_in, operands
from hotstove.detectors.cli.records import ROOT, Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import code, complaint, outline, subject
from hotstove.shell import signs
from hotstove.shell.commands import is_absolute
from hotstove.shell.steps import marks

_INSTALLS = frozenset(
    ["add", "bootstrap", "ci", "deps", "download", "get", "i", "install", "sync", "tidy", "vendor", "venv"]
)
_PREPARES = _INSTALLS | frozenset(
    [
        "activate",
        "build",
        "clean",
        "codegen",
        "compile",
        "configure",
        "gen",
        "generate",
        "init",
        "login",
        "migrate",
        "prepare",
        "rebuild",
        "setup",
        "start",
        "submodule",
        "up",
        "use",
    ]
)
_PREPARING_PROGRAMS = frozenset([".", "chmod", "export", "mkdir", "rm", "source", "unset"])
_GIT_PREPARES = frozenset(["config", "fetch", "pull", "stash", "submodule"])
_FOR_THE_MACHINE = frozenset(
    ["-g", "--global", "apk", "apt", "apt-get", "brew", "choco", "dnf", "pipx", "rustup", "winget"]
)
_LACKS = (signs.COMMAND_NOT_FOUND, signs.MISSING_DEPENDENCY)
_NOT_FOR_SETUP = (signs.UNKNOWN_FLAG, signs.WRONG_SYNTAX, signs.WRONG_DIRECTORY, signs.TIMEOUT)


def prepares(run: Run) -> bool:
    if run.program == "git":
        return not _GIT_PREPARES.isdisjoint(run.head) and not {"pop", "list"}.intersection(run.head)
    names = [part for name in run.head for part in name.replace(":", "-").replace(".", "-").split("-")]
    return run.program in _PREPARING_PROGRAMS or (run.acts and not _PREPARES.isdisjoint(names))


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    if slip.kind in _NOT_FOR_SETUP or not _is_retry(slip, run, attempt):
        return None
    earlier = [step for step in attempt.runs[: attempt.runs.index(run)] if step.name not in slip.programs]
    steps = [step for step in [*slip.since, *earlier] if prepares(step) and _could_mend(slip, step)]
    if not steps:
        return None
    step = (
        next((step for step in steps if not _INSTALLS.isdisjoint(step.head)), steps[-1])
        if slip.kind == signs.COMMAND_NOT_FOUND
        else steps[-1]
    )
    return _clearing(slip, step) if step.program == "rm" else _preparing(slip, step)


def _is_retry(slip: Slip, run: Run, attempt: Attempt) -> bool:
    if slip.kind in _LACKS:
        return (
            run.acts and run.program == slip.run.program and not prepares(run)
        ) or run.head == slip.run.head
    same = run.head == slip.run.head and run.launcher == slip.run.launcher and run.folder == slip.run.folder
    kept = slip.word in marks(run.words) if slip.word else not only_in(slip.run.argv, run.argv)
    return same and kept and attempt.clean and not slip.edited and slip.run.acts


def _could_mend(slip: Slip, step: Run) -> bool:
    if step.head == slip.run.head or bypasses(slip, step):
        return False
    if step.program == "git":
        # Tests that pass once the work is stashed were failing because of that work.
        return slip.run.program in ("git", "gh") or "submodule" in step.head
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


def _clearing(slip: Slip, step: Run) -> Fix | None:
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
        score=0.55,
    )


def _preparing(slip: Slip, step: Run) -> Fix:
    installs = not _INSTALLS.isdisjoint(step.head)
    named = operands(step) if installs or len(step.head) == 1 else []
    where = (
        f" in {code([step.folder])}"
        if step.folder != slip.run.folder and step.folder and not is_absolute(step.folder)
        else ""
    )
    in_one_call = step.program in (".", "source", "export", "unset")
    how = "in the same call" if in_one_call else "first"
    once = not _FOR_THE_MACHINE.isdisjoint(step.words) or "add" in step.head
    return Fix(
        text=f"If {complaint(slip).removesuffix(' here')}, run {code(outline(step, step.argv))}{where} {how}.",
        subject=subject(slip),
        remedy=" ".join(["setup", step.program, *step.head[1:][-1:], *named[:2]]),
        shared=True,
        works=form([*step.head, *named[:1]]),
        by=step,
        score=0.4 if once else 0.5 if slip.kind == signs.UNEXPLAINED else 0.8,
    )
