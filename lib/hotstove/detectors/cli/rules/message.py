"""A hook rejected a commit's message, and then accepted another."""

from hotstove.detectors.cli.changes import form
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.model.cues import run_cue
from hotstove.shell import signs


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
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
