"""Users' text in a terminal or a GitHub Actions log, where it must never act as a command."""

import json
import re

# Control characters move a terminal's cursor, and direction marks reorder what it shows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_COMMANDS = re.compile(r"^(\s*:)(?=:)|(#)(?=#\[)", re.MULTILINE)


def inert(text: str) -> str:
    """The text with whatever could start a command broken by a space."""
    return _COMMANDS.sub(r"\1\2 ", _CONTROLS.sub("\ufffd", text))


def inert_json(value: object) -> str:
    """One line of JSON. In a log, `##[` starts a command even inside a string."""
    return json.dumps(value).replace("##[", "#\\u0023[")


def annotation(level: str, message: str, file: str, line: int | None = None) -> str:
    """The log line that marks a line of a file with an `error`, `warning` or `notice`."""
    path = _escape(file).replace(":", "%3A").replace(",", "%2C")
    place = f"file={path}" if line is None else f"file={path},line={line}"
    return f"::{level} {place}::{_escape(inert(message))}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
