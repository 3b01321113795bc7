from pathlib import Path

import click


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, path_type=Path)
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each handout.")
def command(folder: Path, as_json: bool) -> None:
    """Show how each answer in answers.txt is read.

    Nothing is marked. Exits with 1 if any line cannot be read.
    """
    from grader.cli.output.check import print_check, print_check_json
    from grader.handout.check import check_folder
    from grader.handout.record import find_handouts

    checks = [check_folder(handout) for handout in find_handouts(folder)]
    for checked in checks:
        (print_check_json if as_json else print_check)(checked)
    if any(checked.faults for checked in checks):
        raise SystemExit(1)
