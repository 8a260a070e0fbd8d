"""From a failure and its fix to a case: the claim that they suggest, in words that are fit to show."""

import re
from itertools import pairwise

from msgspec.structs import replace

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import OUTSIDE, ROOT, Action
from hotstove.miner.calls.attempts import Attempt, checkout_digest
from hotstove.miner.calls.causes import depends_on_place
from hotstove.miner.calls.failure import Failure
from hotstove.miner.calls.forms import FOR, IN, LACKS, VIA, marks_of, module_paths
from hotstove.miner.fixes import subjects
from hotstove.miner.fixes.records import Case, Difference, PendingFailure
from hotstove.miner.fixes.redaction import HIDDEN, excerpt_of_step, shown, shown_folder, shown_words
from hotstove.miner.fixes.retry import BACK_TO_THE_ROOT, Fix
from hotstove.miner.fixes.safety import risk_of
from hotstove.miner.fixes.similarity import is_flag
from hotstove.shell.commands import program_name

_NARROWERS = 8


def case_of(
    pending: PendingFailure, attempt: Attempt, fix: Fix, passed: Action, fix_call: str = ""
) -> Case | None:
    """`passed` is the step that fixed it, in `fix_call` if that was an earlier call than `attempt`.

    None if the claim cannot be put into words that may be shown.
    """
    failure, action, call = pending.failure, pending.failure.action, attempt.call
    case = Case(
        call=pending.call,
        fix_call=fix_call or call.id,
        session=call.session,
        agent=call.agent,
        time=pending.time,
        checkout=checkout_digest(attempt.root),
        kind=failure.kind,
        cause=failure.cause,
        key=failure.cause,
        phrase=failure.pattern.phrase,
        head=shown_words(action.head),
        shell=action.shell,
        via=action.via,
        change=Difference("advice"),
        clear=fix.clear and not action.is_remote,  # The next host or container may well differ.
        situational=failure.pattern.situational,
        failed=pending.command,
        corrected=excerpt_of_step("" if fix_call else call.command, passed),
        preview=failure.line,
    )
    if fix.change == BACK_TO_THE_ROOT:
        return _of_a_pitfall(replace(case, key=pitfalls.STALE_FOLDER.cause), failure, pitfalls.STALE_FOLDER)
    if failure.pitfall:
        return _of_a_pitfall(case, failure, pitfalls.BY_NAME[failure.pitfall])
    if fix.change.kind == "advice":
        return (
            _too_large(case, failure)
            if failure.kind == kinds.TOO_LARGE
            else _unknown_skill(case, failure, passed)
        )
    case.risk = risk_of(fix.change, failure, passed, pending.protection)
    return _of_a_change(case, failure, fix.change, passed, call.branch)


def _of_a_pitfall(case: Case, failure: Failure, pitfall: pitfalls.Pitfall) -> Case:
    action = failure.action
    word = failure.word or next((each for each in action.argv if each in ("-c", "-e")), "")
    form = (action.program, *pitfall.fails) if pitfall.fails else ()
    word = shown(word) if "{word}" in pitfall.text else ""
    return replace(
        case,
        kind=pitfall.kind,
        pitfall=pitfall.name,
        word=word,
        folder=shown_folder(action.folder),
        form=form,
        works=pitfall.works,
    )


def _unknown_skill(case: Case, failure: Failure, passed: Action) -> Case | None:
    name = shown(failure.word)
    prefixed = [word.partition("=")[2] for word in passed.argv if word.endswith(":" + failure.word)]
    case.change = Difference(
        "advice", new=shown_words(prefixed[:1]) if passed.head == failure.action.head else ()
    )
    return None if name == HIDDEN else replace(case, word=name, form=(failure.action.program, name))


def _too_large(case: Case, failure: Failure) -> Case | None:
    if "--limit" in marks_of(failure.action):
        return None  # It was already reading a part.
    folder = failure.word.rpartition("/")[0]
    inside, path = folder.startswith(ROOT), shown(failure.word)
    case.folder = shown(folder.removeprefix(ROOT + "/") if inside else program_name(folder))
    if inside and path != HIDDEN and not re.search(r"\d{3}", path):  # A number marks a file of the day.
        return replace(
            case, word=path, form=(failure.action.program, path, LACKS + "--limit", LACKS + "--offset")
        )
    return case if re.fullmatch(r"[.\w][\w./<>-]+", case.folder) else None


def _of_a_change(
    case: Case, failure: Failure, change: Difference, passed: Action, branch: str
) -> Case | None:
    action, subject = failure.action, subjects.subject_of(failure, change)
    case.subject, case.word = subject, shown(failure.word) if failure.word else ""
    case.change = _shown_change(change, failure, branch)
    if HIDDEN in (case.word, subject[0], *case.head) or not _says_something(case.change):
        return None
    form = subjects.failing_form(failure, change, subject, passed)
    place: tuple[str, ...] = (VIA + action.via,) if action.via else ()
    if depends_on_place(failure.kind, failure.pattern, action) or change.kind == "folder":
        case.folder, case.target = shown_folder(action.folder), " ".join(shown_words(action.target.split()))
        if action.folder == OUTSIDE or HIDDEN in case.folder + case.target:
            return None
        place += (IN + action.folder, FOR + action.target)
    case.form = tuple(dict.fromkeys(form + place)) if form else ()
    case.narrowers = tuple(word for word in _narrowers(action, branch) if word not in form)[:_NARROWERS]
    case.works = subjects.working_form(case.change, action, passed)
    if change.kind == "step" and not change.same_call:  # Whatever failed, the cause is that this had not run.
        case.key = f"Remedy setup {' '.join(subjects.without_options(case.change.new)[:4])}"
    elif failure.kind == kinds.UNEXPLAINED and (
        change.kind == "folder"
        or change.new[-len(action.head) :] == action.head
        or (change.kind == "arguments" and not change.old)
    ):
        # How or where a program is run may well matter to all its subcommands.
        case.key = failure.cause.replace(" ".join(action.head), action.program, 1)
    return case


def _narrowers(action: Action, branch: str) -> list[str]:
    """The package comes first, with the option that selects it."""
    words = shown_words([each for word in action.arguments for each in (word, *module_paths(word))], branch)
    target = " ".join(shown_words(action.target.split(), branch))
    return [word for word in (target, *words) if word and word in marks_of(action)]


def _shown_change(change: Difference, failure: Failure, branch: str) -> Difference:
    if change.kind == "folder":
        return replace(change, old=(shown_folder(change.old[0]),), new=(shown_folder(change.new[0]),))
    if change.kind == "order":
        return replace(change, old=_flags_only(change.old), new=_flags_only(change.new))
    old, new = (shown_words((change.option, *words), branch)[1:] for words in (change.old, change.new))
    if failure.matches(kinds.TOO_MANY) and not new:
        old = ("--",) if "--" in old else ("<more arguments>",)
    if failure.kind == kinds.IGNORED_PATH and old:
        old = (shown(failure.cause.partition(" ")[2]),)
    option, folder = change.option and shown(change.option), change.folder and shown(change.folder)
    return replace(change, old=old, new=new, option=option, folder=folder)


def _flags_only(arguments: tuple[str, ...]) -> tuple[str, ...]:
    words = shown_words([word if word.startswith("-") else HIDDEN for word in arguments])
    return tuple(word for at, word in enumerate(words) if word != HIDDEN or words[at - 1 : at] != (HIDDEN,))


def _says_something(change: Difference) -> bool:
    """Whether what may be shown of a change is enough to make it."""
    new = change.new
    if change.kind == "arguments":
        return change.old != new and any(
            word not in (HIDDEN, "<n>", "<branch>") for word in new or change.old
        )
    if change.kind not in ("command", "step"):
        return change.kind == "order" or HIDDEN not in new
    lacks_an_operand = any(word == HIDDEN and not is_flag(before) for before, word in pairwise(("", *new)))
    if lacks_an_operand or HIDDEN in (new[0].removeprefix("PATH="), change.folder):
        return False
    return not any(re.match(r"\$(?!HOME/)", word) for word in new)  # A variable of that one call.
