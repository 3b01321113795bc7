import click


@click.command()
@click.argument("set_names", metavar="[SET]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print every student's state as JSON.")
def command(set_names: tuple[str, ...], as_json: bool) -> None:
    """List who has no account, has not accepted or has not submitted.

    With no SET, every issued set is shown.
    """
    from grader.cli.outcome_report import print_outcomes, print_wait
    from grader.course.settings import load_course
    from grader.platforms.collecting import issued_sets
    from grader.platforms.standing import standing

    course = load_course()
    print_outcomes(standing(course, issued_sets(course, set_names), print_wait), as_json)
