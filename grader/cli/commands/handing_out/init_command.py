from pathlib import Path

import click

from grader.cli.options import FOLDER


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--from",
    "previous",
    type=FOLDER,
    metavar="DIR",
    help="An earlier course, whose sets and exercises are kept. The seed is new.",
)
@click.option("--upgrade", is_flag=True, help="Only make the course's workflow use this grader.")
def command(folder: Path, previous: Path | None, upgrade: bool) -> None:
    """Start a course, with its GitHub Actions workflow."""
    from grader.course.config.scaffold import create_course
    from grader.course.config.settings import load_course
    from grader.platforms.repositories.scaffolding import WHEEL_FOLDER, write_course_workflow

    if upgrade and previous:
        raise click.UsageError("--upgrade is for a course that exists, and --from for a new one.")
    if upgrade:
        load_course(folder)
        write_course_workflow(folder)
        click.echo(f"Put this grader in {folder / WHEEL_FOLDER}. Commit it.")
        return
    create_course(folder, previous)
    write_course_workflow(folder)
    first_set = next(iter(load_course(folder).sets), "SET")
    click.echo(
        f"Made a course in {folder}. Keep it private: course.yaml gives away every answer.\n"
        f"Next, put your students in roster.csv, and run `grader issue {first_set}` there."
    )
