from pathlib import Path

import click


@click.command()
@click.argument(
    "path", metavar="[DIR-or-FILE]", default=".", type=click.Path(exists=True, path_type=Path)
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each handout.")
def command(path: Path, as_json: bool) -> None:
    """Show how each answer in answers.txt is read.

    Name a FILE to check a download instead. Nothing is marked. Exits with 1 if any line
    cannot be read.
    """
    from grader.cli.output.check import print_check, print_check_json
    from grader.handout.check import check_path

    checks = check_path(path)
    for checked in checks:
        (print_check_json if as_json else print_check)(checked)
    if any(checked.faults or checked.is_misplaced for checked in checks):
        raise SystemExit(1)
