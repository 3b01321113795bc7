"""The arguments and options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.errors import GraderError

Command = TypeVar("Command", bound=Callable[..., None])

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class _NumberOption(click.Option):
    """Its help leaves out the range, which the error for a number outside it gives."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        extra = super().get_help_extra(ctx)
        extra.pop("range", None)
        return extra


def number_option(
    name: str, least: int = 1, most: int | None = None, **settings: Any
) -> Callable[[Command], Command]:
    numbers = click.IntRange(least, most)
    return click.option(
        name, cls=_NumberOption, type=numbers, metavar="N", show_default=True, **settings
    )


set_argument = click.argument("set_name", metavar="SET")
sets_argument = click.argument("set_names", metavar="[SET]...", nargs=-1)
json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
jobs_option = number_option("--jobs", help="Use N processes. A large class uses every core.")
port_option = number_option("--port", 0, 65535, default=8000, help="The port to listen on.")
web_option = click.option("--web", is_flag=True, help="Work in the browser, on this machine.")
allow_lower_option = click.option(
    "--allow-lower", is_flag=True, help="Let marks fall below those already returned."
)


def received_time(text: str | None) -> datetime | None:
    from grader.course.config.times import now, parse_time, show_time

    try:
        time = parse_time(text) if text else None
        if time and time > now():
            clock = show_time(now().astimezone(time.tzinfo).replace(microsecond=0))
            cause = f"'{text}' is in the future: it is now {clock}."
            raise GraderError(cause, "Give the time at which the work came in.")
    except GraderError as error:
        raise click.BadParameter(str(error), param_hint="--received") from None
    return time
