"""Finding the detectors. Each is one file of a feature: input in, findings out, no I/O.

A detector of transcripts is `detect_NAME.py`, and defines

    def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]

It is given one conversation's new events, in order, and the memo that it returned last time for
that conversation, as JSON. A memo is whatever it must remember to go on (a failure that awaits its
fix), or None. Memos are stored, so they are small and hold only short, clipped excerpts.

A detector of project files is `scan_NAME.py`. Only `learn` imports it, and it defines

    def globs(config: Config) -> list[str]
    def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]

It is given each file's text by its path in the project, and also returns what it could not read.

Either may set `NEEDS_REVIEW = True` when its findings are too often wrong to store unseen: under
`learn --yes` those wait in `review`. It may also define `says_something(pattern)`. A pattern for
which that is false is listed by `learn`, but `--yes` neither stores nor queues it.
"""

from functools import cache
from types import ModuleType

from hotstove.base.discovery import load
from hotstove.base.faults import Isolated
from hotstove.core import extensions
from hotstove.core.finding import Pattern

MINER = "cli"  # The name under which the miner's lessons are listed beside the detectors' findings.


def names() -> list[str]:
    return sorted([MINER, *extensions.named("detect_"), *extensions.named("scan_")])


def of_transcripts() -> dict[str, ModuleType]:
    return _loaded("detect_")


def of_files() -> dict[str, ModuleType]:
    return _loaded("scan_")


def needs_review(name: str) -> bool:
    return getattr((of_transcripts() | of_files()).get(name), "NEEDS_REVIEW", False)


def says_something(pattern: Pattern) -> bool:
    test = getattr((of_transcripts() | of_files()).get(pattern.detector), "says_something", None)
    return not test or bool(test(pattern))


@cache
def _loaded(prefix: str) -> dict[str, ModuleType]:
    """By name, without any that cannot be imported."""
    found = {}
    for name, module in sorted(extensions.named(prefix).items()):
        with Isolated(name):
            found[name] = load(module)
    return found
