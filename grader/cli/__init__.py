"""The `grader` command. Each subcommand is a module under commands/, imported only when run."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from grader.cli.output import inert
from grader.errors import GraderError, did_you_mean

# By folder under commands/: the heading in `grader --help`, and the commands.
SECTIONS = {
    "general": ("For anyone", "demo list practice solve compare"),
    "student": ("For students", "answer check submit login"),
    "authoring": ("Writing exercises", "new preview lint"),
    "handing_out": ("Handing out", "init issue key publish serve links status"),
    "marking": ("Marking", "collect respond grade review report return export term"),
    "corrections": ("When something is amiss", "explain settle withdraw rename merge"),
}
FOLDERS = {name: folder for folder, (_, names) in SECTIONS.items() for name in names.split()}


def _load(name: str) -> click.Command:
    module = importlib.import_module(f"{__name__}.commands.{FOLDERS[name]}.{name}_command")
    command: click.Command = module.command
    command.name = name
    return command


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(FOLDERS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in FOLDERS:
            return _load(cmd_name)
        if not ctx.resilient_parsing:
            ctx.fail(f"No such command '{cmd_name}'. {did_you_mean(cmd_name, FOLDERS)}".rstrip())
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.values():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{n:8}", _load(n).get_short_help_str(66)) for n in names.split()]
                )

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
