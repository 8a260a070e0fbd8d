"""A command timed out, and then ran in the background or was given longer."""

from hotstove.detectors.cli.changes import form, likeness
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import complaint, subject
from hotstove.shell import signs


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.kind != signs.TIMEOUT or slip.edited or not attempt.clean or not failed.acts:
        return None
    if run.head != failed.head or likeness(run.argv, failed.argv) < 1:
        return None
    limit_raised = "timeout" in run.launcher and run.launcher != failed.launcher
    if not (attempt.background or limit_raised or attempt.seconds > slip.time - slip.started):
        return None
    advice = "run it in the background" if attempt.background else "give it a longer timeout"
    return Fix(
        text=f"{complaint(slip)}; {advice}.",
        subject=subject(slip),
        remedy=advice,
        works=form(run.head),
        score=0.65,
    )
