"""Who has not yet handed in, and what is in their way. Nothing is changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.course.received import read_received
from grader.course.records import is_issued
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.errors import GraderError
from grader.platforms.accounts import access
from grader.platforms.answer_reader import AnswerReader
from grader.platforms.clones import Clone, visit_all
from grader.platforms.collecting import new_versions, unreached
from grader.platforms.outcomes import Outcome, State
from grader.platforms.remotes import find_remotes


def standing(
    course: Course, sets: Sequence[ProblemSet], tell: Callable[[str], None]
) -> dict[str, list[Outcome]]:
    remotes = find_remotes(course)
    uses_github = any(student.github for student in course.roster)
    known = {(s.name, student): _on_record(s, student) for s in sets for student in course.roster}

    def visit(student: Student, clone: Clone) -> dict[str, Outcome]:
        reader = AnswerReader(course, clone)
        if clone.github and uses_github:
            barrier = access(clone.github, student, clone.api_path)
        else:
            barrier = Outcome(student.id, State.ACCEPTED)
        return {s.name: _in_repository(reader, s, barrier) for s in sets}

    waited_for = {student for (_, student), state in known.items() if state is None}
    visited = dict(visit_all({s: r for s, r in remotes.items() if s in waited_for}, visit, tell))

    def outcome(student: Student, set_name: str) -> Outcome:
        if state := known[set_name, student]:
            return Outcome(student.id, state)
        if (found := visited.get(student)) is not None:
            return unreached(student, found) if isinstance(found, GraderError) else found[set_name]
        if uses_github and not student.github:
            return Outcome(student.id, State.NO_ACCOUNT)
        return Outcome(student.id, State.NO_REPOSITORY if remotes else State.NOT_SUBMITTED)

    return {s.name: [outcome(student, s.name) for student in course.roster] for s in sets}


def _on_record(problem_set: ProblemSet, student: Student) -> State | None:
    if student.key in problem_set.adjustments.excused:
        return State.EXCUSED
    if not is_issued(problem_set, student):
        return State.NOT_ISSUED
    counting = (v for v in read_received(problem_set, student) if not (v.withdrawn or v.problem))
    return State.SUBMITTED if any(counting) else None


def _in_repository(reader: AnswerReader, problem_set: ProblemSet, barrier: Outcome) -> Outcome:
    versions = new_versions(reader, problem_set.name, held=())
    if not all(version.problem for version in versions):
        return Outcome(barrier.student, State.SUBMITTED, ("Not collected yet.",))
    notes = [version.problem for version in versions[-1:]]
    notes += reader.notes(problem_set.name, submitted=False)
    state = State.NOT_SUBMITTED if barrier.state is State.ACCEPTED else barrier.state
    return replace(barrier, state=state, notes=(*barrier.notes, *notes))
