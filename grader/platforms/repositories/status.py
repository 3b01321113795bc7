"""Who has not yet handed in, and what is in their way. Nothing is changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.issue.stored import is_issued
from grader.course.submissions.entries import Submission
from grader.course.submissions.record import Record, open_record
from grader.errors import GraderError
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.repositories.accounts import access
from grader.platforms.repositories.answer_reader import AnswerReader
from grader.platforms.repositories.clones import Clone, visit_all
from grader.platforms.repositories.collecting import new_versions, unreached
from grader.platforms.repositories.remotes import find_remotes


def class_status(
    course: Course, sets: Sequence[ProblemSet], notify: Callable[[str], None]
) -> dict[str, list[StudentOutcome]]:
    remotes = find_remotes(course)
    uses_github = any(student.github for student in course.roster)
    records = {problem_set.name: open_record(course, problem_set) for problem_set in sets}
    known = {(n, s): _on_record(record, s) for n, record in records.items() for s in course.roster}

    def visit(student: Student, clone: Clone) -> dict[str, StudentOutcome]:
        reader = AnswerReader(course, clone)
        if clone.github and uses_github:
            barrier = access(clone.github, student, clone.api_path)
        else:
            barrier = StudentOutcome(student.id, State.ACCEPTED)
        return {
            n: _in_repository(reader, record, student, barrier) for n, record in records.items()
        }

    waited_for = {student for (_, student), state in known.items() if state is None}
    visited = dict(visit_all({s: r for s, r in remotes.items() if s in waited_for}, visit, notify))

    def outcome(student: Student, set_name: str) -> StudentOutcome:
        if state := known[set_name, student]:
            return StudentOutcome(student.id, state)
        if (found := visited.get(student)) is not None:
            return unreached(student, found) if isinstance(found, GraderError) else found[set_name]
        if uses_github and not student.github:
            return StudentOutcome(student.id, State.NO_ACCOUNT)
        return StudentOutcome(student.id, State.NO_REPOSITORY if remotes else State.NOT_SUBMITTED)

    return {s.name: [outcome(student, s.name) for student in course.roster] for s in sets}


def _on_record(record: Record, student: Student) -> State | None:
    problem_set = record.problem_set
    if student.key in problem_set.adjustments.excused:
        return State.EXCUSED
    if not is_issued(problem_set, student):
        return State.NOT_ISSUED
    own = (v for v in record.dossier(student).versions if v.is_work and not v.for_other_set)
    return State.SUBMITTED if any(_is_answers(version.file) for version in own) else None


def _is_answers(file: Submission) -> bool:
    return not (file.content.problem or file.content.is_key)


def _in_repository(
    reader: AnswerReader, record: Record, student: Student, barrier: StudentOutcome
) -> StudentOutcome:
    versions = new_versions(reader, record, student)
    if any(map(_is_answers, versions)):
        return StudentOutcome(barrier.student, State.SUBMITTED, ("Not collected yet.",))
    notes = [file.content.problem for file in versions[-1:] if file.content.problem]
    set_name = record.problem_set.stored_name
    notes += filter(None, [*reader.notes(set_name), reader.stray(set_name)])
    state = State.NOT_SUBMITTED if barrier.state is State.ACCEPTED else barrier.state
    return replace(barrier, state=state, notes=(*barrier.notes, *notes))
