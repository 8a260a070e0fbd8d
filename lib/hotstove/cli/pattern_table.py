"""The table that `learn` shows, and the ways to pick rows from it."""

import click
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.text import counted
from hotstove.cli.output import print_table, say, warn
from hotstove.core.finding import Pattern
from hotstove.core.lesson import lesson_line
from hotstove.learning.scan import Scan


def show(scans: list[Scan], labels: list[str]) -> None:
    """`labels` names each scan's project."""
    for problem in (problem for result in scans for problem in result.problems):
        warn(problem)
    skipped = sum(result.skipped_lines for result in scans)
    note = f" ({counted(skipped, 'unreadable line')} skipped)" if skipped else ""
    say(f"Scanned {counted(sum(result.sessions for result in scans), 'session')}{note}.")
    found = [(label, each) for label, result in zip(labels, scans, strict=True) for each in result.patterns]
    if not found:
        say("No patterns found.")
        return
    several = len(scans) > 1
    rows = [
        [number, *[label] * several, each.type, each.subject, _wording(each), f"{each.score:.2f}"]
        for number, (label, each) in enumerate(found, 1)
    ]
    headers = ["#", *["project"] * several, "type", "tool or id", "pattern", "score"]
    print_table(headers, rows, wrap=["tool or id", "pattern"])


def ask(rows: list[Pattern]) -> list[Pattern]:
    def picked(answer: str) -> list[Pattern]:
        answer = answer.strip().lower()
        if answer in ("y", "yes", "all", "n", "no", "none"):
            return rows if answer[0] != "n" else []
        numbers: set[int] = set()
        for part in answer.replace(",", " ").split() or [""]:
            first, _, last = part.partition("-")
            ends = [int(end) for end in (first, last or first) if end.isdecimal() and len(end) < 9]
            if len(ends) < 2 or not 1 <= ends[0] <= ends[1] <= len(rows):
                raise click.BadParameter(f"answer y, n, or rows from 1 to {len(rows)}, like 1,3-5.")
            numbers.update(range(ends[0], ends[1] + 1))
        return [row for number, row in enumerate(rows, 1) if number in numbers]

    question = "Keep these? (y, n, or rows like 1,3-5)"
    chosen: list[Pattern] = click.prompt(question, default="n", value_proc=picked)
    return chosen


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


def _wording(pattern: Pattern) -> str:
    """What would be stored, so that a yes is a yes to these words."""
    note = ""
    if pattern.detector == "review":
        note = f" ({pattern.severity}, {counted(pattern.sessions, 'report')}: {', '.join(pattern.paths[:4])})"
    if pattern.risky:
        note = f" ({pattern.reason} It waits in `hotstove review`.)"
    return pattern.lesson + note + (" (stored)" if pattern.state == "kept" else "")
