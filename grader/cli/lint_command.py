from __future__ import annotations

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.exercise.lint.trial import LintReport


@click.command()
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option(
    "--variants",
    type=click.IntRange(1, 100_000),
    default=500,
    show_default=True,
    help="How many variants to try.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(exercises: tuple[str, ...], variants: int, as_json: bool) -> None:
    """Try exercises on many variants, and report faults.

    An EXERCISE is a path or a library name. With none, every exercise of the course in this folder
    is tried. Notes leave the exit status 0, and faults make it 1.
    """
    from grader.cli.progress import progress_bar
    from grader.course.config.settings import load_course
    from grader.course.config.specs import course_spec_paths
    from grader.exercise.lint.checks import lint_file
    from grader.platforms.repositories.workflow_log import inert, inert_json

    reports = {}
    for name in exercises or map(str, course_spec_paths(load_course())):
        with progress_bar(inert(f"Trying {name}")) as progress:
            reports[name] = lint_file(name, variants, progress)
        if not as_json:
            _echo(name, reports[name])
    if as_json:
        click.echo(inert_json({name: report.to_json() for name, report in reports.items()}))
    if any(report.faults for report in reports.values()):
        raise SystemExit(1)


def _echo(name: str, report: LintReport) -> None:
    from grader.platforms.repositories.workflow_log import inert

    for finding in report.findings:
        click.echo(inert(f"{'Fault' if finding.fault else 'Note'}: {finding.error}"))
    summary = f"{report.faults} fault{'s' * (report.faults > 1)}" if report.faults else "clean"
    if report.variants > 1:
        summary += f" on {report.variants} variants"
    if report.redrawn and report.variants > 1:
        summary += f", of which {report.redrawn} would be redrawn"
    click.echo(inert(f"{name}: {summary}."))
