"""Git Bash and Windows disagreed about a path, or about what is one."""

import re

from hotstove.miner.cli.changes import form
from hotstove.miner.cli.records import Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.wording import code
from hotstove.miner.mining.cues import run_cue
from hotstove.miner.shell import signs
from hotstove.miner.shell.windows import has_lost_backslashes


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed, name = slip.run, code(slip.run.head)
    if slip.age > 3 or not attempt.clean or run.program != failed.program:
        return None
    if slip.phrase == signs.LOST_BACKSLASHES and not any(map(has_lost_backslashes, run.argv)):
        return Fix(
            text="The shell here is bash, which drops the backslashes of an unquoted Windows path; "
            "quote the path, or write it with forward slashes.",
            subject="",
            remedy="forward slashes",
            works=Form(),
            score=0.85,
        )
    if slip.phrase == signs.POSIX_PATH and not re.search(r"""['"]/(tmp|[a-z])/""", " ".join(run.argv)):
        return Fix(
            text=f"A script given to {name} cannot open Git Bash paths such as `/tmp/…` or `/c/…`; "
            "use a relative path, or one with a drive letter.",
            subject=name,
            remedy="native path",
            works=Form(),
            cues=(run_cue(failed.program),),
            score=0.75,
        )
    if switches := [word for word in failed.argv if re.fullmatch(r"/\w+", word) and "/" + word in run.argv]:
        doubled = "/" + switches[0]
        return Fix(
            text=f"Git Bash takes {code(switches[:1])} for a path; double the slash, as in "
            f"{code([*failed.head, doubled])}.",
            subject="",
            remedy="double slash",
            shared=True,
            works=form([failed.program, doubled]),
            score=0.85,
        )
    return None
