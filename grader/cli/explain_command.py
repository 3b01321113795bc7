import click

from grader.cli.course_options import json_option, open_set, say, set_argument


@click.command()
@set_argument
@click.argument("student")
@json_option
def command(set_name: str, student: str, as_json: bool) -> None:
    """Show how one student's mark came about.

    STUDENT is an id, an email address or a name.
    """
    from grader.cli.appeal_report import appeal_json, appeal_lines
    from grader.course.grading.appeal import gather_appeal

    appeal = gather_appeal(*open_set(set_name), student)
    if as_json:
        click.echo(appeal_json(appeal))
    else:
        say("\n".join(appeal_lines(appeal)))
