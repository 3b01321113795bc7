from pathlib import Path

import click

from grader.cli.web_options import show_in_browser, web_option


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, path_type=Path)
)
@web_option
def command(folder: Path, web: bool) -> None:
    """Type your answers, and see how each is read.

    Each is saved to answers.txt at once. From a pipe, each line answers the next part.
    """
    from grader.cli.check_report import print_faults, print_totals
    from grader.cli.terminal.answering import Answering
    from grader.handout.check import check_folder
    from grader.handout.record import find_handout

    handout = find_handout(folder)
    if web:
        from grader.server.alone import handout_app

        show_in_browser(*handout_app(handout))
    else:
        Answering(handout).run()
    checked = check_folder(handout)
    click.echo()
    print_faults(checked)
    print_totals(checked)
