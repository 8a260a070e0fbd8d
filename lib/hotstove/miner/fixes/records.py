"""What the miner keeps of a failure and of its fix."""

from typing import Literal

from msgspec import Struct, field

from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.failure import Failure

ChangeKind = Literal["arguments", "order", "command", "folder", "step", "time", "sandbox", "advice"]


class Difference(Struct, frozen=True, omit_defaults=True):
    """What a passing step did differently from the one that failed."""

    kind: ChangeKind
    old: tuple[str, ...] = ()
    new: tuple[str, ...] = ()
    folder: str | None = None  # Where the other command ran, if that differed too.
    option: str = ""  # Whose value changed.
    same_call: bool = False  # A step that comes first has to be in the same call.
    undo: tuple[str, ...] = ()  # A later step that undoes that one.


class Cost(Struct, omit_defaults=True):
    """What was spent from a failure to its fix, without the time spent waiting for a person."""

    requests: int = 0
    tokens: int = 0
    seconds: float = 0.0


class PendingFailure(Struct, omit_defaults=True):
    """It waits for its fix, and is stored between two Stops, so it holds no secret and little text."""

    failure: Failure
    call: str
    turn: str
    started: float
    time: float
    command: str  # An excerpt.
    others: list[Action] = []  # The other steps of its call that did something.
    options: dict[str, str] = {}  # Those of the shell tool, such as its timeout.
    verdict: bool = False  # Tests or a compiler judged the project's code.
    protection: bool = False
    age: int = 0  # Calls since: shell calls for a shell call, and other calls for another tool.
    tries: int = 0  # Those of them that did more than look.
    edited: bool = False
    since: list[tuple[str, Action]] = []  # Steps that may have set something up, each after its call's id.
    guessed: bool = False  # A case has been made of it, which a better one may replace.
    cost: Cost = field(default_factory=Cost)


class Case(Struct, kw_only=True, omit_defaults=True):
    """A failure and its fix. All words but those of the last three fields are fit to show in a lesson."""

    call: str
    fix_call: str
    session: str
    agent: str = ""
    time: float
    checkout: str = ""  # A digest of the worktree's path.
    kind: str
    cause: str
    key: str = ""  # Of its lesson. One fix may answer several causes.
    phrase: str = ""
    pitfall: str = ""
    subject: tuple[str, ...] = ()  # What failed.
    word: str = ""
    head: tuple[str, ...] = ()
    shell: bool = True
    via: str = ""
    folder: str = ""
    target: str = ""
    form: tuple[str, ...] = ()  # The marks of a step that is about to fail this way.
    narrowers: tuple[str, ...] = ()  # Its other marks, by which that form could be narrowed.
    works: tuple[str, ...] = ()  # The marks of a step that makes the change, if they can tell.
    change: Difference
    clear: bool = False  # The error blames what changed.
    situational: bool = False
    if_edited: str = ""  # It counts only if an earlier conversation edited this file.
    risk: str = ""  # Why a person has to approve it.
    failed: str = ""
    corrected: str = ""
    preview: str = ""
