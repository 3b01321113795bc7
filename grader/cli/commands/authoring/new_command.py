from pathlib import Path

import click


@click.command()
@click.argument("name", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "source",
    metavar="EXERCISE",
    help="The library exercise to copy. By default NAME, if it is one, or else coin-mle.",
)
def command(name: Path, source: str | None) -> None:
    """Start an exercise from one in the library.

    Writes NAME.yaml, in exercises/ if that folder exists and NAME is not a path.
    """
    from grader.exercise.loading import exercise_schema
    from grader.exercise.spec.library import start_exercise

    path = start_exercise(name, source, exercise_schema())
    click.echo(f"Wrote {path}. Edit it, then:")
    click.echo(f"  grader preview {path}")
    click.echo(f"  grader lint {path}")
