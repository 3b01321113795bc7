"""From a student's part of the record to their marks and feedback."""

from dataclasses import dataclass, replace
from traceback import extract_tb

from grader.course.config.adjustments import column
from grader.course.config.roster import Student
from grader.course.config.settings import ProblemSet
from grader.course.config.times import show_time
from grader.course.grading.doubts import Doubts
from grader.course.grading.scripts import Script, ScriptMarker
from grader.course.grading.selection import Candidate, Selector, lacks_time
from grader.course.issue.editions import ReplacedExerciseError
from grader.course.issue.issued import IssuedSet
from grader.course.issue.stored import StudentRecord, read_student_record
from grader.course.marks import Status, StudentMarks
from grader.course.submissions.entries import Submission, short_digest
from grader.course.submissions.record import Dossier
from grader.errors import GraderError
from grader.exercise.solution.worked import worked_solution
from grader.render.documents import Feedback, MarkedExercise
from grader.render.pages import feedback_page

_FAULT_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Marked:
    marks: StudentMarks
    script: Script | None = None  # None if there is no mark to send
    file: Submission | None = None  # the version that counts
    page: str | None = None


def mark_student(
    issued: IssuedSet, student: Student, dossier: Dossier, solutions: bool | None = None
) -> Marked:
    """With `solutions`, which says whether they are shown, there is a feedback page too."""
    record = read_student_record(issued.problem_set, student)
    if record is None:
        return Marked(StudentMarks(student.id, Status.NOT_ISSUED, None, issued.most))
    try:
        marked = _with_page(issued, student, _marked(issued, student, record, dossier), solutions)
    except GraderError as error:
        if not isinstance(error, ReplacedExerciseError):
            raise
        reason = Doubts(issued.problem_set, student).unmarkable(str(error))
        marked = _unmarked(issued, student, record, Status.HELD, reason, solutions)
    except Exception as error:
        # Our own bug, which one student's answers must not turn into the whole class's.
        where = extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} in {where.name}, line {where.lineno}: {error}"
        reason = f"grader failed on these answers: {fault[:_FAULT_SHOWN]}"
        marked = _unmarked(issued, student, record, Status.NOT_MARKED, reason, solutions)
    basis = record_basis(issued.problem_set, student, record, dossier)
    return replace(marked, marks=replace(marked.marks, basis=basis))


def record_basis(
    problem_set: ProblemSet, student: Student, record: StudentRecord, dossier: Dossier
) -> str:
    """A digest that changes whenever the record does, in a way that could move this mark."""
    versions = [
        (
            *(version.file.id, version.file.student, version.withdrawn),
            version.accepted and version.accepted.time.timestamp(),
            version.file.received and version.file.received.timestamp(),
            lacks_time(problem_set, student, version.file),
        )
        for version in (*dossier.versions, *dossier.disputed)
    ]
    absent = not any(version.is_work for version in dossier.versions)
    waits = bool(dossier.unreachable), dossier.complete, absent and dossier.passed_over
    return short_digest(versions, waits, len(record.sheets))


def _marked(issued: IssuedSet, student: Student, record: StudentRecord, dossier: Dossier) -> Marked:
    marker = ScriptMarker(issued, student, record)
    selection = Selector(marker, dossier).select()
    if selection.hold and not issued.problem_set.adjustments.settle(student):
        return Marked(_without_score(issued, student, Status.HELD, selection.hold))
    counts = selection.counts
    file = counts.version.file if counts.version else None
    marks = StudentMarks(
        student=student.id,
        status=_status(counts),
        score=counts.score,
        max=issued.most,
        parts=marker.part_marks(counts.script),
        penalty=counts.penalty or 0,
        submission=describe(file) if file else "",
        notes=() if selection.hold else selection.notes,
    )
    return Marked(_decided(issued.problem_set, student, marks), counts.script, file)


def _unmarked(
    issued: IssuedSet,
    student: Student,
    record: StudentRecord,
    status: Status,
    reason: str,
    solutions: bool | None,
) -> Marked:
    """The result for answers that cannot be marked: none, unless the instructor has set one."""
    if not issued.problem_set.adjustments.settle(student):
        return Marked(_without_score(issued, student, status, reason))
    marked = _marked(issued, student, record, Dossier(complete=True))
    marks = replace(marked.marks, notes=marked.marks.notes[-1:])
    return _with_page(issued, student, replace(marked, marks=marks), solutions)


def _without_score(issued: IssuedSet, student: Student, status: Status, why: str) -> StudentMarks:
    return StudentMarks(student.id, status, None, issued.most, notes=(why,))


def describe(file: Submission) -> str:
    commit = f" at commit {file.commit[:12]}" if file.commit else ""
    time = f", received {show_time(file.received)}" if file.received else ""
    return f"{file.source}{commit}{time}"


def _status(counts: Candidate) -> Status:
    if counts.version is None:
        return Status.MISSING
    unread = counts.answers.problems and not any(counts.answers.lines)
    if counts.version.file.content.problem or unread:
        return Status.UNREADABLE
    return Status.GRADED if counts.penalty is None else Status.LATE


def _decided(problem_set: ProblemSet, student: Student, marks: StudentMarks) -> StudentMarks:
    """The marks after the instructor's decision about the whole set, if there is one."""
    if (reason := problem_set.adjustments.excused.get(student.key)) is not None:
        note = f"Excused from this set. {reason}".strip()
        return replace(marks, status=Status.EXCUSED, score=None, notes=(note,))
    if override := problem_set.adjustments.override(student):
        note = f"The total was set by the instructor: {override.reason}"
        return replace(marks, score=override.score, notes=(*marks.notes, note))
    return marks


def _with_page(
    issued: IssuedSet, student: Student, marked: Marked, solutions: bool | None
) -> Marked:
    if solutions is None or marked.script is None:
        return marked
    marks = marked.marks
    notes = [f"Marked: {marks.submission}.", *marks.notes] if marks.submission else [*marks.notes]
    adjustments = issued.problem_set.adjustments
    exercises = []
    for exercise in marked.script.exercises:
        own, sheet = exercise.own, exercise.own.sheet()
        shown = {part.id for part in sheet.parts}
        decided = {
            result.part: note
            for result in exercise.counted
            if (note := adjustments.note(student, column(own.name, result.part)))
        }
        notes += [f"{column(own.name, p)}: {note}" for p, note in decided.items() if p not in shown]
        on_sheet = tuple(result for result in exercise.shown if result.part in shown)
        solution = worked_solution(own.key) if solutions else None
        exercises.append(MarkedExercise(sheet, on_sheet, solution, decided))
    cover = issued.cover(student)
    feedback = Feedback(cover, marks.score, marks.max, tuple(exercises), tuple(notes))
    return replace(marked, page=feedback_page(feedback))
