from collections import Counter
from pathlib import Path
from typing import Any

import click

from grader.cli.course import open_set
from grader.cli.options import FILE, FOLDER, json_option, number_option, set_argument
from grader.cli.output import counted, say, say_json, say_progress

# What each format takes, beside SET and --out.
OPTIONS = {
    "pdf": ("variants", "one_file", "worked"),
    "moodle": ("variants",),
    "canvas": ("variants",),
    "gradescope": (),
    "canvas-gradebook": (),
    "moodle-gradebook": ("worksheet",),
    "long": (),
}
VARIANT_LIMIT = 2000


@click.command()
@click.argument("format_name", metavar="FORMAT", type=click.Choice(list(OPTIONS)))
@set_argument
@click.option(
    "--out",
    required=True,
    type=FOLDER,
    metavar="DIR",
    help="The folder to write to.",
)
@number_option(
    "--variants",
    most=VARIANT_LIMIT,
    help="Variants of each exercise in a bank (20 by default); for pdf, N numbered papers.",
)
@click.option("--one-file", is_flag=True, help="Put all the PDF sheets in one file.")
@click.option("--worked", is_flag=True, help="Put the full worked solutions in the PDF of keys.")
@click.option(
    "--worksheet",
    type=FILE,
    help="A Moodle assignment's grading worksheet, to fill in.",
)
@json_option
def command(format_name: str, set_name: str, out: Path, as_json: bool, **given: Any) -> None:
    """Export a set as PDF, a quiz or an autograder, or export its marks.

    \b
    FORMAT is one of:
      pdf               a sheet for each student, and the keys apart
      moodle            a question bank, as Moodle XML
      canvas            a quiz, as a QTI zip
      gradescope        an autograder zip
      canvas-gradebook  the marks, for Canvas to import
      moodle-gradebook  the marks, for Moodle to import
      long              the marks, with a row for each student and part
    """
    from dataclasses import asdict

    from grader.cli.output.progress import progress_bar
    from grader.course.issue.issuing import refuse_among_handouts
    from grader.platforms.exporting import FORMATS, Request, write_export

    for name, value in given.items():
        if value and name not in OPTIONS[format_name]:
            raise click.UsageError(f"--{name.replace('_', '-')} does not apply to {format_name}.")
    course, problem_set = open_set(set_name)
    refuse_among_handouts(problem_set, out)
    request = Request(course, problem_set, notify=say_progress, **given)
    with progress_bar("Exporting"):
        export = FORMATS[format_name](request)
        paths = write_export(export, out)
    if as_json:
        notes = [asdict(note) for note in export.notes]
        say_json({"files": list(map(str, paths)), "notes": notes})
        return
    for top, count in Counter(out / path.relative_to(out).parts[0] for path in paths).items():
        say(f"Wrote {counted(count, 'file')} in {top}" if top.is_dir() else f"Wrote {top}")
    for note in export.notes:
        say(f"- {note.subject}: {note.text}")
