import click

from grader.cli.course import open_set
from grader.cli.options import json_option, set_argument
from grader.cli.output import say, say_json


@click.command()
@set_argument
@click.argument("student")
@json_option
def command(set_name: str, student: str, as_json: bool) -> None:
    """Show how one student's mark came about.

    STUDENT is an id, an email address or a name.
    """
    from grader.cli.output.appeal import appeal_json, appeal_lines
    from grader.course.grading.appeal import gather_appeal

    appeal = gather_appeal(*open_set(set_name), student)
    if as_json:
        say_json(appeal_json(appeal))
    else:
        say("\n".join(appeal_lines(appeal)))
