"""What a transcript says, in terms that belong to no client."""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from hotstove.core.finding import Finding

CallKind = Literal["shell", "read", "search", "edit", "agent", "skill", "other"]
CallStatus = Literal[
    "ok",  # As far as the client knows: a pipe can hide a failure.
    "failed",
    "timeout",
    "background",  # Launched; how it ended is not known.
    "invalid",  # The client refused the input, as for an edit whose old text is absent.
    "unknown-tool",
    "denied-by-hook",
    "denied-by-rule",
    "unapproved",  # Needed a person, and there was none to ask.
    "rejected",  # By a person.
    "interrupted",  # Stopped by a person, or cancelled with a failed sibling call.
]


class Event(Struct, kw_only=True, omit_defaults=True, tag=True, gc=False):
    id: str  # Survives a fork or resume, so copies of an event can be told.
    session: str
    agent: str = ""  # Empty in the main conversation.
    time: float
    stamp: str = ""  # `time` as the transcript wrote it.
    cwd: str = ""
    branch: str = ""


class Prompt(Event, kw_only=True):
    text: str
    human: bool  # A person or their script wrote it; not the client, and not a parent agent.
    typed: bool = False  # The client confirms that a person typed it.
    by_hand: bool = False  # Weaker: the client marks what a script sends, and has not marked this.
    mid_turn: bool = False  # It came while the agent was working, so no turn ended before it.


class Reply(Event, kw_only=True):
    """One block of a model's reply. Blocks of one reply share `turn`."""

    turn: str
    text: str = ""
    tokens: int = 0  # As for a call.


class Change(Struct, gc=False):
    """`old` became `new` in a file. `old` is None when the whole file was written."""

    path: str
    old: str | None
    new: str
    before: str | None = None  # The whole file beforehand, where the client recorded it.
    everywhere: bool = False  # Every occurrence was replaced.


class Call(Event, kw_only=True):
    """A tool call and its result. `time` is the result's; `cwd` is where the call began."""

    tool: str
    kind: CallKind
    status: CallStatus
    turn: str = ""  # Calls of one turn were chosen together, before any of their results.
    salt: str = ""  # Tells it from another call with the same id, where ids may recur.
    started: float = 0.0
    command: str = ""
    text: str = ""  # The input, where that is no command: paths, a pattern, a URL, a task.
    paths: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    # Head and tail, without the client's own framing. Of files that were read, a checksum will do.
    output: str = ""
    exit_code: int | None = None
    cwd_after: str = ""  # Where the call left the shell.
    name: str = ""  # The skill that it loaded, or the type of the agent that it ran.
    child: str = ""  # The id of the agent that it ran.
    feedback: str = ""  # What a person said when rejecting it.
    # Its parameters but for a shell's command and an edit's text. A long value is replaced by a checksum.
    arguments: dict[str, str] = {}
    tokens: int = 0  # What the model request that made it took in anew, and put out.
    asked: bool = False  # A person had to decide on it.


class Compaction(Event, kw_only=True):
    """The conversation was summarised: what it had been told is gone."""


class SlashCommand(Event, kw_only=True):
    """A person ran a skill or custom command."""

    name: str


class TaskEnd(Event, kw_only=True):
    """A subagent or background command ended."""

    task: str
    call: str = ""  # The call that began it.
    status: str = ""  # As the client words it: completed, failed, killed.
    summary: str = ""


AnyEvent = Prompt | Reply | Call | Compaction | SlashCommand | TaskEnd


class EventBatch(Struct, dict=True):
    """Events of one conversation that have not been seen before."""

    session: str
    agent: str  # Empty for the main conversation.
    events: list[AnyEvent]
    findings: list[Finding]  # What the detectors made of these events. They are already stored.
    live: bool  # From a Stop hook or its replay, not from a scan of history.
    analysis: bytes = b""  # For the miner, from a scan's second process.

    @cached_property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]
