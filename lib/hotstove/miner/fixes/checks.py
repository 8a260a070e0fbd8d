"""Checks that fail the agent's own edits: which lint rules and formatters, on which kind of file."""

import re
from collections.abc import Iterator

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import FILTERED, Action
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.cues import ending_of, file_kind
from hotstove.miner.check_output import read_violations, reports_failure
from hotstove.miner.fixes.check_state import (
    BrokenRule,
    CheckState,
    PendingCheck,
    ending_in,
    file_digest,
    note_edits,
)
from hotstove.miner.fixes.records import Case, Difference
from hotstove.miner.fixes.redaction import HIDDEN, excerpt, shown, shown_folder, shown_words
from hotstove.miner.fixes.safety import sounds_risky
from hotstove.miner.fixes.setup_steps import edits_files
from hotstove.miner.fixes.similarity import do_the_same_job, is_flag, may_check

FORMATTING = "formatting"
WAITS = 25  # Shell calls that a failed check waits for a clean run.
MOST_RULES = 8
_PENDING = 6
_FILES = "<files>"
_FILE_NAME = r"(?<![\w.-])[\w.-]{1,80}\.[A-Za-z]{1,6}\b(?!\()"
_FIXES = r"--fix|--write|-w|--in-place|-a|--autocorrect|--apply|(.*:)?(fix|fmt|format)(:(?!check).*)?"
_FORMATTERS = r"black|gofmt|gofumpt|goimports|isort|rustfmt"
_ONLY_FORMATS = rf"{_FORMATTERS}|fmt|format|prettier"
_CHOOSES_RULES = r"-c|--(config|rc|select|ignore|skip|disable|exclude|no-|new|max-warnings|severity|level).*"
# With one of these, a run asks for more than the project's own settings do.
_ADDS_RULES = (
    r"(?<!\S)(--(extend-)?select|--enable(-all|-only)?|--rule|--preview|--isolated|--no-(eslintrc|config\S*)"
    r"|--default[= ]all|-[WD] ?clippy::(?!all)\w+)(?![\w-])"
)
_ONLY_CHECKS = r"(?i).*(check|diff|dry).*|-l|-d"


def follow(state: CheckState, attempt: Attempt) -> Iterator[tuple[PendingCheck, Case]]:
    """For a shell call."""
    call = attempt.call
    checking = [each for each in attempt.actions if may_check(each)]
    broken = _broken(state, attempt) if checking or attempt.failures else []
    clean = not broken and call.status == "ok"
    for pending in list(state.pending):
        pending.age += 1
        _note_steps(pending, attempt)
        reruns = list(_reruns(pending, attempt.actions))
        if any(_has_other_settings(pending, each) for each in reruns):
            state.pending.remove(pending)  # Which run had the project's own settings cannot be told.
        elif clean and reruns and _shows_a_pass(reruns, call.output):
            state.pending.remove(pending)
            yield from ((pending, case) for case in _cases(pending, attempt))
        elif pending.age >= WAITS:
            state.pending.remove(pending)
    if call.status == "ok":  # A commit that went through beside a check has no hook that runs that check.
        checking = [each for each in checking if each.program != "git"] or checking
    steps = (checking or [each.action for each in attempt.failures])[:6]
    if broken and steps and not any(re.search(_ADDS_RULES, " ".join(each.argv)) for each in steps):
        heads = [shown_words(each.head) for each in steps]
        flags = [flag for each in steps for flag in _flags(each)]
        folder = shown_folder(steps[0].folder)
        failed = PendingCheck(call.id, call.time, excerpt(call.command), heads, flags, folder, broken)
        state.pending = [*state.pending, failed][-_PENDING:]


def _note_steps(pending: PendingCheck, attempt: Attempt) -> None:
    for action in attempt.actions:
        if fixer := _fixer(action):
            pending.fixers = [*pending.fixers, fixer][:3]
        elif edits_files(action):  # If its call names no file, it may have changed any.
            named = [file_digest(name) for name in re.findall(_FILE_NAME, attempt.call.command)]
            note_edits(pending, named or [each.file for each in pending.broken])


def _reruns(pending: PendingCheck, actions: tuple[Action, ...]) -> Iterator[Action]:
    """The steps that run the same check on the same files."""
    for action in actions:
        is_alike = (
            may_check(action)
            and shown_folder(action.folder) == pending.folder
            and any(do_the_same_job(action, Action(step, step)) for step in pending.steps)
        )
        if action.head in pending.steps or is_alike or _fixer(action):
            files = {file_digest(word) for word in action.arguments if not is_flag(word) and ending_of(word)}
            has_the_files = not files or any(each.file in files for each in pending.broken)
            if has_the_files or _has_other_settings(pending, action):  # A settings file is no checked file.
                yield action


def _has_other_settings(pending: PendingCheck, rerun: Action) -> bool:
    return any(re.fullmatch(_CHOOSES_RULES, flag) for flag in _flags(rerun) if flag not in pending.flags)


def _shows_a_pass(reruns: list[Action], output: str) -> bool:
    """A check that the project does not keep clean is mostly read through a filter, which hides the rest."""
    failed = reports_failure(output)
    return failed is False or (failed is None and all(FILTERED not in each.traits for each in reruns))


def _flags(action: Action) -> list[str]:
    return [shown(word.partition("=")[0]) for word in action.arguments if is_flag(word)]


def _broken(state: CheckState, attempt: Attempt) -> list[BrokenRule]:
    call = attempt.call
    if call.status != "failed" and reports_failure(call.output) is False and not attempt.failures:
        return []
    # Cut output may have lost the file's name. If the latest edits are of one kind, they stand for it.
    is_one_kind = len({file_kind(ending_in(name)) for name in state.edited[-3:]}) == 1
    found = []
    for each in read_violations(call.command, call.output):
        is_format = each.kind == "format"
        name = (
            file_digest(each.path) if each.path else "".join(state.edited[-1:]) * (is_format and is_one_kind)
        )
        if ending_in(name):
            rule, formatter = (FORMATTING, each.tool) if is_format else (each.rule, "")
            found.append(BrokenRule(name, rule, formatter, name in state.edited or state.delegated))
    return sorted(dict.fromkeys(found), key=lambda each: not each.is_own)[: 2 * MOST_RULES]


def _fixer(action: Action) -> tuple[str, ...]:
    """A command that rewrites files to satisfy a check, without the files of the day."""
    flags = [word for word in action.arguments if is_flag(word)]
    fixing = [word for word in flags if re.fullmatch(_FIXES, word)][:1]
    is_formatter = re.fullmatch(_FIXES, action.head[-1]) or re.fullmatch(_FORMATTERS, action.program)
    only_checks = any(re.fullmatch(_ONLY_CHECKS, word) for word in flags)
    if action.program == "git" or not ((fixing and may_check(action)) or (is_formatter and not only_checks)):
        return ()
    separator = ["--"] if fixing and "--" in action.argv else []
    files = [_FILES] if any(not is_flag(word) for word in action.arguments) else []
    words = shown_words((*action.launcher, *action.head, *separator, *fixing, *files))
    return () if HIDDEN in words or sounds_risky(words) else words


def _fixer_of(broken: BrokenRule, pending: PendingCheck) -> tuple[str, ...]:
    formatters = [words for words in pending.fixers if re.search(_ONLY_FORMATS, " ".join(words))]
    others = [words for words in pending.fixers if words not in formatters]
    if broken.rule != FORMATTING:
        return others[0] if others and broken.file not in pending.edited else ()
    named = [words for words in pending.fixers if broken.formatter in words]
    scripts = [words for words in others if _FILES not in words or not broken.formatter]
    return next(iter(named + formatters + scripts), ())


def _cases(pending: PendingCheck, attempt: Attempt) -> Iterator[Case]:
    for broken in pending.broken:
        file, rule, is_own, fixer = broken.file, broken.rule, broken.is_own, _fixer_of(broken, pending)
        if not ((fixer and is_own) or file in pending.edited):
            continue
        key = f"{kinds.FAILED_CHECK} {file_kind(ending_in(file))}"
        yield Case(
            call=pending.call,
            fix_call=attempt.call.id,
            session=attempt.call.session,
            agent=attempt.call.agent,
            time=pending.time,
            kind=kinds.FAILED_CHECK,
            cause=f"{key} {rule}",
            key=key,
            subject=(ending_in(file),),
            word=rule,
            phrase=broken.formatter,
            head=pending.steps[0],
            folder="" if pending.folder == HIDDEN else pending.folder,
            change=Difference("advice", new=fixer),
            clear=True,
            if_edited="" if is_own else file,
            failed=pending.command,
            corrected=excerpt(attempt.call.command),
            preview=rule,
        )
