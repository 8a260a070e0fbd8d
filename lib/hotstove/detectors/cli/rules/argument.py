"""The same tool passed with a flag or two more, or fewer."""

from hotstove.detectors.cli.changes import flags, form, is_flag, only_in, operands, with_values
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import code, complaint, outline, shown, subject
from hotstove.shell import signs
from hotstove.shell.programs import is_name, word_set

# These make a failing check pass by running less of it, by editing, or by saying less.
_EVASIONS = word_set(
    "-C -k -m -t -x -q -s -v -vv -run -skip -short -count --skip --ignore --exclude --deselect --filter "
    "--grep --fix --write --unsafe --unsafe-fixes -u --update --update-snapshots --snapshot-update "
    "--passWithNoTests --testNamePattern --testPathPattern --lf --tb --quiet --verbose --check --dry-run "
    "--no-run --lib --test --collect-only --co -list --list --help -h --nocapture --allow-empty "
    "--continue --abort"
)
_HAVE_THEIR_OWN_RULE = (
    signs.UNKNOWN_FLAG,
    signs.UNKNOWN_SUBCOMMAND,
    signs.UNMATCHED_GLOB,
    signs.IGNORED_PATH,
)


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.kind in _HAVE_THEIR_OWN_RULE or run.head != failed.head or slip.tries > 2 or slip.age > 5:
        return None
    added, dropped = only_in(run.argv, failed.argv), only_in(failed.argv, run.argv)
    new_flags, old_flags = flags(added), flags(dropped)
    empty = "" in added  # As BSD sed wants after -i.
    explained = (
        slip.kind in (signs.MISSING_ARGUMENT, signs.REFUSED, signs.WRONG_DIRECTORY)
        or empty
        or slip.phrase in (signs.WRONG_WAY, signs.UNFIT)
    )
    if (
        not (new_flags or old_flags or (explained and added))
        or len(added) > 6
        or len(dropped) > 4
        or "--help" in added
    ):
        return None
    if not explained and not _is_plainly_the_cause(slip, run, attempt, [*new_flags, *old_flags]):
        return None
    if empty:
        keep = ["", run.argv[run.argv.index("") - 1]]
    else:
        keep = added if explained else with_values(run, new_flags, failed.argv)
    if keep and all(shown(word) == "…" for word in keep):
        return None
    gone = [word for word in dropped if is_flag(word) or (explained and is_name(word))]
    name = code(outline(failed, keep if empty else gone))
    problem = complaint(slip).replace(subject(slip), name, 1)
    if slip.kind == signs.WRONG_ARGUMENT and slip.word in run.argv:
        problem = f"{name} cannot find {code([slip.word])} on its own"
    advice = f"use {code(outline(run, keep, attempt.branch))}" if keep else f"leave {code(old_flags)} out"
    return Fix(
        text=f"{problem}; {advice}.",
        subject=name,
        remedy=" ".join(
            [run.name, *[word.partition("=")[0] for word in new_flags[:1] or ["without", *old_flags]]]
        ),
        shared=slip.kind == signs.UNEXPLAINED,
        works=form([*run.head, *new_flags[:1]], old_flags),
        score=0.85 if explained else 0.45 if slip.kind == signs.UNEXPLAINED else 0.7,
    )


def _is_plainly_the_cause(slip: Slip, run: Run, attempt: Attempt, changed: list[str]) -> bool:
    """Whether nothing but the flags can account for the success."""
    failed = slip.run
    if slip.kind != signs.WRONG_ARGUMENT and not failed.acts:
        return False
    if slip.edited or slip.since or not attempt.clean or failed.inline or len(changed) > 3:
        return False
    names = [flag.partition("=")[0] for flag in changed]
    if all(name in _EVASIONS or names.count(name) > 1 for name in names):
        return False
    # With no error to go by, something that was dropped must at least have been named in the output.
    dropped = only_in(failed.argv, run.argv)
    if slip.kind == signs.UNEXPLAINED and (
        slip.age > 1 or slip.tries or (dropped and not set(dropped) & set(slip.named))
    ):
        return False
    values = [*with_values(run, changed, failed.argv), *with_values(failed, changed, run.argv)]
    return only_in(operands(run), values) == only_in(operands(failed), values)
