from pathlib import Path

import click


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, path_type=Path)
)
def command(folder: Path) -> None:
    """Check, commit and push answers.txt, and print a receipt.

    An unreadable line is pointed out, but does not keep the other answers from being handed in.
    """
    from grader.cli.check_report import print_check
    from grader.course.config.times import show_time
    from grader.handout.check import check_folder
    from grader.handout.record import find_handout
    from grader.platforms.repositories.submitting import submit
    from grader.platforms.repositories.workflow_log import inert

    folder = find_handout(folder)
    handout = check_folder(folder).handout
    receipt = submit(folder, handout)
    # Again, since catching up with the repository may have brought in edits made online.
    checked = check_folder(folder)
    print_check(checked)
    click.secho(inert(f"\nReceipt: handed in {handout.set_name} for {handout.student}"), bold=True)
    click.echo(f"  commit  {receipt.commit}")
    click.echo(inert(f"  to      {receipt.repository}, branch {receipt.branch}"))
    click.echo(f"  at      {show_time(receipt.time)}, by this computer's clock")
    if checked.handout.due:
        click.echo(inert(f"  due     {checked.handout.due}"))
    if checked.faults:
        click.secho("Unreadable lines earn nothing. Mend them, and submit again.", fg="red")
