"""Printing. Stored text is data: it is never markup, and never steers the terminal."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import click
import msgspec

from hotstove.base.text import one_line, printable

_LEAST_WRAP = 30  # Columns of a terminal, for the text beside the ids.


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def print_json(value: object) -> None:
    """ASCII, so that it is valid in any locale and holds no control character."""
    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], wrap: Sequence[str] = ()) -> None:
    """Only the columns named in `wrap` give way to a narrow terminal. In a pipe, a row is one line."""
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    columns = enumerate(zip(headers, *cells, strict=True))
    fixed = {at: max(map(cell_len, column)) for at, column in columns if column[0] not in wrap}
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        if console.width - sum(fixed.values()) - 2 * len(fixed) >= (_LEAST_WRAP if wrap else -2):
            table = Table(box=None, pad_edge=False, header_style="bold")
            for header in headers:
                table.add_column(header, no_wrap=header not in wrap, overflow="fold")
            for row in cells:
                table.add_row(*map(Text, row))
            console.print(table)
        else:  # A table would cut ids and drop columns, so the text goes below its row.
            for line in (headers, *cells):
                start = "  ".join(set_cell_size(line[at], width) for at, width in fixed.items())
                console.print(Text(start.rstrip(), "bold" if line is headers else ""))
                if line is not headers:
                    for text in filter(None, (cell for at, cell in enumerate(line) if at not in fixed)):
                        console.print(Padding.indent(Text(text), 4))
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives the function that advances it. It shows only at a terminal, and only while it runs."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(title, total=total)
        yield lambda amount: progress.advance(task, amount)


def date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")


def at_terminal() -> bool:
    """Whether there is a person to ask."""
    return sys.stdin.isatty() and sys.stdout.isatty()
