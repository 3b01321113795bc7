"""What the commands print. Users' text must never act as a command in a terminal or a log."""

import json
import os
import re
from collections.abc import Sequence

import click

# Control characters move a terminal's cursor, and direction marks reorder what it shows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_COMMANDS = re.compile(r"^(\s*:)(?=:)|(#)(?=#\[)", re.MULTILINE)
_NAMES_SHOWN = 20


def inert(text: str) -> str:
    """The text with whatever could start a command broken by a space."""
    return _COMMANDS.sub(r"\1\2 ", _CONTROLS.sub("\ufffd", text))


def say(text: str, *, fg: str | None = None, bold: bool | None = None, err: bool = False) -> None:
    """Print text that may hold what a student wrote."""
    click.echo(click.style(inert(text), fg, bold=bold) if fg or bold else inert(text), err=err)


def say_json(value: object) -> None:
    """One line of JSON. In a GitHub Actions log, `##[` starts a command even inside a string."""
    click.echo(json.dumps(value).replace("##[", "#\\u0023["))


def say_progress(message: str) -> None:
    click.echo(message, err=True)


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotate(level: str, message: str, file: str, line: int | None = None) -> None:
    """Have GitHub Actions mark a line of a file with an `error`, `warning` or `notice`."""
    path = _escape(file).replace(":", "%3A").replace(",", "%2C")
    place = f"file={path}" if line is None else f"file={path},line={line}"
    click.echo(f"::{level} {place}::{_escape(inert(message))}")


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def few(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
