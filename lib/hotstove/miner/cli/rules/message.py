"""A hook rejected a commit's message, and then accepted another."""

from hotstove.miner.cli.changes import form
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.mining.cues import run_cue
from hotstove.miner.shell import signs


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.phrase not in signs.MESSAGE_RULES or run.head != ("git", "commit") or not attempt.clean:
        return None
    return Fix(
        text=f"A commitlint hook checks the message of `git commit` here; {slip.phrase}.",
        subject="",
        remedy=slip.phrase,
        works=form(run.head),
        cues=(run_cue("git", "add"), run_cue("git", "status"), run_cue("git", "diff")),
        score=0.8,
    )
