"""What `grade` and `merge` tell the instructor."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from grader.cli.output import counted, few, say, say_json
from grader.cli.output.job_summary import write_marks_summary
from grader.course.config.settings import FEEDBACK_FOLDER, Course, ProblemSet
from grader.course.config.times import show_time
from grader.course.grading.results import CHANGES_FILE, Results
from grader.course.issue.continuity import leavers
from grader.course.marks import Status, read_marks, show_marks
from grader.course.submissions.entries import Review, Submission
from grader.course.submissions.intake import Intake
from grader.course.submissions.record import open_record
from grader.document.results import Outcome
from grader.errors import GraderError, command
from grader.platforms.participants import MOODLE_SENDER
from grader.platforms.served.collecting import uncollected
from grader.platforms.served.location import find_database

_SCORED_ZERO = (Status.MISSING, Status.UNREADABLE)


def report_grading(
    course: Course, problem_set: ProblemSet, results: Results, intake: Intake, as_json: bool
) -> None:
    unmatched = list(intake.unmatched)
    notes = [
        *_class_notes(course, problem_set, results),
        *results.notices,
        *(f"Not marked: {line}" for line in unmatched),
        *_folder_notes(problem_set, intake),
    ]
    if results.folder == problem_set.results:
        changes = [str(change) for change in results.changes]
        write_marks_summary(problem_set.name, read_marks(problem_set), notes + changes)
    if as_json:
        say_json(_as_json(results, unmatched, notes))
    else:
        for line in _lines(problem_set, results, notes):
            say(line)
    if failed := results.students[Status.NOT_MARKED]:
        raise GraderError(
            f"A bug in grader left these students without a mark: {few(failed)}.",
            f"Please report it. `grader explain {problem_set.name} STUDENT` shows their answers; "
            "set their totals under 'overrides' in course.yaml.",
        )


def _as_json(results: Results, unmatched: list[str], notes: list[str]) -> dict[str, object]:
    return {
        "grades": str(results.grades),
        "students": results.students,
        "mean": results.mean,
        "max": results.out_of,
        "answers": results.outcomes,
        "solutions": results.solutions,
        "rehearsal": results.rehearsal,
        "held": {student: why for why, ids in results.holds.items() for student in ids},
        "unmatched": unmatched,
        "notes": notes,
        "changed": results.changed,
        "changes": [asdict(change) for change in results.changes],
    }


def _class_notes(course: Course, problem_set: ProblemSet, results: Results) -> Iterator[str]:
    if missing := results.students[Status.MISSING]:
        yield f"No answers from: {few(missing)}."
    if unissued := results.students[Status.NOT_ISSUED]:
        yield f"No sheet, so no mark: {few(unissued)}. Run `grader issue {problem_set.name}`."
    yield from _holds(results.holds)
    review = command("review", problem_set.name, "--out", "FILE")
    if awaiting := results.students[Status.AWAITING]:
        work = "papers" if problem_set.paper else "written answers"
        yield f"No total until their {work} are marked: {few(awaiting)}. Run {review}."
    if find_database(course.folder) and (count := len(_uncollected_students(course, problem_set))):
        collect = command("collect", problem_set.name)
        yield f"The server has more from {counted(count, 'student')}. Run {collect} first."
    if gone := leavers(course, problem_set):
        yield f"No longer on the roster, so not graded: {few(gone)}."
    if results.rehearsed:
        keys = counted(results.rehearsed, "key")
        real = " The real results are as they were." if problem_set.aside else ""
        yield f"Marked {keys} as a rehearsal. Keys are not kept, and their marks go nowhere.{real}"
    if invalid := results.outcomes[Outcome.INVALID]:
        yield f"{counted(invalid, 'answer')} could not be read; {review} lists them."


def _uncollected_students(course: Course, problem_set: ProblemSet) -> set[str]:
    try:
        entries = uncollected(course, open_record(course, problem_set), ask_address=False)
    except GraderError:  # the gate says so, before any mark leaves
        return set()
    return {entry.student for entry in entries if isinstance(entry, Submission | Review)}


def _holds(holds: Mapping[str, list[str]]) -> Iterator[str]:
    """A line a reason. Where students differ only in who is to be completed, it names them all."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for reason, ids in holds.items():
        before, named, after = reason.partition(f" {ids[0]} --complete")
        alike.setdefault((before, named and " --complete", after), []).extend(ids)
    for (before, option, after), ids in alike.items():
        yield f"Held: {few(ids)}. {before}{option and ' ' + ' '.join(ids)}{option}{after}"


def _folder_notes(problem_set: ProblemSet, intake: Intake) -> Iterator[str]:
    yield from intake.notes
    files = [entry for entry in intake.entries if isinstance(entry, Submission)]
    if files and intake.keys:
        keys = few([key.source for key in intake.keys])
        yield (
            f"These are keys, and not work: {keys}. The other files are kept: "
            f"{command('grade', problem_set.name)} gives the real marks."
        )
    if problem_set.deadlines.due and any(file.presumed_on_time for file in files):
        yield "This is the set's first download, so its files count as on time."
    if any(file.sender.startswith(MOODLE_SENDER) for file in files):
        yield (
            "Moodle's download includes drafts that were never submitted, and they are marked. "
            f"`grader withdraw {problem_set.name} STUDENT` takes one out."
        )


def _lines(problem_set: ProblemSet, results: Results, notes: list[str]) -> Iterator[str]:
    tally = ", ".join(f"{len(ids):,} {status}" for status, ids in results.students.items() if ids)
    whose = ", of those who handed in" * any(results.students[s] for s in _SCORED_ZERO)
    mean = f" Mean {show_marks(results.mean)} of {show_marks(results.out_of)}{whose}."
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
