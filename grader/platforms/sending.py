"""Pushing handouts and feedback to the students' repositories."""

from collections.abc import Callable, Iterator, Mapping

from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.errors import GraderError
from grader.handout.answers import ANSWERS_FILE
from grader.platforms.answer_reader import is_answers_file
from grader.platforms.clones import Clone, Files, Unavailable, visit_all
from grader.platforms.outcomes import Outcome, State
from grader.platforms.parcels import Parcel
from grader.platforms.remotes import require_remotes
from grader.platforms.scaffolding import WHEEL_FOLDER, student_readme, student_workflow_files

# The mark at the end spares a run of the student's workflow.
_MESSAGE = "{} [skip ci]\n"
_README = "README.md"

Push = Callable[
    [Course, ProblemSet, Mapping[Student, Parcel], Callable[[str], None]], Iterator[Outcome]
]


def push_handouts(
    course: Course,
    problem_set: ProblemSet,
    parcels: Mapping[Student, Parcel],
    tell: Callable[[str], None],
) -> Iterator[Outcome]:
    workflow = student_workflow_files()
    folder = f"{problem_set.name}/"

    def visit(student: Student, clone: Clone) -> bool:
        def plan(current: Clone) -> Files:
            present = current.entries(current.head, [problem_set.name])
            files = {**workflow, **parcels[student].read(folder)}
            if any(is_answers_file(path, folder) for path in present):
                del files[folder + ANSWERS_FILE]
            if not any(path.lower().startswith("readme") for path in present):
                files[_README] = student_readme()
            return files

        return clone.push(plan, _MESSAGE.format(f"Hand out {problem_set.name}"), WHEEL_FOLDER)

    return _push_all(course, parcels, visit, tell)


def push_feedback(
    course: Course,
    problem_set: ProblemSet,
    parcels: Mapping[Student, Parcel],
    tell: Callable[[str], None],
) -> Iterator[Outcome]:
    def visit(student: Student, clone: Clone) -> bool:
        if clone.public:
            raise Unavailable("Others can read this repository.", "Make it private first.")
        files = parcels[student].read(f"{problem_set.name}/")
        return clone.push(lambda _: files, _MESSAGE.format(f"Return {problem_set.name}"))

    return _push_all(course, parcels, visit, tell)


def _push_all(
    course: Course,
    parcels: Mapping[Student, Parcel],
    visit: Callable[[Student, Clone], bool],
    tell: Callable[[str], None],
) -> Iterator[Outcome]:
    remotes = require_remotes(course, "Without git, use --moodle-zip or --mail-merge.")
    for student in parcels:
        if student not in remotes:
            yield Outcome(student.id, State.NO_REPOSITORY)
    wanted = {student: remotes[student] for student in parcels if student in remotes}
    for student, changed in visit_all(wanted, visit, tell):
        if isinstance(changed, GraderError):
            yield Outcome(student.id, State.FAILED, (str(changed),))
        else:
            yield Outcome(student.id, State.SENT if changed else State.UNCHANGED)
