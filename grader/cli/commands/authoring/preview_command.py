import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.course import open_set
from grader.cli.options import FILE, number_option

if TYPE_CHECKING:
    from grader.render.documents import SolvedExercise


@click.command()
@click.argument("exercise")
@number_option("--variant", help="Which variant to draw.  [default: 1]")
@click.option(
    "--issued",
    nargs=2,
    metavar="SET STUDENT",
    help="Show the data that this student was given. Run it in the course folder.",
)
@click.option(
    "--out",
    type=FILE,
    help="The page to write.  [default: EXERCISE-preview.html]",
)
@click.option("--text", is_flag=True, help="Print sheet and solution instead of writing a page.")
@click.option("--no-open", is_flag=True, help="Do not open the page in a browser.")
def command(
    exercise: str,
    variant: int | None,
    issued: tuple[str, str] | None,
    out: Path | None,
    text: bool,
    no_open: bool,
) -> None:
    """Look at an exercise's sheet and solution side by side."""
    from grader.cli.output.attachments import write_attached
    from grader.cli.output.progress import progress_bar
    from grader.files import write_file
    from grader.render.pages import preview_page
    from grader.render.text import preview_text

    if issued and variant:
        raise click.UsageError("Give --variant or --issued, not both.")
    if text and out:
        raise click.UsageError("Give --text or --out, not both.")
    with progress_bar("Working it out"):
        solved, label = _issued(exercise, *issued) if issued else _drawn(exercise, variant or 1)
    if text:
        click.echo("\n".join([preview_text(solved), *write_attached(solved.sheet)]))
        return
    out = out or Path(f"{solved.sheet.exercise}-preview.html")
    write_file(out, preview_page(solved, label))
    click.echo(f"Wrote {out}. It shows the answers, so keep it from students.")
    if sys.stdout.isatty() and not no_open:
        click.launch(out.resolve().as_uri())


def _drawn(exercise: str, number: int) -> tuple["SolvedExercise", str]:
    from grader.exercise.loading import load_exercise
    from grader.exercise.prepared import prepare
    from grader.exercise.solution.worked import worked_solution
    from grader.exercise.variant.drawing import draw_key
    from grader.exercise.variant.sheets import sheet_of
    from grader.render.documents import SolvedExercise

    key = draw_key(prepare(load_exercise(exercise)), ("preview", str(number)))
    return SolvedExercise(sheet_of(key), worked_solution(key)), f"Variant {number}"


def _issued(exercise: str, set_name: str, student_id: str) -> tuple["SolvedExercise", str]:
    from grader.course.issue.issued import open_issued
    from grader.errors import GraderError
    from grader.exercise.solution.worked import worked_solution
    from grader.render.documents import SolvedExercise

    course, problem_set = open_set(set_name)
    student = course.roster.require(student_id)
    held = open_issued(course, problem_set, [student]).own_exercises(student) or []
    for own in held:
        if exercise == own.name or Path(exercise).stem == own.name:
            solved = SolvedExercise(own.sheet(), worked_solution(own.key))
            return solved, f"{set_name}, as issued to {student.id}"
    fix = f"They have: {', '.join(own.name for own in held)}." if held else "Issue the set to them."
    raise GraderError(f"{student.id} was not given '{exercise}' in {set_name}.", fix)
