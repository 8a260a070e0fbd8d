"""The same tool passed with a flag or two more, or fewer."""

from itertools import pairwise

from hotstove.miner.cli.changes import EVASIONS, flags, form, is_flag, only_in, operands, with_values
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.wording import code, complaint, flags_in_error, outline, shown, subject
from hotstove.miner.shell import signs
from hotstove.shell.programs import is_name, word_set

# Only these can account for a pass after tests or a compiler have found fault.
_CONDITIONS = word_set(
    "--test-threads -p -parallel --runInBand --maxWorkers --no-file-parallelism --pool --features -tags "
    "--all-features --no-default-features -timeout --timeout --testTimeout --config --env-file --preload"
)
_HAVE_THEIR_OWN_RULE = (signs.UNKNOWN_FLAG, signs.UNMATCHED_GLOB, signs.IGNORED_PATH)


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.kind in _HAVE_THEIR_OWN_RULE or run.head != failed.head or slip.tries > 2 or slip.age > 5:
        return None
    added, dropped = only_in(run.argv, failed.argv), only_in(failed.argv, run.argv)
    new_flags, old_flags = flags(added), flags(dropped)
    if len(added) > 6 or len(dropped) > 4 or "--help" in added:
        return None
    if explained := _is_explained(slip, attempt, new_flags, old_flags):
        keep, gone = added, [word for word in dropped if is_flag(word) or is_name(word)]
    elif _is_plainly_the_cause(slip, run, attempt, [*new_flags, *old_flags]):
        keep, gone = with_values(run, new_flags, failed.argv), old_flags
    else:
        return None
    keep += _repeated_values(run, failed, new_flags)
    name, example = (
        code(outline(failed, gone + flags_in_error(slip))),
        code(outline(run, keep, attempt.branch)),
    )
    if not (keep or old_flags) or (keep and (example == name or all(shown(word) == "…" for word in keep))):
        return None
    problem = _problem(slip, run, name)
    return Fix(
        text=f"{problem}; use {example}." if keep else f"{problem}; leave {code(old_flags)} out.",
        subject=name if name in problem else "",
        remedy=" ".join(
            [run.name, *[word.partition("=")[0] for word in new_flags[:1] or ["without", *old_flags]]]
        ),
        shared=slip.kind == signs.UNEXPLAINED,
        works=form([*run.head, *new_flags[:1]], old_flags),
        score=0.85 if explained else 0.45 if slip.kind == signs.UNEXPLAINED else 0.7,
    )


def _problem(slip: PendingFailure, run: Run, name: str) -> str:
    if slip.kind != signs.WRONG_ARGUMENT or not slip.word:
        return complaint(slip).replace(subject(slip), name, 1)
    if slip.word not in run.argv:
        return complaint(slip)
    word = code([slip.word])
    return (
        f"{name} does not go with {word}" if is_flag(slip.word) else f"{name} cannot find {word} on its own"
    )


def _is_explained(slip: PendingFailure, attempt: Attempt, new_flags: list[str], old_flags: list[str]) -> bool:
    """Whether the error says that the arguments are at fault."""
    if slip.kind in (signs.REFUSED, signs.WRONG_DIRECTORY) or slip.phrase in (signs.UNFIT, signs.NO_TERMINAL):
        return True
    if slip.kind == signs.MISSING_ARGUMENT or slip.phrase == signs.WRONG_WAY:
        return not slip.edited or len(slip.run.head) > 1
    if slip.kind == signs.UNKNOWN_SUBCOMMAND:  # It is there in the package or folder that a flag names.
        return bool(new_flags) and not slip.edited
    if slip.edited or not attempt.clean:
        return False
    if new_flags:
        return all(slip.hinted(flag) and flag.partition("=")[0] not in EVASIONS for flag in new_flags)
    return slip.kind == signs.WRONG_ARGUMENT and bool(old_flags) and set(old_flags) <= set(slip.named)


def _repeated_values(run: Run, failed: Run, new_flags: list[str]) -> list[str]:
    """A new flag's value that the command already had for another flag: `--test e2e --features e2e`."""
    values = [word for flag, word in pairwise(failed.argv) if flag.startswith("--") and is_name(word)]
    return [
        f"{flag} {word}"
        for flag, word in pairwise(run.argv)
        if flag in only_in(new_flags, ["--"]) and word in values
    ]


def _is_plainly_the_cause(slip: PendingFailure, run: Run, attempt: Attempt, changed: list[str]) -> bool:
    """Whether nothing but the flags can account for the success."""
    failed = slip.run
    if slip.kind == signs.UNKNOWN_SUBCOMMAND or (slip.kind != signs.WRONG_ARGUMENT and not failed.acts):
        return False
    if slip.edited or slip.since or not attempt.clean or failed.inline or len(changed) > 3:
        return False
    names = [flag.partition("=")[0] for flag in changed]
    if all(name in EVASIONS or names.count(name) > 1 for name in names):
        return False
    if slip.verdict and _CONDITIONS.isdisjoint(names):
        return False
    if not slip.preview or ("-p" in names and failed.program == "cargo"):  # There it picks a package.
        return False
    # With no error to go by, something that was dropped must at least have been named in the output.
    dropped = only_in(failed.argv, run.argv)
    if slip.kind == signs.UNEXPLAINED and (
        slip.age > 1 or slip.tries or (dropped and not set(dropped) & set(slip.named))
    ):
        return False
    values = [*with_values(run, changed, failed.argv), *with_values(failed, changed, run.argv)]
    return only_in(operands(run), values) == only_in(operands(failed), values)
