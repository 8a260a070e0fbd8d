"""`status --html`: a read-only copy of the page."""

import time
from pathlib import Path
from typing import Any

import click

from hotstove.base import extras
from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store, dry_run_option
from hotstove.cli.output import print_json, say

_html_option = click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write a read-only copy of the web page to FILE instead; - prints it.",
)


def extend(command: click.Command) -> None:
    usual = command.callback
    assert usual

    def run(html: Path | None, dry_run: bool, **options: Any) -> None:
        if html is not None:
            _write(html, options["profile"], dry_run, options["as_json"])
        elif dry_run:
            raise UsageError("--dry-run has no effect here.", "Use it with --html.")
        else:
            usual(**options)

    dry_run_option(_html_option(command)).callback = run


def _write(html: Path, profile: str | None, dry_run: bool, as_json: bool) -> None:
    extras.require("web", "jinja2")
    from hotstove.features.web.page import render

    if str(html) == "-":
        click.echo(render(current_store(), time.time(), profile=profile).encode())
        return
    if not dry_run:
        html.write_text(render(current_store(), time.time(), profile=profile), encoding="utf-8")
    if as_json:
        print_json({"file": str(html), "dry_run": dry_run})
    else:
        verb = "Would write" if dry_run else "Wrote"
        say(f"{verb} {html}. It holds commands and paths, so read it before you share it.")
