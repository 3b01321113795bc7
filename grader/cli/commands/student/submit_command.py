from pathlib import Path

import click

from grader.cli.output import say


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, path_type=Path)
)
def command(folder: Path) -> None:
    """Hand in answers.txt, by git or to the server, for a receipt.

    An unreadable line is pointed out, but does not keep the other answers from being handed in.
    """
    from contextlib import closing

    from grader.cli.output.check import about_downloads, print_check, print_faults
    from grader.cli.server_client import submit_to_server
    from grader.course.config.times import show_time
    from grader.errors import GraderError
    from grader.handout.check import check_folder
    from grader.handout.folder import find_handout
    from grader.platforms.repositories.submitting import REPLY_FILE, submit
    from grader.platforms.served.client import login_for

    folder = find_handout(folder)
    checked = check_folder(folder)
    if checked.is_misplaced:
        cause, fix = about_downloads(checked)
        raise GraderError(f"{cause} Nothing was handed in.", fix)
    handout = checked.handout
    if login := login_for(handout):
        with closing(login):
            submit_to_server(login, checked)
        print_faults(checked)
        return
    receipt = submit(folder, handout)
    # Again, since catching up with the repository may have brought in edits made online.
    checked = check_folder(folder)
    print_check(checked)
    say(f"\nReceipt: handed in {handout.set_name} for {handout.student}", bold=True)
    click.echo(f"  commit  {receipt.commit}")
    say(f"  to      {receipt.repository}, branch {receipt.branch}")
    click.echo(f"  at      {show_time(receipt.time)}, by this computer's clock")
    if checked.handout.due:
        say(f"  due     {checked.handout.due}")
    if hours := receipt.reply_hours:
        wait = "an hour" if hours == 1 else f"{hours} hours"
        click.echo(f"  reply   in {REPLY_FILE}, usually within {wait}: run `git pull` then")
    if checked.faults:
        click.secho("Unreadable lines earn nothing. Mend them, and submit again.", fg="red")
