"""What the detector remembers of a failure, and what its rules are given and give back."""

from functools import lru_cache

from msgspec import Struct

from hotstove.base.fnv import fnv1a

ROOT = "<root>"  # Stands for the project's folder at the start of an absolute path.


class Run(Struct, omit_defaults=True):
    """One step of a command line, without secrets."""

    call: str
    words: tuple[str, ...]
    start: int  # Of the tool, past whatever launches it.
    head: tuple[str, ...]
    acts: bool = False  # It does more than look.
    folder: str = ""  # Where it ran, relative to the project.
    moved: bool = False  # Its own command line took the shell there.
    globs: bool = False
    inline: bool = False  # It carries a script in an argument or a heredoc.
    heredoc: bool = False
    multiline: bool = False  # One of its arguments spans lines.
    piped: bool = False

    @property
    def launcher(self) -> tuple[str, ...]:
        return self.words[: self.start]

    @property
    def argv(self) -> tuple[str, ...]:
        return self.words[self.start :]

    @property
    def program(self) -> str:
        return self.head[0]

    @property
    def name(self) -> str:
        return " ".join(self.head)


class PendingFailure(Struct, omit_defaults=True):
    """A failure that awaits its fix."""

    run: Run
    kind: str
    phrase: str
    cause: str
    family: str
    word: str  # The part of the command that the error names, or nothing.
    lead: str  # What stands just before that.
    turn: str
    started: float
    time: float
    command: str
    preview: str
    trail: list[str]  # Cues of the calls that came before.
    named: list[str]  # Its arguments that its output repeats.
    programs: list[str]  # The head of every step of its command line.
    verdict: bool = False  # Its output judges the project's code, as that of a failing test does.
    lacks: str = ""  # The digest of the name of a module that it could not find.
    hints: list[str] = []  # Digests of the flags, variables and commands that its output mentions.
    multiline: bool = False  # Its command line had a step on each of several lines.
    bang: bool = False  # Its output shows a `!` that the shell escaped.
    backslashes: bool = False  # It has doubled ones, which a second shell halves.
    age: int = 0  # Shell calls since.
    tries: int = 0  # Those of them that did more than look.
    edited: bool = False
    since: list[Run] = []  # Steps since that may have set something up.

    def hinted(self, name: str) -> bool:
        """Whether the error itself suggested this. If it then helps, that is no accident."""
        return hint(name) in self.hints


@lru_cache(maxsize=4096)
def hint(name: str) -> str:
    return fnv1a(name.partition("=")[0])[-6:]


class Attempt(Struct):
    """A later shell call that did not fail the same way."""

    runs: list[Run]
    clean: bool  # It passed. Otherwise it only got further, as to a failing test.
    background: bool
    multiline: bool
    seconds: float
    branch: str
    source: str  # Its command line, which has not passed the secret gate.
    echo: str  # How its output opens: script runners repeat there what a script stands for.


class Form(Struct, frozen=True, omit_defaults=True):
    """A way to write a step, by the marks (see `shell.steps.marks`) that it has and lacks."""

    has: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()

    def fits(self, marks: set[str]) -> bool:
        return bool(self.has) and marks.issuperset(self.has) and marks.isdisjoint(self.lacks)


class Fix(Struct, kw_only=True):
    text: str
    subject: str  # What fails, as `text` names it.
    remedy: str  # Equal for fixes that amount to the same advice.
    works: Form
    score: float
    fails: Form = Form()  # Set when a success in this form would prove the lesson outdated.
    instead: str = ""  # What to use, where that can be offered beside another fix.
    shared: bool = False  # The remedy names the lesson: every mistake that it mends is a variant of one.
    wide: bool = False  # It answers the whole family of its failure.
    cues: tuple[str, ...] = ()  # Precursors that follow from the kind of mistake.
    by: Run | None = None  # The step that mended it, if that is not the one that then passed.


class Detail(Struct, omit_defaults=True):
    """`Finding.detail` of this detector."""

    call: str
    fix_call: str
    agent: str
    cause: str
    remedy: str
    variant: str
    instead: str
    returns: list[str]
    cues: list[str]
    trail: list[str]
    head: tuple[str, ...]
    works: Form
    fails: Form
