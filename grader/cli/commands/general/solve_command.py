from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import FILE, number_option
from grader.cli.output import inert, say_json

if TYPE_CHECKING:
    from grader.exercise.solution.solve_report import Solved
    from grader.exercise.spec.exercise import Exercise
    from grader.exercise.variant.keys import Key


@click.command()
@click.argument("exercise")
@click.option("--json", "as_json", is_flag=True, help="Print the estimates and their formulas.")
@click.option("--latex", is_flag=True, help="Print a LaTeX document.")
@click.option(
    "--html",
    "page",
    type=FILE,
    help="Also write a page, with plots.",
)
@number_option("--variant", default=1, help="Which data to draw, as in preview.")
def command(exercise: str, as_json: bool, latex: bool, page: Path | None, variant: int) -> None:
    """Work out an exercise's estimates, step by step."""
    from grader.cli.output.progress import progress_bar
    from grader.errors import GraderError, Place
    from grader.exercise.loading import load_exercise
    from grader.exercise.solution.solve_report import solve_model, solved_json

    if as_json and latex:
        raise click.UsageError("Give --json or --latex, not both.")
    spec = load_exercise(exercise)
    if as_json and spec.model is None:
        cause = "This exercise has no model, so it has no estimates to print."
        raise GraderError(cause, "Leave out --json to see its answers.", Place(str(spec.path)))
    with progress_bar("Solving"):
        key = _key(spec, variant) if any(entry.drawn for entry in spec.data.entries) else None
        data = key.variant.values if key else spec.samples[0]
        solved = solve_model(spec.model, data) if spec.model else None
    failed = solved is not None and not solved.has_estimate
    if solved and as_json:
        say_json(solved_json(solved))
    if page or not as_json:
        key = key or (None if failed else _key(spec, variant))
        _show(spec, key, solved, page, None if as_json else "latex" if latex else "text")
    # EM steps are an answer in themselves, and are often set where no maximum exists.
    if solved and failed and (as_json or not solved.em_path):
        raise GraderError(" ".join(dict.fromkeys(solved.problems.values())), "", solved.model.place)


def _key(spec: "Exercise", variant: int) -> "Key":
    from grader.exercise.prepared import prepare
    from grader.exercise.variant.drawing import draw_key

    return draw_key(prepare(spec), ("preview", str(variant)))


def _show(
    spec: "Exercise",
    key: "Key | None",
    solved: "Solved | None",
    page: Path | None,
    form: str | None,
) -> None:
    from grader.document.results import WorkedSolution
    from grader.exercise.solution.solve_report import solved_sections
    from grader.exercise.solution.worked import worked_solution
    from grader.exercise.variant.sheets import sheet_of
    from grader.files import write_file
    from grader.render.latex import solution_latex
    from grader.render.pages import solution_page
    from grader.render.text import plain_text, solution_text

    sheet = sheet_of(key) if key else None
    text = sheet.text if sheet and sheet.text.source else None
    prompts = sheet.parts if sheet else ()
    parts = worked_solution(key).parts if key else ()
    solution = WorkedSolution(solved_sections(solved) if solved else (), parts)
    if form == "latex":
        click.echo(solution_latex(spec.title, solution, text, prompts))
    elif form == "text":
        blocks = [
            inert(spec.title),
            plain_text(text) if text else "",
            solution_text(solution, sheet),
        ]
        click.echo("\n\n".join(filter(None, blocks)))
    if page:
        write_file(page, solution_page(spec.title, solution, text, prompts))
        click.echo(f"Wrote {page}.", err=True)
