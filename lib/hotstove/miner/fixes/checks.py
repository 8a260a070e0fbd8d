"""Checks that fail the agent's own edits: which lint rules and formatters, on which kind of file."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import portable
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.cues import ending_of, file_kind
from hotstove.miner.check_output import read_violations, reports_failure
from hotstove.miner.fixes.records import Case, Cost, Difference
from hotstove.miner.fixes.redaction import HIDDEN, excerpt, shown_words
from hotstove.miner.fixes.safety import risk_of
from hotstove.miner.fixes.setup_steps import edits_files
from hotstove.miner.fixes.similarity import do_the_same_job

FORMATTING = "formatting"
WAITS = 25  # Shell calls that a failed check waits for a clean run.
MOST_RULES = 8
_EDITED_FILES = 100
_PENDING = 6
_FIXES = r"--fix|--write|-w|--in-place|-a|--autocorrect|--apply|(.*:)?(fix|fmt|format)(:(?!check).*)?"
_FORMATTERS = r"black|gofmt|gofumpt|goimports|isort|rustfmt"
_ONLY_CHECKS = r"(?i).*(check|diff|dry).*|-l|-d"
_CHECKERS = (
    r"(?i)lint|check|fmt|format|prettier|ruff|biome|black|clippy|vet|cop\b|bandit|flake|credo|commit|verify|"
    r"\bci\b"
)


class PendingCheck(Struct, omit_defaults=True):
    call: str
    time: float
    command: str  # An excerpt.
    steps: list[tuple[str, ...]]  # The head of each step that may be the check.
    broken: list[tuple[str, str, str]]  # The file ending, the rule, and the formatter if the output names it.
    age: int = 0
    edited: bool = False
    fixer: tuple[str, ...] = ()
    cost: Cost = field(default_factory=Cost)


class CheckState(Struct, omit_defaults=True):
    edited: list[str] = []  # A digest of each file's name, then its ending.
    pending: list[PendingCheck] = []


def follow(state: CheckState, attempt: Attempt) -> Iterator[tuple[PendingCheck, Case]]:
    call = attempt.call
    if call.kind == "edit" and call.status == "ok":
        names = [_name(path) for path in call.paths]
        state.edited = [*[each for each in state.edited if each not in names], *names][-_EDITED_FILES:]
        for pending in state.pending:
            pending.edited = True
    if not (call.command and state.edited):
        return
    checking = [
        each
        for each in attempt.actions
        if each.acts and not each.piped and re.search(_CHECKERS, " ".join(each.head))
    ]
    broken = _broken(state, attempt) if checking or attempt.failures else []
    fixer = next((words for each in attempt.actions if (words := _fixer(each))), ())
    for pending in list(state.pending):
        pending.age += 1
        pending.fixer = pending.fixer or fixer
        pending.edited = pending.edited or any(map(edits_files, attempt.actions))
        again = [
            each
            for each in attempt.actions
            if each.head in pending.steps or (each in checking and _is_like(each, pending))
        ]
        clean = not broken and reports_failure(call.output) is not True and call.status == "ok"
        if again and clean:
            state.pending.remove(pending)
            if pending.edited or pending.fixer:
                yield from ((pending, case) for case in _cases(pending, attempt, again[0]))
        elif pending.age >= WAITS:
            state.pending.remove(pending)
    if broken:
        steps = [shown_words(each.head) for each in checking or [each.action for each in attempt.failures]]
        state.pending = [
            *state.pending,
            PendingCheck(call.id, call.time, excerpt(call.command), steps[:6], broken),
        ][-_PENDING:]


def _name(path: str) -> str:
    name = portable(path).replace("\\", "/").rpartition("/")[2]
    return fnv1a(name)[-6:] + ending_of(name)


def _broken(state: CheckState, attempt: Attempt) -> list[tuple[str, str, str]]:
    call = attempt.call
    if call.status != "failed" and reports_failure(call.output) is False and not attempt.failures:
        return []
    found = []
    for each in read_violations(call.command, call.output):
        # Output that was cut may have lost the file's name. The file last edited then stands for it.
        name = _name(each.path) if each.path else state.edited[-1] if each.kind == "format" else ""
        if name in state.edited and name[6:]:
            found.append(
                (
                    name[6:],
                    each.rule if each.kind == "lint" else FORMATTING,
                    each.tool * (each.kind == "format"),
                )
            )
    return list(dict.fromkeys(found))[: 2 * MOST_RULES]


def _fixer(action: Action) -> tuple[str, ...]:
    """A command that rewrites files to satisfy a check, without the files of the day."""
    flags = [word for word in action.arguments if re.fullmatch(_FIXES, word) and word.startswith("-")]
    named = re.fullmatch(_FIXES, action.head[-1]) or re.fullmatch(_FORMATTERS, action.program)
    checks = any(re.fullmatch(_ONLY_CHECKS, word) for word in action.arguments if word.startswith("-"))
    if not (
        (flags and re.search(_CHECKERS, " ".join(action.head)) and action.program != "git")
        or (named and not checks)
    ):
        return ()
    words = shown_words(
        (*action.launcher, *action.head, *["--"] * ("--" in action.argv and bool(flags)), *flags[:1])
    )
    return () if HIDDEN in words or risk_of(Difference("command", new=words), (), words, False) else words


def _is_like(action: Action, pending: PendingCheck) -> bool:
    return bool(_fixer(action)) or any(do_the_same_job(action, Action(step, step)) for step in pending.steps)


def _cases(pending: PendingCheck, attempt: Attempt, check: Action) -> Iterator[Case]:
    for ending, rule, tool in pending.broken:
        key = f"{kinds.FAILED_CHECK} {file_kind(ending)}"
        yield Case(
            call=pending.call,
            fix_call=attempt.call.id,
            session=attempt.call.session,
            agent=attempt.call.agent,
            time=pending.time,
            kind=kinds.FAILED_CHECK,
            cause=f"{key} {rule}",
            key=key,
            subject=(ending,),
            word=rule,
            phrase=tool,
            head=shown_words(check.head),
            change=Difference("advice", new=pending.fixer),
            clear=True,
            failed=pending.command,
            corrected=excerpt(attempt.call.command),
            preview=rule,
        )
