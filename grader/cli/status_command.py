import click

from grader.cli.course_options import json_option


@click.command()
@click.argument("set_names", metavar="[SET]...", nargs=-1)
@json_option
def command(set_names: tuple[str, ...], as_json: bool) -> None:
    """List who has no account, has not accepted or has not submitted.

    With no SET, every issued set is shown.
    """
    from grader.cli.outcome_report import print_outcomes, print_progress
    from grader.course.config.settings import load_course
    from grader.platforms.repositories.collecting import issued_sets
    from grader.platforms.repositories.standing import standing

    course = load_course()
    print_outcomes(standing(course, issued_sets(course, set_names), print_progress), as_json)
