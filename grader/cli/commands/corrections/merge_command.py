import click

from grader.cli.course import open_set
from grader.cli.options import allow_lower_option, json_option, set_argument


@click.command()
@set_argument
@allow_lower_option
@json_option
def command(set_name: str, allow_lower: bool, as_json: bool) -> None:
    """Join the shards of a grading into one set of results."""
    from grader.cli.output.grading import report_grading
    from grader.course.grading.class_grading import merge_shards
    from grader.course.submissions.intake import Intake

    course, problem_set = open_set(set_name)
    results = merge_shards(course, problem_set, allow_lower)
    report_grading(course, problem_set, results, Intake(), as_json)
