"""Following failures through a conversation until something mends them."""

from collections.abc import Iterator

from msgspec import to_builtins
from msgspec.structs import replace

from hotstove.base.limits import LINE_CHARS
from hotstove.base.text import clip
from hotstove.core.events import Call
from hotstove.core.finding import Finding
from hotstove.core.lesson import Evidence
from hotstove.miner.cli.changes import bypasses
from hotstove.miner.cli.records import Attempt, Detail, Fix, PendingFailure, Run
from hotstove.miner.cli.rules import RULES
from hotstove.miner.cli.rules.setup import may_set_up
from hotstove.miner.cli.runs import attempt_of, excerpt, kept
from hotstove.miner.cli.wording import shown
from hotstove.miner.shell import signs
from hotstove.miner.shell.failure import Failure
from hotstove.shell.programs import word_set
from hotstove.shell.steps import Step, steps

_TIMEOUT = 12  # Shell calls that a failure waits for its fix.
_UNEXPLAINED_PATIENCE = 6
_SETUP_STEPS = 4
_DOUBT_PER_CALL = 0.01  # The later a success comes, the less sure it is to be the fix.
_PROMPT_SECONDS = 120  # A longer gap counts as one more call.
# After one of these the command was understood, so a usage error before it has been mended.
_GOT_FURTHER = (signs.UNEXPLAINED, signs.MISSING_DEPENDENCY, signs.MISSING_ENVIRONMENT)
_NO_SUCH_TOOL = (signs.COMMAND_NOT_FOUND, signs.UNKNOWN_SUBCOMMAND)
_EDITING_WORDS = word_set("--fix --write --in-place apply fix fmt format patch restore checkout")


def advance(slips: list[PendingFailure], call: Call, failure: Failure | None, root: str) -> Iterator[Finding]:
    """Shows a shell call to each waiting failure, and drops those that it mends or outlasts."""
    found = steps(call.command)
    whole = attempt_of(call, found, root, clean=failure is None)
    opening = _before_the_failure(whole, found, failure)
    for slip in list(slips):
        # Calls of one turn were chosen before any of them failed.
        if call.started < slip.started or (call.turn and call.turn == slip.turn):
            continue
        attempt = whole if _got_past(slip, failure, found) else opening if _is_new(slip, failure) else None
        if attempt and (mended := _mend(slip, attempt)):
            slips.remove(slip)
            yield _finding(slip, *mended, call)
            continue
        slip.age += 1
        slip.tries += any(run.acts and not run.piped for run in whole.runs)
        slip.edited = slip.edited or any(_edits(step) for step in found)
        if failure is None:
            slip.since += [kept(run) for run in whole.runs if may_set_up(slip, run)]
            del slip.since[:-_SETUP_STEPS]
        elif failure.cause == slip.cause:
            slip.since = []  # Whatever was tried did not help.
        passed = failure is None and any(_is_unchanged(slip, run) for run in whole.runs)
        if passed or not _waits(slip):
            slips.remove(slip)


def _waits(slip: PendingFailure) -> bool:
    if slip.kind == signs.UNEXPLAINED:
        return not slip.edited and slip.age < _UNEXPLAINED_PATIENCE
    return slip.age < _TIMEOUT


def _got_past(slip: PendingFailure, failure: Failure | None, found: list[Step]) -> bool:
    if slip.kind == signs.UNEXPLAINED and any(
        step.piped and step.program in ("grep", "wc") for step in found
    ):
        return False  # The filter may have hidden the same failure.
    return failure is None or (failure.kind in _GOT_FURTHER and failure.kind != slip.kind)


def _is_new(slip: PendingFailure, failure: Failure | None) -> bool:
    return failure is not None and failure.cause != slip.cause and slip.kind != signs.UNEXPLAINED


def _before_the_failure(attempt: Attempt, found: list[Step], failure: Failure | None) -> Attempt | None:
    """The steps of a chain that passed, when a later one is known to have failed."""
    if not failure or not failure.word or failure.step not in found:
        return None
    passed = found[: found.index(failure.step)]
    if not passed or passed[-1].joiner != "&&" or any(step.joiner == "||" for step in passed):
        return None
    return replace(attempt, runs=attempt.runs[: len(passed)], clean=True)


def _is_unchanged(slip: PendingFailure, run: Run) -> bool:
    return kept(run).words == slip.run.words if run.head == slip.run.head else False


def _edits(step: Step) -> bool:
    names = {part for word in step.argv[:6] for part in word.split(":")}
    in_place = step.program in ("sed", "perl") and any(word.startswith(("-i", "-pi")) for word in step.argv)
    formats = step.program in ("black", "gofmt", "goimports", "rustfmt", "mv", "cp")
    writes = any(not path.startswith("/tmp") and not path.endswith(".log") for path in step.writes)
    return in_place or formats or writes or not names.isdisjoint(_EDITING_WORDS)


def _mend(slip: PendingFailure, attempt: Attempt) -> tuple[Fix, Run] | None:
    for rule in RULES:
        for run in attempt.runs:
            if (fix := rule(slip, run, attempt)) and not bypasses(slip, run):
                return fix, run
    return None


def _finding(slip: PendingFailure, fix: Fix, run: Run, call: Call) -> Finding:
    mender = fix.by or run
    corrected = excerpt(call.command) if mender.call == call.id else " ".join(mender.words)
    delay = slip.age + (call.started - slip.time > _PROMPT_SECONDS)
    detail = Detail(
        call=slip.run.call,
        fix_call=mender.call,
        agent=call.agent,
        cause=slip.cause,
        remedy=fix.remedy,
        variant=fix.subject,
        instead=fix.instead,
        returns=[slip.cause, slip.family] if fix.wide or slip.kind == signs.UNEXPLAINED else [slip.cause],
        cues=list(fix.cues),
        trail=slip.trail,
        head=slip.run.head,
        works=fix.works,
        fails=fix.fails,
    )
    return Finding(
        detector="cli",
        id=f"cli:{slip.run.call}",
        key=f"Remedy {fix.remedy}" if fix.shared else slip.cause,
        type=slip.kind,
        subject=shown(slip.run.words[0] if slip.kind in _NO_SUCH_TOOL else slip.run.program),
        pattern=clip(fix.text, LINE_CHARS),
        lesson=clip(fix.text, LINE_CHARS),
        evidence=[Evidence("session", call.session)],
        score=round(fix.score - _DOUBT_PER_CALL * delay, 2),
        severity="medium" if fix.score >= 0.5 else "low",
        session=call.session,
        time=slip.time,
        failed=slip.command,
        corrected=clip(corrected, 200),
        preview=slip.preview,
        detail=to_builtins(detail),
    )
