from pathlib import Path

import click

from grader.cli.course import open_set, workers
from grader.cli.options import FOLDER, jobs_option, json_option, set_argument
from grader.cli.output import counted, few, say, say_json


@click.command()
@set_argument
@click.option(
    "--out",
    required=True,
    type=FOLDER,
    metavar="DIR",
    help="Where to write STUDENT/answers.txt.",
)
@jobs_option
@json_option
def command(set_name: str, out: Path, jobs: int | None, as_json: bool) -> None:
    """Write each student's answer file, with the right answers."""
    from grader.course.issue.issuing import write_keys

    course, problem_set = open_set(set_name)
    with workers(jobs, "Writing keys") as pool:
        unissued = write_keys(course, problem_set, out, pool)
    written = len(course.roster) - len(unissued)
    if as_json:
        say_json({"keys": str(out), "written": written, "not_issued": unissued})
        return
    say(f"Wrote {counted(written, 'key')} to {out}.")
    if unissued:
        say(f"No sheet yet, so no key: {few(unissued)}. Run `grader issue {set_name}`.")
