"""A command timed out, and then had longer, ran unattended or in the background, or searched less."""

from hotstove.miner.cli.changes import form, likeness, only_in
from hotstove.miner.cli.records import ROOT, Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.wording import code, complaint, outline, subject
from hotstove.miner.shell import signs

# Under these a tool neither watches for changes nor waits for a key.
_UNATTENDED = ("CI", "GIT_PAGER", "PAGER", "GIT_EDITOR", "DEBIAN_FRONTEND")
_SEARCHERS = ("find", "grep", "rg", "du")
_EVERYWHERE = ("/", "~", "$HOME", ".", ROOT)


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.kind != signs.TIMEOUT or slip.edited or not attempt.clean or run.head != failed.head:
        return None
    if failed.program in _SEARCHERS:
        return _narrower(slip, run)
    if not failed.acts or likeness(run.argv, failed.argv) < 1:
        return None
    if added := [
        word for word in only_in(run.launcher, failed.launcher) if word.partition("=")[0] in _UNATTENDED
    ]:
        text = f"{complaint(slip)}; use {code(outline(run))}."
        return Fix(
            text=text, subject=subject(slip), remedy=added[0], works=form([*added, *run.head]), score=0.7
        )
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


def _narrower(slip: PendingFailure, run: Run) -> Fix | None:
    old, new = only_in(slip.run.argv, run.argv), only_in(run.argv, slip.run.argv)
    if len(old) != 1 or len(new) != 1 or old[0] not in _EVERYWHERE:
        return None
    text = f"{subject(slip)} over all of {code(old)} times out here; give it a narrower folder."
    return Fix(text=text, subject=subject(slip), remedy="narrower", works=Form(), score=0.55)
