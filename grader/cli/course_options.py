"""What the commands that work on a set have in common."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

import click

from grader.cli.progress import progress_bar
from grader.errors import GraderError
from grader.platforms.repositories.workflow_log import inert

if TYPE_CHECKING:
    from grader.course.config.settings import Course, ProblemSet
    from grader.course.workers import Workers

_NAMES_SHOWN = 20

set_argument = click.argument("set_name", metavar="SET")
json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Use N processes. By default a large class uses every core.",
)
allow_lower_option = click.option(
    "--allow-lower", is_flag=True, help="Let marks fall below those already returned."
)


def open_set(set_name: str) -> tuple[Course, ProblemSet]:
    from grader.course.config.settings import load_course
    from grader.platforms.repositories.actions import refuse_public_repository

    refuse_public_repository()
    course = load_course()
    return course, course.problem_set(set_name)


@contextmanager
def workers(jobs: int | None, label: str) -> Iterator[Workers]:
    """Workers that show a progress bar, if there is a terminal to show it on."""
    from grader.course.workers import Workers

    with progress_bar(label) as progress:
        yield Workers(jobs, progress)


def parsed_time(text: str | None) -> datetime | None:
    from grader.course.config.times import parse_time

    try:
        return parse_time(text) if text else None
    except GraderError as error:
        raise click.BadParameter(str(error), param_hint="--received") from None


def say(text: str) -> None:
    """Print text that may hold what a student wrote."""
    click.echo(inert(text))


def few(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
