"""The `grader` command. Each subcommand is a module of this package, imported only when run."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from grader.errors import GraderError, did_you_mean
from grader.platforms.repositories.workflow_log import inert

COMMANDS = {
    "For anyone": ("demo", "list", "practice", "solve", "compare"),
    "For students": ("answer", "check", "submit", "login"),
    "Writing exercises": ("new", "preview", "lint"),
    "Handing out": ("init", "issue", "key", "publish", "serve", "links", "status"),
    "Marking": ("collect", "respond", "grade", "review", "report", "return", "export", "term"),
    "When something is amiss": ("explain", "settle", "withdraw", "rename", "merge"),
}


def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"{__name__}.{name}_command").command
    command.name = name
    return command


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = self.list_commands(ctx)
        if cmd_name in known:
            return _load(cmd_name)
        if not ctx.resilient_parsing:
            ctx.fail(f"No such command '{cmd_name}'. {did_you_mean(cmd_name, known)}".rstrip())
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{n:8}", _load(n).get_short_help_str(66)) for n in names])

    def invoke(self, ctx: click.Context) -> Any:
        # Marking makes many small objects and few cycles, so frequent collections find nothing.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)  # and the last one, at exit, is of no use at all
        # The matrices here are tiny, and each idle thread would spin for a tenth of a second.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Piped on Windows, output would otherwise be in a code page that has no θ.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except GraderError as error:
            raise click.ClickException(inert(str(error))) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(inert(f"{place}{error.strerror or error}.")) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mle-grader")
def main() -> None:
    """Auto-graded exercises in probability and estimation."""
