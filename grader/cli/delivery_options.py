"""The options that `publish` and `return` share, for a course without git."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    click.option(
        "--moodle-zip",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write a zip of feedback files for a Moodle assignment, and push nothing.",
    ),
    click.option(
        "--worksheet",
        type=click.Path(dir_okay=False, path_type=Path),
        help="That assignment's grading worksheet. By default, the roster.",
    ),
    click.option(
        "--mail-merge",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write each student's files and a table of addresses, and push nothing.",
    ),
)


def delivery_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def check_one_route(moodle_zip: Path | None, worksheet: Path | None, *others: object) -> None:
    if sum(map(bool, (moodle_zip, *others))) > 1:
        raise click.UsageError("Choose one way: the repositories, --moodle-zip or --mail-merge.")
    if worksheet and not moodle_zip:
        raise click.UsageError("--worksheet goes with --moodle-zip.")
