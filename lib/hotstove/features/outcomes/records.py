"""What is stored of a subagent's run."""

from msgspec import Struct


class Outcome(Struct, kw_only=True):
    id: str
    role: str
    success: bool | None = None  # None where it cannot be told.
    escalated: bool = False
    duration: float | None = None  # In seconds.
    profile: str = ""
    session: str = ""
    time: float  # When it began or, for one recorded by hand, when that was done.
    reason: str = ""  # The signal that decided `success`.
    child: str = ""  # The client's id for the subagent.
    ending: str = ""  # As its parent saw it: launched, completed, handed-back, failed or stopped.


class FailedStep(Struct, frozen=True):
    """It holds no tool output, since it may end up in an agent's prompt."""

    kind: str  # gate, shell, refused, or the status of a call to another tool.
    subject: str  # A tool, or a program and its subcommands.
    phrase: str = ""  # Fixed words for a shell error.


class Activity(Struct, omit_defaults=True):
    last: float = 0.0
    finished: bool = False  # Its last event is a reply in words.
    asks: bool = False  # That reply hands the task back.
    last_call: str = ""  # ok, failed or refused.
    worked: bool = False  # Some call succeeded.
    edited: bool = False
    gates: dict[str, bool] = {}  # Whether each passed when it was last run.
    failures: list[FailedStep] = []
