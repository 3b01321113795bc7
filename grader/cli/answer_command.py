from pathlib import Path

import click


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, path_type=Path)
)
def command(folder: Path) -> None:
    """Type your answers, and see how each is read.

    Each is saved to answers.txt at once. From a pipe, each line answers the next part.
    """
    from grader.cli.check_report import print_faults, print_totals
    from grader.cli.terminal.answering import Answering
    from grader.handout.check import check_folder
    from grader.handout.record import find_handout

    handout = find_handout(folder)
    Answering(handout).run()
    checked = check_folder(handout)
    click.echo()
    print_faults(checked)
    print_totals(checked)
