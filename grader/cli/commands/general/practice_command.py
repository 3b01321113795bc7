import click

from grader.cli.options import web_option
from grader.cli.web import show_in_browser


@click.command()
@click.argument("exercise")
@click.option("--variant", metavar="N", help="Work this variant instead of a fresh one.")
@click.option("--resume", is_flag=True, help="Go on with the variant and answers you left.")
@web_option
def command(exercise: str, variant: str | None, resume: bool, web: bool) -> None:
    """Work a fresh variant, marked at once, with hints.

    EXERCISE is a path or a name from `grader list`. From a pipe, each line answers the next part.
    """
    from grader.cli.terminal.practising import Practising
    from grader.exercise.loading import load_exercise
    from grader.exercise.prepared import prepare

    if web and resume:
        raise click.UsageError("--resume is for the terminal. With --web, give --variant.")
    prepared = prepare(load_exercise(exercise))
    if web:
        from grader.server.local import practice_app

        show_in_browser(*practice_app(prepared, variant))
    else:
        Practising(prepared, variant, resume).run()
