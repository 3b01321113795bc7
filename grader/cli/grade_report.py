"""What `grade` and `merge` tell the instructor."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from grader.cli.course_options import counted, few, say
from grader.course.class_grading import Intake
from grader.course.issued import leavers
from grader.course.marks import Status, read_marks, show_marks
from grader.course.results import CHANGES_FILE, Results
from grader.course.settings import FEEDBACK_FOLDER, Course, ProblemSet
from grader.course.times import show_time
from grader.document.results import Outcome
from grader.errors import GraderError
from grader.platforms.actions import write_marks_summary
from grader.platforms.workflow_log import inert_json


def report_grading(
    course: Course, problem_set: ProblemSet, results: Results, intake: Intake | None, as_json: bool
) -> None:
    unmatched = intake.delivery.unmatched if intake else []
    notes = [
        *_class_notes(course, problem_set, results),
        *results.notices,
        *(f"Not marked: {line}" for line in unmatched),
        *(_folder_notes(problem_set, results, intake) if intake else ()),
    ]
    if results.folder == problem_set.results:
        changes = [str(change) for change in results.changes]
        write_marks_summary(problem_set.name, read_marks(problem_set), notes + changes)
    if as_json:
        click.echo(_as_json(results, unmatched, notes))
    else:
        for line in _lines(problem_set, results, notes):
            say(line)
    if failed := results.students[Status.NOT_MARKED]:
        raise GraderError(
            f"A bug in grader left these students without a mark: {few(failed)}.",
            f"Please report it. `grader explain {problem_set.name} STUDENT` shows their answers; "
            "set their totals under 'overrides' in course.yaml.",
        )


def _as_json(results: Results, unmatched: list[str], notes: list[str]) -> str:
    report = {
        "grades": str(results.grades),
        "students": results.students,
        "mean": results.mean,
        "max": results.out_of,
        "answers": results.outcomes,
        "solutions": results.solutions,
        "unmatched": unmatched,
        "notes": notes,
        "changed": results.changed,
        "changes": [asdict(change) for change in results.changes],
    }
    return inert_json(report)


def _class_notes(course: Course, problem_set: ProblemSet, results: Results) -> Iterator[str]:
    if missing := results.students[Status.MISSING]:
        yield f"No answers from: {few(missing)}."
    if unissued := results.students[Status.NOT_ISSUED]:
        yield f"No sheet, so no mark: {few(unissued)}. Run `grader issue {problem_set.name}`."
    if uncollected := results.students[Status.NOT_COLLECTED]:
        yield (
            f"Their repositories could not be read, so their marks are empty or provisional, and "
            f"will not be returned: {few(uncollected)}. Run `grader collect {problem_set.name}`."
        )
    if gone := leavers(course, problem_set):
        yield f"No longer on the roster, so not graded: {few(gone)}."
    if results.rehearsed:
        keys = counted(results.rehearsed, "key")
        yield f"Marked {keys} as a rehearsal, until real answers come in."
    if invalid := results.outcomes[Outcome.INVALID]:
        yield f"{counted(invalid, 'answer')} could not be read; `grader report` lists them."


def _folder_notes(problem_set: ProblemSet, results: Results, intake: Intake) -> Iterator[str]:
    if problem_set.deadlines.due and not intake.received:
        yield (
            "File times can be forged, so these files count as on time unless the platform "
            "marked them late. Give late work with --received TIME."
        )
    if results.withdrawn:
        yield (
            f"These submissions took the place of earlier ones, which had answers from "
            f"{counted(results.withdrawn, 'other student')}. To count those too, grade them again "
            "with --add."
        )


def _lines(problem_set: ProblemSet, results: Results, notes: list[str]) -> Iterator[str]:
    tally = ", ".join(f"{len(ids):,} {status}" for status, ids in results.students.items() if ids)
    mean = f" Mean {show_marks(results.mean)} of {show_marks(results.out_of)}."
    yield f"{problem_set.name}: {tally or 'no students'}.{'' if results.mean is None else mean}"
    yield from notes
    if results.changed:
        yield f"Marks changed for {counted(results.changed, 'student')}:"
        yield from (f"  {change}" for change in results.changes)
        yield f"The whole list is in {results.folder / CHANGES_FILE}."
    yield f"Grades: {results.grades}"
    yield f"Feedback: {results.folder / FEEDBACK_FOLDER} ({_solutions(problem_set, results)})"
    if results.folder != problem_set.results:
        yield f"This is one shard. Once all are done, `grader merge {problem_set.name}` joins them."


def _solutions(problem_set: ProblemSet, results: Results) -> str:
    deadlines = problem_set.deadlines
    if results.solutions:
        return "with solutions"
    if deadlines.solutions and deadlines.closes:
        return f"without solutions; grade again after {show_time(deadlines.closes)} to add them"
    return "without solutions; 'solutions: true' in course.yaml adds them"
