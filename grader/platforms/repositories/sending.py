"""Pushing handouts and feedback to the students' repositories."""

from collections.abc import Callable, Iterator, Mapping

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.submissions.entries import Content
from grader.errors import GraderError
from grader.handout.answers import ANSWERS_FILE, ANSWERS_LIMIT
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.parcels import Parcel
from grader.platforms.repositories.answer_reader import is_answers_file
from grader.platforms.repositories.clones import Clone, Files, TreeEntry, Unavailable, visit_all
from grader.platforms.repositories.remotes import require_remotes
from grader.platforms.repositories.scaffolding import (
    WHEEL_FOLDER,
    reply_schedule,
    student_readme,
    student_workflow_files,
)

# The mark at the end spares a run of the student's workflow.
_MESSAGE = "{} [skip ci]\n"
_README = "README.md"

Push = Callable[
    [Course, ProblemSet, Mapping[Student, Parcel], Callable[[str], None]], Iterator[StudentOutcome]
]


def push_handouts(
    course: Course,
    problem_set: ProblemSet,
    parcels: Mapping[Student, Parcel],
    notify: Callable[[str], None],
) -> Iterator[StudentOutcome]:
    workflow = student_workflow_files(course.check_pushes) | reply_schedule(course.folder)
    folder = f"{problem_set.stored_name}/"

    def visit(student: Student, clone: Clone) -> bool:
        def plan(current: Clone) -> Files:
            present = current.entries(current.head, [problem_set.stored_name])
            files = {**workflow, **parcels[student].read(folder)}
            held = {path: entry for path, entry in present.items() if is_answers_file(path, folder)}
            if held and not _is_outdated_blank(current, held, files, folder + ANSWERS_FILE):
                del files[folder + ANSWERS_FILE]
            if not any(path.lower().startswith("readme") for path in present):
                files[_README] = student_readme()
            return files

        return clone.push(plan, _MESSAGE.format(f"Hand out {problem_set.name}"), WHEEL_FOLDER)

    return _push_all(course, parcels, visit, notify)


def _is_outdated_blank(
    clone: Clone, held: Mapping[str, TreeEntry], files: Files, path: str
) -> bool:
    """Whether the answer file is still blank, and was made for a sheet that is being replaced."""
    entry = held.get(path)
    if entry is None or not entry.is_file or entry.size > ANSWERS_LIMIT:
        return False
    old, new = Content.decoded(clone.read(entry)), Content.decoded(files[path])
    return old.blank and bool(old.sheets) and old.sheets != new.sheets


def push_feedback(
    course: Course,
    problem_set: ProblemSet,
    parcels: Mapping[Student, Parcel],
    notify: Callable[[str], None],
) -> Iterator[StudentOutcome]:
    def visit(student: Student, clone: Clone) -> bool:
        if clone.public:
            raise Unavailable("Others can read this repository.", "Make it private first.")
        files = parcels[student].read(f"{problem_set.stored_name}/")
        return clone.push(lambda _: files, _MESSAGE.format(f"Feedback on {problem_set.name}"))

    return _push_all(course, parcels, visit, notify)


def _push_all(
    course: Course,
    parcels: Mapping[Student, Parcel],
    visit: Callable[[Student, Clone], bool],
    notify: Callable[[str], None],
) -> Iterator[StudentOutcome]:
    remotes = require_remotes(course, "Without git, use --moodle-zip or --mail-merge.")
    for student in parcels:
        if student not in remotes:
            yield StudentOutcome(student.id, State.NO_REPOSITORY)
    wanted = {student: remotes[student] for student in parcels if student in remotes}
    for student, changed in visit_all(wanted, visit, notify):
        if isinstance(changed, GraderError):
            yield StudentOutcome(student.id, State.FAILED, (str(changed),))
        else:
            yield StudentOutcome(student.id, State.SENT if changed else State.UNCHANGED)
