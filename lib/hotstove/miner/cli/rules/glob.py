"""zsh refuses a glob that matches nothing, where bash passes it on."""

import re

from hotstove.miner.cli.records import ROOT, Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.mining.cues import run_cue
from hotstove.miner.shell import signs
from hotstove.shell.steps import GLOB

_LISTS = ("find", "ls", "fd", "rg")


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.kind != signs.UNMATCHED_GLOB or slip.age > 4 or not attempt.clean or run.piped:
        return None
    if (slip.word in run.words and run.globs) or (
        run.program != slip.run.program and run.program not in _LISTS
    ):
        return None
    stem = re.split(r"[*?[]", slip.word)[0].removeprefix(ROOT + "/").rpartition("/")[0] or slip.word
    same_place = any(stem in word for word in run.argv)
    if not same_place and run.program != slip.run.program and not any("*" in word for word in run.argv):
        return None
    names_it = any(word.removeprefix(ROOT + "/").rstrip("/") in (stem, slip.word) for word in run.argv)
    return Fix(
        text="The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches "
        "nothing; quote the pattern or path, or look for files with `find`.",
        subject="",
        remedy="zsh glob",
        shared=True,
        works=Form((slip.run.program, "*"), (GLOB,)),
        cues=(run_cue(*slip.run.head[:2]),),
        score=0.9 if names_it else 0.85 if same_place else 0.7,
    )
