"""Takes one answer or command: from a keyboard with its reading shown live, or from a pipe."""

import os
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from grader.cli.output import inert, say
from grader.handout.check import Readability, check_answer
from grader.handout.quoted import QUOTES, opened_part, read_quoted
from grader.handout.record import HandoutPart

_KEYS = {":next": ("tab", "down"), ":back": ("s-tab", "up"), ":quit": ("c-c", "c-d")}
# In an answer of several lines, Enter and the arrows are for writing.
_MULTILINE_KEYS = {":next": ("tab",), ":back": ("s-tab",), ":quit": ("c-c",), "": ("c-d",)}
_MULTILINE_LEGEND = "Enter new line · Ctrl-D done · Tab next · Shift-Tab back · Ctrl-C leave"
_STYLE = {"bottom-toolbar": "noreverse", "readable": "ansicyan", "unreadable": "ansiyellow"}


@dataclass(frozen=True, slots=True)
class Reply:
    typed: str
    command: str = ""  # such as ":back"; empty when the answer was entered


def is_command(line: str) -> bool:
    return line == "?" or (line.startswith(":") and line[1:2].isalpha() and "\n" not in line)


def has_keyboard() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def read_line(prompt: str, saved: str) -> Reply:
    """Without a keyboard, a line is an answer or a command, and an empty one moves on."""
    kept = f"[{inert(saved)}] " if saved else ""
    click.echo(prompt + kept, nl=False)
    try:
        line = sys.stdin.readline()
    except KeyboardInterrupt:
        line = ""
    typed = line.strip()
    if not (line and sys.stdin.isatty()):
        say(typed)
    if not line:
        return Reply(saved, ":quit")
    if opened_part(prompt + typed):
        return Reply(_read_to_closing(prompt + typed))
    return Reply(saved, typed or ":next") if is_command(typed) or not typed else Reply(typed)


def _read_to_closing(opening: str) -> str:
    lines = [opening]
    while (found := read_quoted(lines, 0)) and not found.end:
        line = sys.stdin.readline()
        lines += [line.rstrip("\r\n")] if line else [QUOTES]
    return found.text if found else ""


def read_keys(part: HandoutPart, saved: str, legend: str) -> Reply:
    """The line starts as `saved`: selected if it is readable, and otherwise ready to be mended."""
    multiline = part.shape.multiline
    legend = _MULTILINE_LEGEND if multiline else legend

    def toolbar() -> StyleAndTextTuples:
        text = get_app().current_buffer.text.strip()
        check = check_answer("" if is_command(text) else text, part.shape)
        said = check.lines[-2:] if check.status is Readability.READABLE else [check.message]
        width = get_app().output.get_size().columns - 1
        most = 4 // len(said)
        lines = [
            y
            for x in said
            for y in textwrap.wrap(inert(x), width, max_lines=most, placeholder=" …")
        ]
        return [(f"class:{check.status}", "\n".join(lines) + "\n"), ("ansibrightblack", legend)]

    def select_saved() -> None:
        # As in a form: typing replaces the answer, and an arrow key starts to edit it.
        buffer = get_app().current_buffer
        buffer.cursor_position = 0
        buffer.start_selection()
        buffer.cursor_position = len(buffer.text)
        if buffer.selection_state:
            buffer.selection_state.enter_shift_mode()

    bindings = KeyBindings()
    for command, keys in (_MULTILINE_KEYS if multiline else _KEYS).items():
        for key in keys:
            # Over a selection, Ctrl-C also starts a chord, for which it would wait.
            bindings.add(key, eager=True)(_finish_with(command))
    holds_command = Condition(lambda: is_command(get_app().current_buffer.text.strip()))
    bindings.add("enter", filter=holds_command)(_finish_with(""))
    session: PromptSession[Any] = PromptSession(
        f"{part.id} =\n" if multiline else f"{part.id} = ",
        multiline=multiline,
        key_bindings=bindings,
        bottom_toolbar=toolbar,
        style=Style.from_dict(_STYLE),
    )
    selects = not multiline and check_answer(saved, part.shape).status is Readability.READABLE
    reply = session.prompt(default=saved, pre_run=select_saved if selects else None)
    if isinstance(reply, str):
        reply = Reply(reply)
    typed = ("\n" if multiline else " ").join(reply.typed.splitlines()).strip()
    if is_command(typed):
        return Reply(saved, reply.command or typed)
    return Reply(typed, reply.command)


def _finish_with(command: str) -> Callable[[KeyPressEvent], None]:
    return lambda event: event.app.exit(result=Reply(event.current_buffer.text, command))
