from __future__ import annotations

from typing import TYPE_CHECKING

import click

from grader.cli.options import number_option
from grader.cli.output import counted, inert, say, say_json

if TYPE_CHECKING:
    from grader.exercise.lint.findings import LintReport


@click.command()
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@number_option("--variants", most=100_000, default=500, help="How many variants to try.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(exercises: tuple[str, ...], variants: int, as_json: bool) -> None:
    """Try exercises on many variants, and report faults.

    An EXERCISE is a path or a library name. With none, every exercise of the course in this folder
    is tried. Exits with 1 if there is a fault.
    """
    from grader.cli.output.progress import progress_bar
    from grader.course.config.settings import load_course
    from grader.course.config.specs import course_spec_paths
    from grader.exercise.lint.checks import lint_file

    reports = {}
    for name in exercises or map(str, course_spec_paths(load_course())):
        with progress_bar(inert(f"Trying {name}")) as progress:
            reports[name] = lint_file(name, variants, progress)
        if not as_json:
            _print_report(name, reports[name])
    if as_json:
        say_json({name: report.to_json() for name, report in reports.items()})
    if any(report.faults for report in reports.values()):
        raise SystemExit(1)


def _print_report(name: str, report: LintReport) -> None:

    for finding in report.findings:
        say(f"{'Fault' if finding.fault else 'Note'}: {finding.error}")
    summary = counted(report.faults, "fault") if report.faults else "clean"
    if report.variants > 1:
        summary += f" on {report.variants} variants"
    if report.redrawn and report.variants > 1:
        summary += f", of which {report.redrawn} would be redrawn"
    say(f"{name}: {summary}.")
    for reason, count in report.reasons.items() if report.variants > 1 else ():
        say(f"  In {count}, {reason}.")
