import click


@click.command()
@click.argument("exercise")
@click.option("--variant", metavar="N", help="Work this variant instead of a fresh one.")
@click.option("--resume", is_flag=True, help="Go on with the variant and answers you left.")
def command(exercise: str, variant: str | None, resume: bool) -> None:
    """Work a fresh variant, marked at once, with hints.

    EXERCISE is a path or a name from `grader list`. From a pipe, each line answers the next part.
    """
    from grader.cli.terminal.practising import Practising
    from grader.exercise.loading import load_exercise
    from grader.exercise.prepared import prepare

    Practising(prepare(load_exercise(exercise)), variant, resume).run()
