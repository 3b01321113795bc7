"""Marking one student's dossier, and making their feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from traceback import extract_tb

from grader.course.config.adjustments import Override, column
from grader.course.config.roster import Student
from grader.course.config.settings import ProblemSet
from grader.course.config.times import show_time
from grader.course.grading.candidates import Candidate
from grader.course.grading.doubts import Doubts
from grader.course.grading.scripts import Script, ScriptMarker
from grader.course.grading.selection import Selector, lacks_time
from grader.course.issue.editions import ReplacedExerciseError
from grader.course.issue.issued import IssuedSet
from grader.course.issue.stored import StudentRecord, read_student_record
from grader.course.marks import PENDING, Status, StudentMarks
from grader.course.submissions.entries import Submission, review_ref, short_digest
from grader.course.submissions.record import Dossier
from grader.document.results import Outcome
from grader.errors import GraderError
from grader.exercise.solution.worked import worked_solution
from grader.render.documents import Feedback, MarkedExercise
from grader.render.pages import feedback_page

_FAULT_SHOWN = 200
_ON_PAPER = (
    "The set is on paper, and no total has been given. If they were absent, give 0 or excuse them."
)


@dataclass(frozen=True, slots=True)
class Marked:
    marks: StudentMarks
    script: Script | None = None  # None if there is no mark to send
    file: Submission | None = None  # the version that counts
    page: str | None = None
    in_play: Sequence[Script] = ()  # each version's that may yet turn out the best
    marker: ScriptMarker | None = None


def mark_student(
    issued: IssuedSet, student: Student, dossier: Dossier, solutions: bool | None = None
) -> Marked:
    """With `solutions`, which says whether they are shown, there is a feedback page too."""
    record = read_student_record(issued.problem_set, student)
    if record is None:
        return Marked(StudentMarks(student.id, Status.NOT_ISSUED, None, issued.max_score))
    total = _set_total(issued, student, dossier)
    try:
        marked = _with_page(student, _marked(issued, student, record, dossier, total), solutions)
    except Exception as error:
        if isinstance(error, GraderError) and not isinstance(error, ReplacedExerciseError):
            raise
        unmarked = _unmarked(issued, student, record, _failed(issued, student, error), total)
        marked = _with_page(student, unmarked, solutions)
    basis = record_basis(issued.problem_set, student, record, dossier)
    return replace(marked, marks=replace(marked.marks, basis=basis))


def _failed(issued: IssuedSet, student: Student, error: Exception) -> StudentMarks:
    if isinstance(error, ReplacedExerciseError):
        reason = Doubts(issued.problem_set, student).unmarkable(str(error))
        return _without_score(issued, student, Status.HELD, reason)
    # Our own bug, which one student's answers must not turn into the whole class's.
    where = extract_tb(error.__traceback__)[-1]
    fault = f"{type(error).__name__} in {where.name}, line {where.lineno}: {error}"
    reason = f"grader failed on these answers: {fault[:_FAULT_SHOWN]}"
    return _without_score(issued, student, Status.NOT_MARKED, reason)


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
    added = {name for sheet in record.sheets for name, draw in sheet.draws.items() if draw.added}
    asked = sorted(added & {name for sent in dossier.sheets_sent for name in sent.exercises})
    # The last version counts the same whether or not its verdicts have been given.
    told = [version.told for version in dossier.versions[:-1]]
    reviews = sorted((ref, ascii(review.decided)) for ref, review in dossier.reviews.items())
    return short_digest(versions, waits, len(record.sheets), asked, told, reviews)


def total_ref(student: Student, dossier: Dossier) -> str:
    """What a marker's decision about the total is about: all that the student has handed in."""
    files = sorted(v.file.id for v in (*dossier.versions, *dossier.disputed) if v.is_work)
    return review_ref(student.key, "", " ".join(files))


def _set_total(issued: IssuedSet, student: Student, dossier: Dossier) -> Override | None:
    """The total that course.yaml sets, or else a marker."""
    review = dossier.reviews.get(total_ref(student, dossier)) if dossier.reviews else None
    override = issued.problem_set.adjustments.override(student)
    if override or not review or review.share is None:
        return override
    return Override(
        round(review.share * issued.max_score, 4), review.comment, issued.problem_set.place
    )


def _marked(
    issued: IssuedSet,
    student: Student,
    record: StudentRecord,
    dossier: Dossier,
    total: Override | None,
) -> Marked:
    marker = ScriptMarker(issued, student, record, dossier.reviews)
    selection = Selector(marker, dossier).select()
    excuse = issued.problem_set.adjustments.excused.get(student.key)
    if selection.hold and not total and excuse is None:
        return Marked(_without_score(issued, student, Status.HELD, selection.hold))
    counts = selection.counts
    file = counts.version.file if counts.version else None
    marks = StudentMarks(
        student=student.id,
        status=_status(counts),
        score=counts.score,
        max=issued.max_score,
        parts=marker.part_marks(counts.script),
        penalty=counts.penalty or 0,
        submission=describe(file) if file else "",
        notes=() if selection.hold else selection.notes,
        version=file.id if file else "",
    )
    if excuse is not None:
        note = f"Excused from this set. {excuse}".strip()
        marks = replace(marks, status=Status.EXCUSED, score=None, notes=(note,))
    elif total:
        note = f"The total was set by the instructor: {total.reason}".removesuffix(": ")
        if file is None:  # their work is elsewhere, so its parts are not known to be blank
            marks = replace(marks, status=Status.GRADED, parts=(), notes=())
        marks = replace(marks, score=total.score, notes=(*marks.notes, note))
    elif issued.problem_set.paper and file is None:
        return Marked(_without_score(issued, student, Status.AWAITING, _ON_PAPER))
    elif any(map(_awaits_person, selection.in_play)):
        marks = replace(marks, status=Status.AWAITING, score=None)
    return Marked(marks, counts.script, file, in_play=selection.in_play, marker=marker)


def _awaits_person(script: Script) -> bool:
    answers = (answer for exercise in script.exercises for answer in exercise.in_play)
    return any(answer.result.outcome is Outcome.AWAITING for answer in answers)


def _unmarked(
    issued: IssuedSet,
    student: Student,
    record: StudentRecord,
    marks: StudentMarks,
    total: Override | None,
) -> Marked:
    """The result for answers that cannot be marked: none, unless the instructor has set one."""
    if not (total or issued.problem_set.adjustments.fixes_result(student)):
        return Marked(marks)
    marked = _marked(issued, student, record, Dossier(complete=True), total)
    return replace(marked, marks=replace(marked.marks, notes=marked.marks.notes[-1:]))


def _without_score(issued: IssuedSet, student: Student, status: Status, why: str) -> StudentMarks:
    return StudentMarks(student.id, status, None, issued.max_score, notes=(why,))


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
    is_late = counts.penalty is not None or counts.script.has_late_attempt
    return Status.LATE if is_late else Status.GRADED


def _with_page(student: Student, marked: Marked, solutions: bool | None) -> Marked:
    feedback = None if solutions is None else feedback_of(student, marked, solutions)
    return replace(marked, page=feedback_page(feedback)) if feedback else marked


def _when_solutions(problem_set: ProblemSet) -> str:
    deadlines = problem_set.deadlines
    if not deadlines.solutions:
        return "Worked solutions are not shown unless your instructor releases them."
    when = f", on {show_time(deadlines.closes)}" if deadlines.closes else ""
    return f"Worked solutions come once the set has closed for everyone{when}."


def feedback_of(student: Student, marked: Marked, solutions: bool) -> Feedback | None:
    marks, marker = marked.marks, marked.marker
    if not (marker and marked.script) or marks.status in PENDING:
        return None
    notes = [f"Marked: {marks.submission}.", *marks.notes] if marks.submission else [*marks.notes]
    exercises = []
    for exercise in marked.script.exercises:
        own, sheet = exercise.own, exercise.own.sheet()
        shown = {part.id for part in sheet.parts}
        decided = {
            answer.result.part: note
            for answer in (*exercise.shown, *exercise.counted)
            if (note := marker.note(own.name, answer))
        }
        notes += [f"{column(own.name, p)}: {note}" for p, note in decided.items() if p not in shown]
        on_sheet = tuple(each.result for each in exercise.shown if each.result.part in shown)
        solution = worked_solution(own.key) if solutions else None
        exercises.append(MarkedExercise(sheet, on_sheet, solution, decided))
    if not solutions:
        notes.append(_when_solutions(marker.issued.problem_set))
    cover = marker.issued.cover(student)
    return Feedback(cover, marks.score, marks.max, tuple(exercises), tuple(notes), marks.is_by_hand)
