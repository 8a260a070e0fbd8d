"""zsh refuses a glob that matches nothing, where bash passes it on."""

from hotstove.detectors.cli.records import Attempt, Fix, Form, Run, Slip
from hotstove.detectors.cli.wording import code
from hotstove.model.cues import run_cue
from hotstove.shell import signs
from hotstove.shell.steps import GLOB

_LISTS = ("find", "ls", "fd", "rg")


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    if slip.kind != signs.UNMATCHED_GLOB or slip.age > 4 or not attempt.clean or run.piped:
        return None
    if run.globs or (run.program != slip.run.program and run.program not in _LISTS):
        return None
    option = slip.word.partition("=")[0] if slip.word.startswith("-") else ""
    example = f", as after {code([option])}" if option else ""
    return Fix(
        text="The shell here is zsh, which aborts a command whose glob matches nothing, even with "
        f"`2>/dev/null`; quote a pattern that is meant for the program{example}, and look for files with `find`.",
        subject="",
        remedy="glob",
        shared=True,
        works=Form((slip.run.program, "*"), (GLOB,)),
        cues=(run_cue(slip.run.program),),
        score=0.8,
    )
