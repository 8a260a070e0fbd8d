"""Mistakes whose cause lies in how the shell or the project is set up, and could be removed there.

Every name and value here comes from the agent's commands by way of history.db, and so is not to be trusted.
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from hotstove.core.storage.store import Store
from hotstove.miner import examples, tables
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.fixes.checks import FORMATTING
from hotstove.miner.fixes.records import Case
from hotstove.miner.fixes.redaction import HIDDEN
from hotstove.shell.commands import program_name
from hotstove.shell.parse import is_assignment

FaultKind = Literal["glob", "equals", "stale folder", "name", "path", "variable", "formatting", "script"]
CallKey = tuple[str, str]  # A session, and a call in it.

_PITFALLS: dict[str, FaultKind] = {
    pitfalls.GLOB.name: "glob",
    pitfalls.EQUALS.name: "equals",
    pitfalls.STALE_FOLDER.name: "stale folder",
}


class SetupFault(Struct):
    """What `name` and `words` hold depends on the kind.

    name        the missing program; the command that took its place
    path        the missing program; the folders in which the fix looked for it
    variable    its name; its value
    formatting  the formatter, if known; the command that fixed it, if any
    script      the name that was guessed; the command that worked
    """

    kind: FaultKind
    lesson: str
    causes: list[str]
    name: str = ""
    words: tuple[str, ...] = ()
    program: str = ""  # Of the step that failed.
    folder: str = ""
    target: str = ""  # The package that an option selected.
    endings: tuple[str, ...] = ()  # Of the files that were not formatted.


def of_lesson(store: Store, id: str) -> list[SetupFault]:
    if not (best := examples.best_case(store, id)) or best.via or not best.shell:
        return []
    causes = [cause for (cause,) in store.history.rows("SELECT cause FROM causes WHERE lesson = ?", id)]
    if kind := _PITFALLS.get(best.pitfall):
        return [SetupFault(kind, id, causes)]
    cases = tables.cases(store, id)
    if best.kind == kinds.FAILED_CHECK:
        return list(_formatting(id, [case for case in cases if case.word == FORMATTING]))
    # One step, such as extending PATH, may answer several causes.
    agreeing = {case.cause: case for case in cases if case.change == best.change and not case.risk}
    return [fault for case in agreeing.values() if not case.via and (fault := _of_change(id, case))]


def failed_calls(store: Store, fault: SetupFault) -> set[CallKey]:
    """The calls that failed by it. A check that also broke a lint rule would have failed anyway."""
    sql = "SELECT session, call FROM failures WHERE cause = ?"
    calls = {(session, call) for cause in fault.causes for session, call in store.history.rows(sql, cause)}
    if fault.kind == "formatting":
        sql = "SELECT session, call FROM failures JOIN causes USING (cause) WHERE lesson = ? AND cause != ?"
        calls -= set(store.history.rows(sql, fault.lesson, fault.causes[0]))
    return calls


def last_failure(store: Store, causes: list[str], since: float) -> float:
    """When one of these causes last failed a session that began after `since`, or 0."""
    sql = """SELECT max(time) FROM failures JOIN shell_sessions USING (session)
        WHERE cause = ?1 AND time >= ?2 AND began >= ?2"""
    return max((store.history.value(sql, cause, since) or 0.0 for cause in causes), default=0.0)


def _formatting(id: str, cases: list[Case]) -> Iterator[SetupFault]:
    if cases:
        tool = next((case.phrase for case in reversed(cases) if case.phrase), "")
        fixed = next((case for case in reversed(cases) if case.change.new), cases[-1])
        fixer = tuple(word for word in fixed.change.new if not word.startswith("<"))  # Such as `<files>`.
        endings = tuple(sorted({case.subject[0] for case in cases}))
        yield SetupFault(
            "formatting", id, [cases[0].cause], tool, fixer, folder=fixed.folder, endings=endings
        )


def _of_change(id: str, case: Case) -> SetupFault | None:
    change, causes = case.change, [case.cause]
    if change.kind not in ("command", "step"):
        return None
    words = change.new[1:] if change.new[0] == "export" else change.new
    variables = dict(word.partition("=")[::2] for word in words if is_assignment(word))
    rest = tuple(word for word in words if not is_assignment(word))
    if case.kind == kinds.UNKNOWN_SUBCOMMAND and change.kind == "command" and change.folder is None:
        return SetupFault("script", id, causes, case.word, change.new, case.head[0], case.folder, case.target)
    if variables and rest and not _is_the_same_command(case, rest):
        return None
    if case.cause == f"{kinds.COMMAND_NOT_FOUND} {case.word}":  # The shell itself looked for it.
        if "PATH" in variables:
            return SetupFault("path", id, causes, case.word, tuple(variables["PATH"].strip('"').split(":")))
        if change.kind == "command" and rest and program_name(rest[0]) == case.word:
            return SetupFault("path", id, causes, case.word, (rest[0].rpartition("/")[0],))
        return SetupFault("name", id, causes, case.word, rest) if change.kind == "command" else None
    if len(variables) != 1 or change.folder is not None:
        return None
    ((name, value),) = variables.items()
    if value == HIDDEN and (written := re.search(rf"\b{re.escape(name)}=([\w.-]+)[\s;]", case.corrected)):
        value = written[1]
    return SetupFault("variable", id, causes, name, (value,))


def _is_the_same_command(case: Case, words: tuple[str, ...]) -> bool:
    launcher = case.change.old
    names = [program_name(word) for word in words[len(launcher) :] if not word.startswith("-")]
    is_launched_alike = words[: len(launcher)] == launcher
    return case.change.kind == "command" and is_launched_alike and names[:1] == [case.head[0]]
