from pathlib import Path

import click

from grader.cli.options import web_option
from grader.cli.output import few, say
from grader.cli.web import show_in_browser


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@web_option
def command(folder: Path, web: bool) -> None:
    """Type your answers, and see how each is read.

    Each is saved to answers.txt at once. From a pipe, each line answers the next part. After
    `grader login`, each is handed in too, and DIR may name a set to fetch.
    """
    from contextlib import closing

    from grader.cli.output.check import print_faults, print_totals
    from grader.cli.server_client import handout_folder
    from grader.cli.terminal.answering import Answering
    from grader.cli.terminal.served import AnsweringOnServer
    from grader.handout.check import check_folder
    from grader.handout.record import read_handout
    from grader.platforms.served.client import login_for, read_logins

    folder = handout_folder(folder)
    if web:
        from grader.server.local import handout_app

        show_in_browser(*handout_app(folder))
    elif login := login_for(read_handout(folder)):
        with closing(login):
            (dialogue := AnsweringOnServer(folder, login)).run()
        if unsent := dialogue.unsent():
            say(f"\nSaved here, but NOT handed in: {few(unsent)}. Run `grader submit`.")
        return
    else:
        if read_logins():
            say("No login here is for this handout's student and course, so nothing is handed in.")
        Answering(folder).run()
    checked = check_folder(folder)
    click.echo()
    print_faults(checked)
    print_totals(checked)
