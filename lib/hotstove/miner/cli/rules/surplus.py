"""A tool that takes one argument was given several."""

from hotstove.miner.cli.changes import form, operands
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.wording import code
from hotstove.miner.shell import signs


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.phrase != signs.TOO_MANY or run.head != failed.head or slip.age > 4 or slip.edited:
        return None
    name, separated = code(run.head), "--" in run.argv and "--" not in failed.argv
    if "--" in failed.argv and "--" not in run.argv:
        text = f"{name} takes no paths or extra arguments after `--`; leave them out and filter its output."
    elif separated and len(operands(run)) >= len(operands(failed)):
        text = f"{name} takes only one positional argument; put several after `--`."
    elif len(operands(run)) < len(operands(failed)):
        text = f"{name} takes only one positional argument; run it separately for each."
    else:
        return None
    return Fix(
        text=text,
        subject=name,
        remedy="separator" if separated else "fewer",
        works=form([*run.head, "--"] if separated else run.head),
        score=0.8,
    )
