import time

import click

from hotstove.base.text import clip
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.cli.profile_option import profile_option
from hotstove.core import search

SECTION = "Memory"


# A query may begin with a hyphen. Were -h an option, click would find it inside "-path".
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(search.kinds(), case_sensitive=False),
    help="Only this kind.",
)
@profile_option
@click.option(
    "--limit",
    type=click.IntRange(1, search.MOST_HITS),
    default=10,
    show_default=True,
    help="How many to show.",
)
@json_option
def command(
    query: tuple[str, ...], kinds: tuple[str, ...], profile: str | None, limit: int, as_json: bool
) -> None:
    """Search lessons, observations and research notes.

    QUERY is plain text in any script: quotes and operators have no meaning. Exits 1 if nothing is found.
    """
    if query == ("-h",):
        say(click.get_current_context().get_help())
        return
    asked = search.Query(
        text=" ".join(query), now=time.time(), limit=limit, kinds=kinds, profile=profile, may_connect=True
    )
    hits, warnings = search.search(current_store(), asked)
    for warning in warnings:
        warn(warning)
    if as_json:
        print_json(hits)
    elif hits:
        rows = [
            (f"{hit.score:.2f}", hit.kind, hit.id, "[expired] " * hit.expired + clip(hit.text, 300))
            for hit in hits
        ]
        print_table(("score", "kind", "id", "text"), rows, wrap=["text"])
    else:
        say("Nothing found.")
    if not hits:
        raise SystemExit(1)
