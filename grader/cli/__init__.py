"""The `grader` command. Each subcommand is a module of this package, imported only when run."""

import importlib
from typing import Any

import click

from grader.errors import GraderError

COMMANDS = {
    "For anyone": ("demo", "list", "practice", "solve", "compare"),
    "For students": ("answer", "check", "submit"),
    "Writing exercises": ("new", "preview", "lint"),
    "Running a course": (
        *("init", "issue", "key", "publish", "status", "collect", "grade", "merge"),
        *("report", "return", "explain", "export"),
    ),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}_command").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraderError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="mle-grader")
def main() -> None:
    """Auto-graded exercises in probability and estimation."""
