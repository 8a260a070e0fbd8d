import time
from pathlib import Path

import click

from hotstove.base import extras
from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import print_json, say


@click.command("status")
@click.option(
    "--profile", metavar="P", help="Count only this profile's lessons, observations, notes and outcomes."
)
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write a read-only copy of the web page to FILE instead; - prints it.",
)
@dry_run_option
@json_option
def command(profile: str | None, html: Path | None, dry_run: bool, as_json: bool) -> None:
    """See what has been learned, and whether it helps.

    One screen: lessons, the top mistakes, repeats per week, the review queue, memory, outcomes and the
    hooks' health. A lesson `held` if the agent then did as it said, and was `ignored` if the mistake
    was made anyway.
    """
    from hotstove.reports.status import status

    store, now = current_store(), time.time()
    if html is not None:
        extras.require("web", "jinja2")
        from hotstove.web.page import render

        if str(html) == "-":
            click.echo(render(store, now, profile=profile).encode())
            return
        if not dry_run:
            html.write_text(render(store, now, profile=profile), encoding="utf-8")
        if as_json:
            print_json({"file": str(html), "dry_run": dry_run})
        else:
            verb = "Would write" if dry_run else "Wrote"
            say(f"{verb} {html}. It holds commands and paths, so read it before you share it.")
    elif dry_run:
        raise UsageError("--dry-run has nothing to hold back.", "Use it with --html.")
    elif as_json:
        print_json(status(store, now, profile))
    else:
        from hotstove.cli.status_screen import show

        show(status(store, now, profile), now)
