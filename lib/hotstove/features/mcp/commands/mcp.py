import os

import click

from hotstove.base import extras

SECTION = "Set-up"


@click.command("mcp")
def command() -> None:
    """Run the MCP server on standard input and output.

    A client starts this in the project; `hotstove install --mcp` registers it. Each tool that writes is
    refused without confirm=true.
    """
    extras.require("mcp", "mcp")
    from hotstove.features.mcp.server import create_server

    create_server(os.getcwd()).run()
