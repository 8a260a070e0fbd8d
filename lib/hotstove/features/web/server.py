"""Serving in the foreground, on loopback only."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from hotstove.base.errors import HotstoveError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one. Connections wait from now on, so the address is safe to announce."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise HotstoveError(
            f"Cannot listen on {HOST}:{port}: {os.strerror(error.errno or 0)}.",
            "Give another with --port; --port 0 takes any free one.",
        ) from error


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Until interrupted. There is no access log, which would hold the token."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])
