"""Grading a class, or one shard of it. Nothing replaces earlier results until all is marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.course.assessing import Assessor
from grader.course.folders import Delivery, IncomingFile, read_submission
from grader.course.issued import IssuedSet, open_issued
from grader.course.marks import MARKS_FILE, Heading, MarksFile, StudentMarks, write_marks
from grader.course.received import (
    Submission,
    all_received,
    read_received,
    read_uncollected,
    with_brought,
    without_keys,
    write_received,
)
from grader.course.rehearsal import is_key
from grader.course.results import (
    RECEIVED_FOLDER,
    Results,
    basis,
    empty_folder,
    install_results,
    keep_shard,
    remove_folder,
)
from grader.course.roster import Student
from grader.course.settings import FEEDBACK_FOLDER, Course, ProblemSet
from grader.course.times import now
from grader.course.workers import Workers
from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.files import locked, write_file

_SHARD_FOLDER = re.compile(r"([0-9]+)-of-([0-9]+)")


@dataclass(frozen=True, slots=True)
class Shard:
    index: int  # from 1
    count: int

    def __str__(self) -> str:
        return f"{self.index}-of-{self.count}"

    def share(self, students: Sequence[Student]) -> Sequence[Student]:
        """Consecutive students, so that the shards in order are the class in order."""
        size = len(students)
        return students[size * (self.index - 1) // self.count : size * self.index // self.count]

    def folder(self, problem_set: ProblemSet) -> Path:
        return problem_set.shards / str(self)


@dataclass(frozen=True, slots=True)
class Intake:
    """A folder of submissions, and how it is to be taken."""

    delivery: Delivery
    adding: bool = False  # earlier folders still count
    received: datetime | None = None  # the instructor's word on when its files came


def grade_set(
    course: Course,
    problem_set: ProblemSet,
    workers: Workers,
    intake: Intake | None = None,
    allow_lower: bool = False,
) -> Results:
    draft = problem_set.results / ".draft"
    with problem_set.locked():
        try:
            _grade_into(draft, course, problem_set, list(course.roster), workers, intake)
            return install_results(course, problem_set, [draft], allow_lower)
        finally:
            remove_folder(draft)


def grade_shard(
    course: Course, problem_set: ProblemSet, shard: Shard, workers: Workers, intake: Intake | None
) -> Results:
    draft = problem_set.results / f".draft-{shard}"
    students = shard.share(list(course.roster))
    # Each shard has its own lock, so that several can run side by side in one course.
    with locked(problem_set.locks / str(shard)):
        try:
            _grade_into(draft, course, problem_set, students, workers, intake)
            with problem_set.locked(wait=True):
                return keep_shard(problem_set, draft, shard.folder(problem_set))
        finally:
            remove_folder(draft)


def merge_when_complete(
    course: Course, problem_set: ProblemSet, count: int, allow_lower: bool
) -> Results | None:
    with problem_set.locked(wait=True):
        if _missing_shards(course, problem_set, count):
            return None
        return _merge(course, problem_set, count, allow_lower)


def merge_shards(course: Course, problem_set: ProblemSet, allow_lower: bool) -> Results:
    folder = problem_set.shards
    with problem_set.locked():
        names = filter(None, (_SHARD_FOLDER.fullmatch(path.name) for path in folder.glob("*")))
        gaps = {n: _missing_shards(course, problem_set, n) for n in {int(m[2]) for m in names}}
        if not gaps:
            fix = f"Run `grader grade {problem_set.name} --shard I/N` for each I from 1 to N."
            raise GraderError("There are no shards to merge.", fix, Place(str(folder)))
        count = min(gaps, key=lambda n: len(gaps[n]))
        if gaps[count]:
            listed = ", ".join(f"{shard.index}/{count}" for shard in gaps[count])
            cause = (
                f"These shards are missing, or older than the last edit of the course: {listed}."
            )
            raise GraderError(cause, "Grade them, then merge again.", Place(str(folder)))
        return _merge(course, problem_set, count, allow_lower)


def _shards(count: int) -> list[Shard]:
    return [Shard(index, count) for index in range(1, count + 1)]


def _missing_shards(course: Course, problem_set: ProblemSet, count: int) -> list[Shard]:
    current = basis(course, problem_set)
    files = {shard: shard.folder(problem_set) / MARKS_FILE for shard in _shards(count)}
    return [
        shard
        for shard, path in files.items()
        if not path.is_file() or MarksFile(path).heading.basis != current
    ]


def _merge(course: Course, problem_set: ProblemSet, count: int, allow_lower: bool) -> Results:
    folders = [shard.folder(problem_set) for shard in _shards(count)]
    return install_results(course, problem_set, folders, allow_lower)


def _grade_into(
    folder: Path,
    course: Course,
    problem_set: ProblemSet,
    students: Sequence[Student],
    workers: Workers,
    intake: Intake | None,
) -> None:
    made_from = basis(course, problem_set)
    issued = open_issued(course, problem_set, students)
    if intake and not intake.delivery.files and any(problem_set.received.glob("*.json")):
        cause = "No file in these submissions is any student's, so the marks were left as they are."
        raise GraderError(cause, "Check the folder, and name each file ID/answers.txt or ID.txt.")
    empty_folder(folder)
    started = now()
    solutions = problem_set.deadlines.solutions_released(started)
    # A worker is sent only its own students' files.
    terms = intake and replace(intake, delivery=Delivery({}, []))
    assessor = Assessor(issued, solutions, read_uncollected(problem_set))
    grader = _Grader(assessor, folder, started, terms, _still_rehearsing(issued, intake))
    files = intake.delivery.files if intake else {}
    marks = workers.map(grader.grade, [(s, files.get(s.key, ())) for s in students])
    write_marks(folder / MARKS_FILE, Heading(issued.columns, solutions, made_from), marks)


def _still_rehearsing(issued: IssuedSet, intake: Intake | None) -> bool:
    """Whether keys that an earlier run marked go on counting: nothing real has come since."""
    if intake:
        found = (read_submission(own, issued.layout) for own in intake.delivery.files.values())
        if not intake.adding or not any(is_key(version.text) for version in found):
            return False
    return all(version.brought for version in all_received(issued.problem_set))


@dataclass(frozen=True, slots=True)
class _Grader:
    assessor: Assessor
    folder: Path
    started: datetime
    intake: Intake | None
    keys_count: bool

    def grade(self, task: tuple[Student, Sequence[IncomingFile]]) -> StudentMarks:
        student, files = task
        problem_set = self.assessor.issued.problem_set
        versions = held = read_received(problem_set, student)
        if not self.keys_count:
            versions = without_keys(versions)
        if self.intake:
            versions = with_brought(versions, self._brought(files, self.intake), self.intake.adding)
        if versions != held:
            # What takes the place of earlier work waits until the run is not refused.
            target = self.folder / RECEIVED_FOLDER if held else problem_set.received
            write_received(target, student, versions)
        try:
            assessment = self.assessor.assess(student, versions)
        except ExerciseError as error:
            cause = f"That came up with the data of {student.id}. No mark was changed."
            raise SeveralErrors([error, GraderError(cause, "Mend it and grade again.")]) from None
        if assessment.page:
            write_file(self.folder / FEEDBACK_FOLDER / f"{student.id}.html", assessment.page)
        return assessment.marked.marks

    def _brought(self, files: Sequence[IncomingFile], intake: Intake) -> Submission | None:
        if not files:
            return None
        found = read_submission(files, self.assessor.issued.layout)
        return replace(found, received=found.received or intake.received, brought=self.started)
