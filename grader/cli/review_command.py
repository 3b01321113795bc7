from pathlib import Path

import click

from grader.cli.course_options import allow_lower_option, json_option, set_argument

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@set_argument
@click.option("--out", type=_FILE, help="Write what needs a person to this CSV file.")
@click.option("--in", "sheets", type=_FILE, multiple=True, help="Take a filled sheet back.")
@click.option("--section", "sections", multiple=True, help="With --out: only this section.")
@click.option("--part", "parts", multiple=True, help="With --out: only this exercise or part.")
@click.option("--all", "everything", is_flag=True, help="With --out: what is decided, too.")
@allow_lower_option
@json_option
def command(
    set_name: str,
    out: Path | None,
    sheets: tuple[Path, ...],
    sections: tuple[str, ...],
    parts: tuple[str, ...],
    everything: bool,
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Mark written and unreadable answers in a spreadsheet.

    Fill in 'score', or 'meant' for an unreadable answer, and any 'comment'. One row settles all
    the identical answers. With neither --out nor --in, it counts what is waiting.
    """
    from grader.cli.review_report import take_back, write_out

    if sheets and (out or sections or parts or everything):
        raise click.UsageError("--in goes alone: take the sheet back, then write a new one.")
    if sheets:
        take_back(set_name, sheets, allow_lower, as_json)
    else:
        write_out(set_name, out, sections, parts, everything, as_json)
