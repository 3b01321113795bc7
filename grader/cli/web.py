"""What the commands that serve pages have in common."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from grader.errors import GraderError

if TYPE_CHECKING:
    from flask import Flask

LOOPBACK = "127.0.0.1"


@contextmanager
def server_extra() -> Iterator[None]:
    """Turn a failed import of the extra `server` into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = 'Install grader with its server extra: `pip install ".[server]"` in a clone.'
        raise GraderError(f"This needs {error.name}.", fix) from None


def show_in_browser(app: Flask, path: str) -> None:
    import sys
    import webbrowser

    from grader.server.listening import listen

    def ready(address: str) -> None:
        click.echo(f"Open {address}{path}\nPress Ctrl-C here when you have finished.")
        if sys.stdout.isatty():
            webbrowser.open(address + path)

    listen(app, LOOPBACK, 0, ready)
