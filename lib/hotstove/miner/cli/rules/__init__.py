"""One kind of fix per file. Each defines

    def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None

which says whether `run`, a step of a later call, mends the failure in that way.
"""

from hotstove.miner.cli.rules import (
    argument,
    directory,
    flag,
    glob,
    ignored,
    launcher,
    message,
    path,
    patience,
    quoting,
    retry,
    setup,
    stand_in,
    suffix,
    surplus,
    value,
    windows,
)

# The first that applies decides, so those that explain most come first.
RULES = (
    glob.fix,
    ignored.fix,
    message.fix,
    windows.fix,
    suffix.fix,
    quoting.fix,
    setup.fix,
    directory.fix,
    path.fix,
    launcher.fix,
    flag.fix,
    surplus.fix,
    value.fix,
    patience.fix,
    argument.fix,
    stand_in.fix,
    retry.fix,
)
