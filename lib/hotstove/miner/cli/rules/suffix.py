"""BSD sed wants an empty suffix after `-i`, and GNU sed takes one for the script."""

from hotstove.miner.cli.changes import form
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run

_EMPTY = "-i "  # The mark of `-i ''`.


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.age > 5 or not all(each.program == "sed" and "-i" in each.argv for each in (slip.run, run)):
        return None
    if (bsd := "" in run.argv) == ("" in slip.run.argv):
        return None
    return Fix(
        text="`sed -i` here is BSD's, which wants a suffix; use `sed -i ''`."
        if bsd
        else "`sed -i` here is GNU's, which takes no `''` after `-i`; leave it out.",
        subject="",
        remedy="BSD sed" if bsd else "GNU sed",
        shared=True,
        works=form(["sed", _EMPTY]) if bsd else form(["sed", "-i"], [_EMPTY]),
        score=0.85,
    )
