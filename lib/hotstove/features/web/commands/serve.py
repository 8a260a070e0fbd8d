import os
import secrets
from contextlib import suppress

import click

from hotstove.base import extras
from hotstove.cli.options import current_store
from hotstove.cli.output import say
from hotstove.features.web.settings import ServeSettings


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=9119, show_default=True, help="0 takes any free one."
)
@click.option(
    "--private/--no-private",
    default=None,
    help="Require the token for reading and for the broker too. The default is the setting serve.private.",
)
def command(port: int, private: bool | None) -> None:
    """Serve the web page and the friction broker on 127.0.0.1.

    It runs until you press Ctrl-C. The address that it prints carries this run's token, without which
    nothing can be changed. Other users of this machine can read the page, unless you give --private.
    """
    extras.require("web", "jinja2", "starlette", "uvicorn")
    from hotstove.features.web import server
    from hotstove.features.web.app import create_app

    store, token = current_store(), secrets.token_urlsafe(24)
    app = create_app(os.getcwd(), token, store.config[ServeSettings].private if private is None else private)
    with server.listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/?token={token}"
        say(f"Serving {store.project.label} at {address}\nCtrl-C stops it.")
        server.run(app, listener)
