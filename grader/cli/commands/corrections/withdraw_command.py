import click

from grader.cli.course import regrade
from grader.cli.options import allow_lower_option, json_option, set_argument


@click.command()
@set_argument
@click.argument("names", metavar="STUDENT-FILE-or-BATCH...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every file of the set.")
@click.option("--undo", is_flag=True, help="Let them count again.")
@allow_lower_option
@json_option
def command(
    set_name: str,
    names: tuple[str, ...],
    everything: bool,
    undo: bool,
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Stop answer files from counting, and grade again.

    They stay in the record. `explain` gives the ids of a student's files and of their batches.
    """
    from grader.course.grading.settling import withdraw
    from grader.course.submissions.intake import Intake

    if bool(names) == everything:
        raise click.UsageError("Name students, files or batches, or else give --all.")
    regrade(
        set_name, lambda _, record, __: Intake(withdraw(record, names, undo)), allow_lower, as_json
    )
