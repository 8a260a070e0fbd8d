"""The table that `learn` shows, and the ways to pick rows from it."""

from collections import Counter
from typing import NamedTuple

import click
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.text import counted
from hotstove.cli.output import print_table, say, warn
from hotstove.core.finding import Pattern
from hotstove.core.lesson import lesson_line
from hotstove.learning.scan import Scan
from hotstove.miner.catalogue import DETECTOR
from hotstove.miner.effect import Spending
from hotstove.reports.cost import LessonCost, added, in_words

_LEADING = 5
_UNFOLDED = 7  # A table of so few rows is shown whole.
_NOUNS = {DETECTOR: "mistake", "hook": "hook denial", "review": "review finding", "arc": "workflow finding"}


class ProjectScan(NamedTuple):
    label: str
    scan: Scan
    costs: list[LessonCost]
    hints: list[str]  # From features: what could be done about these mistakes.


class PatternRow(NamedTuple):
    project: str  # Empty if only one was scanned.
    pattern: Pattern
    cost: Spending


def ranked(scans: list[ProjectScan]) -> list[PatternRow]:
    """Mistakes that repeated come first, the most costly at the top. The rest keep their order."""
    rows = []
    for each in scans:
        costs, label = {one.id: one.cost for one in each.costs}, each.label if len(scans) > 1 else ""
        rows += [
            PatternRow(label, pattern, costs.get(pattern.id, Spending())) for pattern in each.scan.patterns
        ]
    repeated = sorted(filter(_repeats, rows), key=lambda row: (-row.cost.requests, -row.pattern.count))
    return repeated + [row for row in rows if not _repeats(row)]


def show(scans: list[ProjectScan], rows: list[PatternRow], whole: bool) -> int:
    """Returns how many rows it showed. Unless `whole`, the others are folded into one line."""
    for problem in (problem for each in scans for problem in each.scan.problems):
        warn(problem)
    skipped = sum(each.scan.skipped_lines for each in scans)
    note = f" ({counted(skipped, 'unreadable line')} skipped)" if skipped else ""
    say(f"Scanned {counted(sum(each.scan.sessions for each in scans), 'session')}{note}.")
    if not rows:
        say("No patterns found.")
        return 0
    leading = min(sum(map(_repeats, rows)), _LEADING) or _LEADING
    shown = len(rows) if whole or len(rows) <= _UNFOLDED else leading
    _table(rows[:shown], 1)
    if folded := Counter(_NOUNS.get(row.pattern.detector, row.pattern.detector) for row in rows[shown:]):
        kinds = ", ".join(counted(count, noun) for noun, count in folded.most_common())
        say(f"And {len(rows) - shown:,} more: {kinds}. `--full` lists them.")
    if failures := sum(one.failures for each in scans for one in each.costs):
        total = in_words(added(row.cost for row in rows))
        say(f"From failure to fix, {counted(failures, 'mistake')} cost {total}.")
    return shown


def ask(rows: list[PatternRow], shown: int) -> tuple[list[Pattern], list[Pattern]]:
    """Those to keep: the ones that the person has seen, and the ones that stayed folded."""
    while shown < len(rows):
        question = f"Keep all {len(rows)}? (y, n, rows like 1,3-5, or l to list the rest)"
        match _answer(question, shown, "l"):
            case "y":
                return [row.pattern for row in rows[:shown]], [row.pattern for row in rows[shown:]]
            case set(numbers):
                return [rows[number - 1].pattern for number in sorted(numbers)], []
        _table(rows[shown:], shown + 1)
        shown = len(rows)
    picked = _answer("Keep these? (y, n, or rows like 1,3-5)", shown)
    return [row.pattern for at, row in enumerate(rows, 1) if isinstance(picked, str) or at in picked], []


def named(rows: list[Pattern], ids: tuple[str, ...], wordings: dict[str, str]) -> list[Pattern]:
    """The rows with these ids, and those that are given new words."""
    by_id = {row.id: row for row in rows}
    typed = [id.strip() for listed in ids for id in listed.split(",") if id.strip()]
    if unknown := [id for id in (*typed, *wordings) if id not in by_id]:
        raise HotstoveError(
            f"This scan lists no {unknown[0]!r}, so nothing was stored.",
            "Take the ids from `hotstove learn --json`, with the same other options.",
        )
    reworded = {
        id: replace(by_id[id], lesson=lesson_line(text), state="new") for id, text in wordings.items()
    }
    return list(({id: by_id[id] for id in typed} | reworded).values())


def _answer(question: str, count: int, *letters: str) -> set[int] | str:
    """The numbers of rows, or "y", or one of `letters`."""

    def parsed(answer: str) -> set[int] | str:
        answer = answer.strip().lower()
        answer = {"yes": "y", "all": "y", "no": "n", "none": "n", "list": "l"}.get(answer, answer)
        if answer in ("y", "n", *letters):
            return set() if answer == "n" else answer
        numbers: set[int] = set()
        for part in answer.replace(",", " ").split() or [""]:
            first, _, last = part.partition("-")
            ends = [int(end) for end in (first, last or first) if end.isdecimal() and len(end) < 9]
            if len(ends) < 2 or not 1 <= ends[0] <= ends[1] <= count:
                words = ", ".join(("y", "n", *letters))
                raise click.BadParameter(f"answer {words}, or rows from 1 to {count}, like 1,3-5.")
            numbers.update(range(ends[0], ends[1] + 1))
        return numbers

    picked: set[int] | str = click.prompt(question, default="n", value_proc=parsed)
    return picked


def _repeats(row: PatternRow) -> bool:
    return row.pattern.detector == DETECTOR and row.pattern.count > 1


def _table(rows: list[PatternRow], first: int) -> None:
    several = bool(rows[0].project)
    cells = [
        [number, *[project] * several, each.type, each.subject, _wording(each, cost), f"{each.score:.2f}"]
        for number, (project, each, cost) in enumerate(rows, first)
    ]
    headers = ["#", *["project"] * several, "type", "tool or id", "pattern", "score"]
    print_table(headers, cells, wrap=["tool or id", "pattern"])


def _wording(pattern: Pattern, cost: Spending) -> str:
    """What would be stored, so that a yes is a yes to these words."""
    note = ""
    if pattern.detector == "review":
        note = f" ({pattern.severity}, {counted(pattern.sessions, 'report')}: {', '.join(pattern.paths[:4])})"
    if pattern.detector == DETECTOR:
        times = f"{pattern.count:,} times in {counted(pattern.sessions, 'session')}"
        spent = f"; cost {in_words(cost)}" if cost.requests else ""
        note = f" ({times if pattern.count > 1 else 'once'}{spent})"
    if pattern.risky:
        note += f" ({pattern.reason} It waits in `hotstove review`.)"
    return pattern.lesson + note + (" (stored)" if pattern.state == "kept" else "")
