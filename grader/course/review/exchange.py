"""Giving markers a sheet, and what one that comes back adds to the record."""

from collections.abc import Sequence
from pathlib import Path

from grader.course.config.settings import Course, ProblemSet
from grader.course.issue.issued import open_issued
from grader.course.issue.issuing import refuse_among_handouts
from grader.course.review.decisions import with_identical
from grader.course.review.queue import ReviewItem, review_queue
from grader.course.review.sheet import holds_decisions, read_sheets, review_sheet
from grader.course.submissions.intake import Intake
from grader.course.submissions.record import Record
from grader.course.workers import Workers
from grader.errors import GraderError, Place, command
from grader.files import write_file
from grader.spreadsheet import WORKBOOK_SUFFIXES

_LISTED = 20


def write_sheet(
    problem_set: ProblemSet, out: Path, items: Sequence[ReviewItem], queue: Sequence[ReviewItem]
) -> None:
    refuse_among_handouts(problem_set, out)
    place = Place(str(out))
    if out.suffix.lower() in WORKBOOK_SUFFIXES:
        raise GraderError("The sheet is written as CSV.", "End its name in .csv.", place)
    if out.exists() and holds_decisions(out, queue):
        fix = f"Run {command('review', problem_set.name, '--in', str(out))}, or name another file."
        raise GraderError("This file holds something that has not been taken in.", fix, place)
    write_file(out, review_sheet(items, queue))


def take_in_sheets(
    course: Course, record: Record, workers: Workers, paths: Sequence[Path]
) -> Intake:
    queue = review_queue(course, record, workers)
    issued = open_issued(course, record.problem_set)
    returns = read_sheets(paths, issued, course.roster, queue)
    decided = with_identical(queue, returns.reviews)
    inferred = sum(review.inferred for review in decided.reviews)
    notes = [
        f"New decisions: {len(decided.reviews):,}"
        + (f", of which {inferred:,} follow from an identical answer." if inferred else ".")
        + (" Commit received/." if decided.reviews else "")
    ]
    if replaced := [f"{item.student.id} {item.column}".strip() for item in decided.replaced]:
        notes.append(f"They take the place of earlier ones for: {', '.join(replaced[:_LISTED])}.")
    again = "review", record.problem_set.name, "--out", "FILE"
    if returns.lapsed:
        notes.append(
            f"Not taken in, as the answer has changed or is not in this set's record: "
            f"{_listed(returns.lapsed)}. {command(*again)} lists what is waiting now."
        )
    if returns.overtaken:
        notes.append(
            f"Not taken in, as another marker has decided otherwise since the sheet was written: "
            f"{_listed(returns.overtaken)}. To overrule it, start from {command(*again, '--all')}."
        )
    return Intake(decided.reviews, notes=notes)


def _listed(rows: Sequence[Place]) -> str:
    return ", ".join(map(str, rows[:_LISTED])) + (" and more" if rows[_LISTED:] else "")
