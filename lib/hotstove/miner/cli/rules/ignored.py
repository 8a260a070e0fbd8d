"""`git add` was given a path that git ignores."""

from hotstove.miner.cli.records import Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.wording import code
from hotstove.miner.shell import signs
from hotstove.shell.steps import marks


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.kind != signs.IGNORED_PATH or not slip.word or run.head != slip.run.head or slip.age > 5:
        return None
    found, path = marks(run.words), code([slip.word])
    forced = not found.isdisjoint(("-f", "--force"))
    if slip.word in found and not forced:
        return None
    advice = "a file there that belongs in git needs `git add -f`" if forced else "leave it out of `git add`"
    return Fix(
        text=f"{path} is ignored by git; {advice}.",
        subject=path,
        instead="`git add -f`" if forced else "",
        remedy="force" if forced else "omit",
        works=Form((*run.head, slip.word, "-f")) if forced else Form(run.head, (slip.word,)),
        fails=Form((*run.head, slip.word), ("-f", "--force")),
        score=0.8,
    )
