"""An observation: one for each session that did something, and one for each explicit insight."""

from typing import Literal

from msgspec import Struct, field, to_builtins

from hotstove.base.fnv import fnv1a

State = Literal["active", "archived", "superseded"]
INSIGHT_SALIENCE = 0.9  # Above that of any session.
_BOOKKEEPING = ("gistEdits", "unreportedEdits", "lastTurn")


class Observation(Struct, kw_only=True, rename="camel"):
    id: str
    kind: Literal["session", "reflection"] = "session"
    session: str = ""
    summary: str = ""  # The first line of the final reply, or the insight.
    conclusion: str = field(
        default="", name="gist"
    )  # What its main answer came to. Empty if no answer said anything.
    conclusion_edits: int = field(default=0, name="gistEdits")  # How many edits led up to that answer.
    unreported_edits: int = 0  # Made since the last answer that said something.
    commit: str = ""  # The subject of the last commit that it made.
    target: str = ""  # An insight's label.
    salience: float = 0.25
    time: float = 0.0  # Of the last activity.
    started: float = 0.0
    duration_seconds: int = 0
    turns: int = 0
    last_turn: str = ""
    tool_counts: dict[str, int] = {}
    mutations: int = 0
    shell_calls: int = 0
    files: list[str] = []  # Read or changed, relative to the project.
    changed: list[str] = []
    cwd: str = ""
    branch: str = ""
    profile: str = ""
    state: State = "active"
    superseded_by: str = ""
    superseded_reason: str = ""
    restored: bool = False  # A person brought it back, so consolidation leaves it alone.
    forgotten: bool = False  # A person archived it.
    origin: str = ""  # The machine that it was synced from. Empty for this one's own.

    @property
    def statement(self) -> str:
        """What it claims, for showing and comparing."""
        return self.summary if self.kind == "reflection" else self.conclusion or self.summary

    @property
    def text(self) -> str:
        """All that it can be found by."""
        said = [self.statement] + [self.summary] * (self.summary not in self.statement)
        return " ".join([*said, self.commit, self.target, self.branch, *(self.changed or self.files)[:20]])

    def public(self) -> dict[str, object]:
        """As commands print it."""
        return {name: value for name, value in to_builtins(self).items() if name not in _BOOKKEEPING}


def id_of(name: str) -> str:
    return f"obs-{fnv1a(name)}"
