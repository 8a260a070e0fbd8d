"""`status` for a terminal: one screen of 80 by 24, however much is stored."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import click
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from hotstove.base.text import counted, one_line
from hotstove.reports.cost import CostReport, in_words, short_number
from hotstove.reports.status import Mistake, ProjectStatus
from hotstove.reports.trend import per_hundred

_BARS = "▁▂▃▄▅▆▇█"
_COLOURS = {"falling": "green", "rising": "red", "unclear": ""}
_HEIGHT = 24
_WIDEST = 120
_COUNTS = ("seen", "delivered", "held", "ignored")
_METHODS = {
    "holdout": "sessions without lessons, compared with the others",
    "held": "warnings that held, times their mistake's average cost",
}
Row = tuple[str, Text]


class _Room(NamedTuple):
    mistakes: int
    lines: int  # For each mistake. Its remedy comes last, so one line often loses it.
    part_lines: int  # For each row of a feature.


_ROOMS = [
    _Room(*each)
    for each in ((5, 3, 5), (5, 2, 3), (4, 2, 3), (3, 2, 3), (3, 2, 1), (2, 2, 1), (2, 1, 1), (1, 1, 1))
]


def show(status: ProjectStatus, now: float) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, _WIDEST)
    height = max(console.height, _HEIGHT) if console.is_terminal else _HEIGHT
    for room in _ROOMS:
        with console.capture() as captured:
            console.print(Group(*_blocks(console, status, now, room)))
        if len(lines := captured.get().splitlines()) < height:  # The prompt takes the last.
            break
    click.echo("\n".join(line.rstrip() for line in lines))


def _blocks(console: Console, status: ProjectStatus, now: float, room: _Room) -> Iterator[RenderableType]:
    only = f"; showing only {status.only_profile}" if status.only_profile else ""
    title = f"{status.project} (profile: {status.profile or 'none'}{only})"
    yield _labelled([("Project", Text(one_line(title), overflow="fold"))])
    if status.is_empty:
        under = "under this profile" if status.only_profile else "here"
        yield from ("", f"Nothing has been learned {under} yet.", "")
    else:
        yield _labelled([*_learning(status)])
        if status.top_mistakes:
            yield from ("", _mistakes(console, status.top_mistakes[: room.mistakes], room.lines), "")
        yield _labelled([*_features(status, room.part_lines)])
    yield _labelled([*_health(status, now)])
    if status.next_steps:
        steps = [Text.assemble((f"{each.command:18}", "cyan"), each.purpose) for each in status.next_steps]
        yield _labelled([("" if at else "Next", step) for at, step in enumerate(steps)])


def _labelled(rows: list[Row]) -> Table:
    table = Table.grid()
    table.add_column(width=14, style="bold", no_wrap=True)
    table.add_column(ratio=1)
    table.expand = True
    for row in rows:
        table.add_row(*row)
    return table


def _line(text: str, style: str = "") -> Text:
    """Cut at the edge of the screen."""
    return Text(one_line(text), style, no_wrap=True, overflow="ellipsis")


def _learning(status: ProjectStatus) -> Iterator[Row]:
    levels = ", ".join(f"{count:,} {level}" for level, count in status.lessons.items() if level != "total")
    yield (
        "Lessons",
        _line(f"{status.lessons['total']:,}: {levels}" if status.lessons["total"] else "none yet"),
    )
    if status.awaiting_review:
        waiting = _line(f"{counted(status.awaiting_review, 'finding')} waiting; run", "yellow")
        yield "Review", waiting.append(" hotstove review", "cyan")
    else:
        yield "Review", _line("nothing waiting", "dim")
    yield from _repeats(status)
    yield from _cost(status.cost)


def _cost(cost: CostReport) -> Iterator[Row]:
    if cost.failures:
        yield "Cost", _line(f"{counted(cost.failures, 'fixed mistake')}: {in_words(cost.total)}")
    if cost.failures or cost.lines.lines:
        lines = f"{counted(cost.lines.lines, 'lesson line')}: about {short_number(cost.lines.tokens)} tokens"
        yield (
            "" if cost.failures else "Cost",
            _line(lines if cost.lines.lines else "no lesson line shown yet"),
        )
    if saving := cost.saving:
        yield "Saving", Text(f"estimated at {in_words(saving.estimate)} ({_METHODS[saving.basis]})")


def _repeats(status: ProjectStatus) -> Iterator[Row]:
    if not (weeks := status.weeks):
        yield "Repeats", _line("no shell calls seen yet", "dim")
        return
    counts = " ".join(str(week.repeats) if week.calls else "-" for week in weeks)
    yield "Repeats", Text(f"per week since {datetime.fromtimestamp(weeks[0].start, UTC):%Y-%m-%d}: {counts}")
    if trend := status.trend:
        rates = [per_hundred(week.repeats, week.calls) for week in weeks]
        bars = [_BARS[round(rate / (max(rates) or 1) * (len(_BARS) - 1))] for rate in rates]
        spark = "".join(bar if week.calls else " " for bar, week in zip(bars, weeks, strict=True))
        verdict = trend.direction.replace("unclear", "no clear change")
        change = f" {trend.before:.1f} → {trend.after:.1f}, "
        line = "per 100 shell calls: ", (spark, "yellow"), change, (verdict, _COLOURS[trend.direction])
        yield "", Text.assemble(*line)
    if status.holdout:
        yield "Holdout", Text(status.holdout.verdict)


def _mistakes(console: Console, mistakes: list[Mistake], lines: int) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 0, 0, 2), header_style="not bold dim", expand=True)
    table.add_column("Top mistakes", header_style="not dim bold", no_wrap=True, ratio=1)
    for name in _COUNTS:
        table.add_column(name, justify="right", no_wrap=True)
    width = max(console.width - sum(len(name) + 2 for name in _COUNTS), 10)
    for each in mistakes:
        styled = (each.occurrences, ""), (each.delivered, ""), (each.held, "green"), (each.ignored, "red")
        figures = (Text(f"{n:,}", style if n else "dim") for n, style in styled)
        lesson = _hanging(console, each.lesson, width, lines)
        if each.cost.requests:
            lesson.append(f"\n  cost: {in_words(each.cost)}", "dim")
        table.add_row(lesson, *figures)
    return table


def _hanging(console: Console, text: str, width: int, lines: int) -> Text:
    """Later lines are indented, and the last is cut at the edge."""
    shown: list[str] = []
    rest = one_line(text)
    while rest and len(shown) < lines - 1:
        line = Text(rest).wrap(console, width - 2 * bool(shown))[0].plain
        shown.append(line.rstrip())
        rest = rest[len(line) :].lstrip()
    return Text("\n  ".join(filter(None, [*shown, rest])), no_wrap=True, overflow="ellipsis")


def _features(status: ProjectStatus, most: int) -> Iterator[Row]:
    for row in (row for part in status.parts for row in part.rows):
        lines = row.lines[:most]
        if more := len(row.lines) - len(lines):
            lines[-1] += f" (and {counted(more, f'more {row.noun}')})"
        yield from (("" if at else row.label, _line(line)) for at, line in enumerate(lines))
        if not lines and most > 1:  # With little room, an empty row gives way.
            yield row.label, _line("none", "dim")


def _health(status: ProjectStatus, now: float) -> Iterator[Row]:
    last_run = max((hook.last_run or 0 for hook in status.hooks.hooks), default=0)
    if not status.enabled:
        yield "Hooks", _line("switched off, by learn.enabled or HOTSTOVE=off", "yellow")
    elif status.hooks.problem:
        yield "Hooks", Text(one_line(status.hooks.problem), "red")
    elif status.backlog:
        behind = f"behind: {counted(status.backlog, 'session')} not fully read"
        yield "Hooks", Text(f"{behind}. The next hooks catch up, or run `hotstove learn --yes`.", "yellow")
    else:
        ran = f"last ran {_ago(now - last_run)}" if last_run else "none has run yet"
        yield "Hooks", Text.assemble(("healthy" if last_run else "registered", "green"), f"; {ran}")
    for notice in status.notices[:1]:
        more = f" ({len(status.notices) - 1} more: --json)" if status.notices[1:] else ""
        yield "Notice", Text(one_line(notice) + more, "yellow", overflow="fold")


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
