import time

import click

from hotstove.base.text import clip
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import print_json, print_table, say, warn
from hotstove.cli.profile_option import profile_option
from hotstove.memory import search
from hotstove.store import Store
from hotstove.sync import address


# A query may begin with a hyphen. Were -h an option, click would find it inside "-path".
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(search.KINDS, case_sensitive=False),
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
    query: tuple[str, ...], kinds: tuple[search.Kind, ...], profile: str | None, limit: int, as_json: bool
) -> None:
    """Search lessons, observations and research notes.

    QUERY is plain text in any script: quotes and operators have no meaning. Exits 1 if nothing is found.
    """
    if query == ("-h",):
        say(click.get_current_context().get_help())
        return
    store, text = current_store(), " ".join(query)
    search.check_query(text)
    remote = _from_server(store, text, limit)
    hits = search.search(store, text, time.time(), limit, kinds or search.KINDS, profile, remote)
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


def _from_server(store: Store, query: str, limit: int) -> list[search.Hit]:
    if not address(store):
        return []
    from hotstove.sync.search import nearest

    found = nearest(store, query, max(limit, 50))
    if found.notice:
        warn(found.notice)
    return [search.Hit(kind=hit.kind, id=hit.id, text=hit.text, backend="pgvector") for hit in found.hits]
