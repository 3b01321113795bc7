from collections import Counter
from functools import partial
from pathlib import Path

import click

from grader import errors
from grader.cli.course import open_set, regrade, workers
from grader.cli.options import FILE, allow_lower_option, json_option, set_argument
from grader.cli.output import counted, few, say, say_json


@click.command()
@set_argument
@click.option("--out", type=FILE, help="Write what needs a person to this CSV file.")
@click.option("--in", "sheets", type=FILE, multiple=True, help="Take a filled sheet back.")
@click.option(
    "--section", "sections", multiple=True, metavar="NAME", help="With --out: only this section."
)
@click.option(
    "--part", "parts", multiple=True, metavar="NAME", help="With --out: only this exercise or part."
)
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
    """Mark written, unreadable and paper answers in a spreadsheet.

    Fill in 'score', or 'meant' for an unreadable answer, and any 'comment'. One row settles all
    the identical answers. With neither --out nor --in, it counts what is waiting.
    """
    from grader.course.review.exchange import take_in_sheets, write_sheet
    from grader.course.review.queue import Need, filter_queue, review_queue
    from grader.course.submissions.record import open_record

    if sheets and (out or sections or parts or everything):
        raise click.UsageError("--in goes alone: take the sheet back, then write a new one.")
    if sheets:
        regrade(set_name, partial(take_in_sheets, paths=sheets), allow_lower, as_json)
        return
    course, problem_set = open_set(set_name)
    with workers(None, "Marking") as pool:
        queue = review_queue(course, open_record(course, problem_set), pool)
    wanted = filter_queue(course, problem_set, queue, sections, parts)
    items = [item for item in wanted if everything or not item.is_decided]
    if out:
        write_sheet(problem_set, out, items, queue)
    waiting = Counter(item.need for item in items if not item.is_decided)
    if as_json:
        say_json({"sheet": out and str(out), "rows": len(items), "waiting": waiting})
        return
    nouns = {
        Need.WRITTEN: "written answer",
        Need.UNREADABLE: "unreadable answer",
        Need.TOTAL: "total",
    }
    tally = [counted(waiting[need], noun) for need, noun in nouns.items() if waiting[need]]
    say(f"{set_name}: {few(tally)} to review." if tally else f"{set_name}: nothing to review.")
    if out:
        back = errors.command("review", set_name, "--in", str(out))
        say(f"Wrote {counted(len(items), 'row')} to {out}. Fill it in, then run {back}.")
