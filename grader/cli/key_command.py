from pathlib import Path

import click

from grader.cli.course_options import (
    counted,
    few,
    jobs_option,
    json_option,
    open_set,
    say,
    set_argument,
    workers,
)


@click.command()
@set_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write STUDENT/answers.txt.",
)
@jobs_option
@json_option
def command(set_name: str, out: Path, jobs: int | None, as_json: bool) -> None:
    """Write each student's answer file, filled in rightly."""
    from grader.course.issue.issuing import write_keys
    from grader.platforms.repositories.workflow_log import inert_json

    course, problem_set = open_set(set_name)
    with workers(jobs, "Writing keys") as pool:
        unissued = write_keys(course, problem_set, out, pool)
    written = len(course.roster) - len(unissued)
    if as_json:
        click.echo(inert_json({"keys": str(out), "written": written, "not_issued": unissued}))
        return
    say(f"Wrote {counted(written, 'key')} to {out}.")
    if unissued:
        say(f"No sheet yet, so no key: {few(unissued)}. Run `grader issue {set_name}`.")
