"""What mining keeps beside a lesson, and the cases that it is drawn from."""

from typing import Literal

import msgspec
from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.text import fold, words
from hotstove.core.finding import Finding
from hotstove.miner.cli.records import Detail, Form

Outcome = Literal["unused", "held", "ignored"]
RETIRED = "Its failing form now succeeds."
FADED = "faded"  # The tag of a lesson that now speaks only when its failure returns.


class Case(Struct):
    """A finding of the CLI detector."""

    finding: Finding
    detail: Detail

    @classmethod
    def of(cls, finding: Finding) -> "Case":
        return cls(finding, msgspec.convert(finding.detail, Detail))


class Occurrence(Struct):
    call: str
    session: str
    agent: str
    time: float


class Origin(Struct):
    finding: str  # The one whose fix the lesson gives.
    fix_call: str
    works: list[Form]
    session: str = ""  # Of that finding.


class Delivery(Struct):
    session: str
    agent: str
    time: float
    event: str
    occasion: str
    outcome: Outcome


def mined_id(key: str) -> str:
    """From the mistake and not from the wording, so that a lesson keeps its id as it is corrected."""
    names = [name for name in key.split() if not name.startswith("#")]
    readable = "-".join(words(fold(" ".join(names[1:] or names)))[:5])[:32].strip("-")
    return f"{readable or 'lesson'}-{fnv1a(key)[-6:]}"
