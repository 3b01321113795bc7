"""Listening for requests, with Waitress."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from grader.errors import GraderError
from grader.server.limits import BODY_LIMIT, WAITING_LIMIT
from grader.server.refusals import LOG_FORMAT

CONNECTIONS = 900  # within the usual limit of 1,024 open files; more wait in the backlog
CONNECTIONS_KEPT = 48  # open between requests, which is enough for a proxy


class IdleClosingChannel(HTTPChannel):
    """Waitress polls every open connection for each request, so a class's idle ones are closed."""

    def service(self) -> None:
        channel: Any = self  # the published types of both attributes are wrong
        if len(channel.server.active_channels) > CONNECTIONS_KEPT:
            channel.requests[0].headers["CONNECTION"] = "close"
        super().service()

    def writable(self) -> bool:
        # Waitress would poll one that has just timed out, and reset whoever gets its descriptor.
        return self.socket is not None and super().writable()


def listen(app: Flask, host: str, port: int, ready: Callable[[str], None]) -> None:
    """Until Ctrl-C or a signal to end. `ready` is given the address."""
    logging.basicConfig(format=LOG_FORMAT)
    # Its warnings are of queues, and its notes of closed connections would show tokens.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    sockets: dict[int, Any] = {}
    try:
        server = create_server(
            app,
            map=sockets,
            host=host,
            port=port,
            ident="grader",
            threads=2 * WAITING_LIMIT,
            connection_limit=CONNECTIONS,
            backlog=4096,
            channel_timeout=15,
            cleanup_interval=5,
            max_request_body_size=10 * BODY_LIMIT,
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        cause = (
            f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', None) or error}."
        )
        raise GraderError(cause, "Choose another with --host or --port.") from None
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = IdleClosingChannel
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    gc.freeze()
    bound = getattr(server, "effective_port", port)
    ready(f"http://{f'[{host}]' if ':' in host else host}:{bound}")
    server.run()
