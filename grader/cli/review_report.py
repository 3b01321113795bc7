"""The two halves of `review`, and what each tells the marker."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from grader.cli.course_options import counted, few, open_set, say, workers
from grader.cli.grade_report import report_grading
from grader.course.grading.class_grading import grade_set
from grader.course.review.exchange import take_in_sheets, write_sheet
from grader.course.review.queue import Need, chosen, review_queue
from grader.course.submissions.record import open_record
from grader.errors import command
from grader.platforms.repositories.workflow_log import inert_json

_NOUNS = {
    Need.WRITTEN: "written answer",
    Need.UNREADABLE: "unreadable answer",
    Need.TOTAL: "student's total",
}


def write_out(
    set_name: str,
    out: Path | None,
    sections: Sequence[str],
    parts: Sequence[str],
    everything: bool,
    as_json: bool,
) -> None:
    course, problem_set = open_set(set_name)
    with workers(None, "Marking") as pool:
        queue = review_queue(course, open_record(course, problem_set), pool)
    items = [
        i
        for i in chosen(course, problem_set, queue, sections, parts)
        if everything or not i.is_decided
    ]
    if out:
        write_sheet(problem_set, out, items, queue)
    waiting = Counter(item.need for item in items if not item.is_decided)
    if as_json:
        click.echo(inert_json({"sheet": out and str(out), "rows": len(items), "waiting": waiting}))
        return
    tally = [counted(waiting[need], noun) for need, noun in _NOUNS.items() if waiting[need]]
    say(f"{set_name}: {few(tally)} to review." if tally else f"{set_name}: nothing to review.")
    if out:
        back = command("review", set_name, "--in", str(out))
        say(f"Wrote {counted(len(items), 'row')} to {out}. Fill it in, then run {back}.")


def take_back(set_name: str, sheets: Sequence[Path], allow_lower: bool, as_json: bool) -> None:
    course, problem_set = open_set(set_name)
    with workers(None, "Grading") as pool:
        grading = grade_set(
            course,
            problem_set,
            pool,
            lambda r: take_in_sheets(course, r, sheets, pool),
            allow_lower,
        )
    report_grading(course, problem_set, grading.results, grading.intake, as_json)
