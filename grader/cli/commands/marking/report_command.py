import click

from grader.cli.course import open_set
from grader.cli.options import json_option, set_argument
from grader.cli.output import say, say_json


@click.command()
@set_argument
@click.option("--rehearsal", is_flag=True, help="Report on keys graded after real work came in.")
@json_option
def command(set_name: str, rehearsal: bool, as_json: bool) -> None:
    """Analyse a graded set, and look for copying.

    The page is results/SET/report.html. No mark is changed.
    """
    from dataclasses import replace

    from grader.cli.output.progress import progress_bar
    from grader.course.analysis.report import make_report
    from grader.course.analysis.report_page import findings, write_report_page

    course, problem_set = open_set(set_name)
    if rehearsal and replace(problem_set, aside=True).results.exists():
        problem_set = replace(problem_set, aside=True)
    with progress_bar("Analysing"):
        report = make_report(course, problem_set)
        path = write_report_page(problem_set, report)
    if as_json:
        say_json({"page": str(path), **report.to_json()})
    else:
        say("\n".join([*findings(report), f"The report is in {path}"]))
