import click

from grader.cli.options import json_option, sets_argument
from grader.cli.output import say_progress


@click.command()
@sets_argument
@json_option
def command(set_names: tuple[str, ...], as_json: bool) -> None:
    """List who has not submitted, and what is in their way.

    With no SET, every issued set is shown.
    """
    from grader.cli.output.outcomes import print_outcomes
    from grader.course.config.settings import load_course
    from grader.platforms.repositories.collecting import issued_sets
    from grader.platforms.repositories.status import class_status

    course = load_course()
    print_outcomes(class_status(course, issued_sets(course, set_names), say_progress), as_json)
