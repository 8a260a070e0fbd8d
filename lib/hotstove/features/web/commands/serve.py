import os
import secrets
from contextlib import suppress

import click

from hotstove.base import extras
from hotstove.cli.options import current_store
from hotstove.cli.output import say


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=9119, show_default=True, help="0 takes any free one."
)
def command(port: int) -> None:
    """Serve the web page and the friction broker on 127.0.0.1.

    It runs until you press Ctrl-C. The address that it prints carries this run's token, without which
    the page can be read but nothing can be accepted or dismissed.
    """
    extras.require("web", "jinja2", "starlette", "uvicorn")
    from hotstove.features.web import server
    from hotstove.features.web.app import create_app

    label, token = current_store().project.label, secrets.token_urlsafe(24)
    app = create_app(os.getcwd(), token)
    with server.listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/?token={token}"
        say(f"Serving {label} at {address}\nCtrl-C stops it.")
        server.run(app, listener)
