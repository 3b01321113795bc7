"""Grading a class, or one shard of it. Nothing is added or replaced until all is marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

from grader.course.config.roster import Student
from grader.course.config.settings import FEEDBACK_FOLDER, Course, ProblemSet
from grader.course.config.times import now
from grader.course.grading.results import (
    ENTRIES_FILE,
    Results,
    basis,
    empty_folder,
    install_results,
    keep_shard,
    remove_folder,
)
from grader.course.grading.student import Marked, feedback_of, mark_student
from grader.course.issue.issued import IssuedSet, open_issued
from grader.course.marks import MARKS_FILE, Heading, MarksFile, StudentMarks, write_marks
from grader.course.submissions.entries import Decision, Ruling
from grader.course.submissions.intake import Intake
from grader.course.submissions.journal import write_journal
from grader.course.submissions.record import Dossier, Record, open_record
from grader.course.workers import Workers
from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.files import locked, write_file
from grader.render.pages import feedback_page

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


# What a command adds before grading, given the record as it stands.
MakeIntake = Callable[[Record], Intake]


@dataclass(frozen=True, slots=True)
class Grading:
    problem_set: ProblemSet  # as its results are placed
    results: Results
    intake: Intake


def grade_set(
    course: Course,
    problem_set: ProblemSet,
    workers: Workers,
    make_intake: MakeIntake | None = None,
    allow_lower: bool = False,
) -> Grading:
    with problem_set.locked():
        run = _GradingRun(course, problem_set, list(course.roster), make_intake)
        with run.draft(".draft", workers) as draft:
            results = install_results(course, run.problem_set, [draft], allow_lower)
    return Grading(run.problem_set, results, run.intake)


def grade_shard(
    course: Course,
    problem_set: ProblemSet,
    shard: Shard,
    workers: Workers,
    make_intake: MakeIntake | None,
) -> Grading:
    # Each shard has its own lock, so that several can run side by side in one course.
    with locked(problem_set.locks / str(shard)):
        run = _GradingRun(course, problem_set, shard.share(list(course.roster)), make_intake)
        with run.draft(f".draft-{shard}", workers) as draft, problem_set.locked(wait=True):
            results = keep_shard(run.problem_set, draft, shard.folder(run.problem_set))
    return Grading(run.problem_set, results, run.intake)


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
    headings = {shard: MarksFile(path).heading for shard, path in files.items() if path.is_file()}
    # A shard of a rehearsal must not be joined to one of real work.
    rehearsal = all(heading.rehearsal for heading in headings.values())
    fit = {s for s, h in headings.items() if (h.basis, h.rehearsal) == (current, rehearsal)}
    return [shard for shard in files if shard not in fit]


def _merge(course: Course, problem_set: ProblemSet, count: int, allow_lower: bool) -> Results:
    folders = [shard.folder(problem_set) for shard in _shards(count)]
    return install_results(course, problem_set, folders, allow_lower)


class _GradingRun:
    def __init__(
        self,
        course: Course,
        problem_set: ProblemSet,
        students: Sequence[Student],
        make_intake: MakeIntake | None,
    ) -> None:
        self.students = students
        self.has_sections = course.roster.has_sections
        self.basis = basis(course, problem_set)
        self.issued = open_issued(course, problem_set, students)
        before = open_record(course, problem_set)
        self.intake = make_intake(before) if make_intake else Intake()
        self.record = before.with_entries(self.intake.entries)
        self.keys = Record(problem_set, course.roster, self.intake.keys)
        has_results = before.has_work or problem_set.returned.exists()
        self.problem_set = replace(problem_set, aside=bool(self.intake.keys) and has_results)

    @contextmanager
    def draft(self, name: str, workers: Workers) -> Iterator[Path]:
        """A folder of the marks, the pages and the new entries, none of them yet in its place."""
        folder = self.problem_set.results / name
        try:
            empty_folder(folder)
            if self.intake.entries:
                write_journal(folder / ENTRIES_FILE, self.intake.entries)
            solutions = self.problem_set.deadlines.solutions_released(now())
            grader = _Grader(self.issued, folder, solutions)
            marks = workers.map_batches(grader.grade, list(map(self._task, self.students)))
            rehearsal, columns = bool(self.intake.keys), self.issued.columns
            heading = Heading(columns, solutions, self.basis, rehearsal, self.has_sections)
            write_marks(folder / MARKS_FILE, heading, marks)
            yield folder
        finally:
            remove_folder(folder)

    def _task(self, student: Student) -> tuple[Student, Dossier, bool]:
        if keys := self.keys.dossier(student).versions:
            accepted = [
                replace(key, accepted=Decision(Ruling.ACCEPT, key.file.seen)) for key in keys
            ]
            return student, Dossier(accepted, complete=True), True
        if self.intake.keys and not self.intake.entries:
            return student, Dossier(complete=True), False
        return student, self.record.dossier(student), False


@dataclass(frozen=True, slots=True)
class _Grader:
    issued: IssuedSet
    folder: Path
    solutions: bool

    def grade(self, tasks: Sequence[tuple[Student, Dossier, bool]]) -> list[StudentMarks]:
        students, dossiers, rehearsals = zip(*tasks, strict=True)
        marked = list(map(self._marked, students, dossiers))
        try:
            feedback = list(map(feedback_of, students, marked, repeat(self.solutions)))
            pages = [feedback_page(each) if each else None for each in feedback]
        except Exception:
            # Marked with its page, a student's fault is named, and costs the others nothing.
            marked = list(map(self._marked, students, dossiers, repeat(self.solutions)))
            pages = [each.page for each in marked]
        for student, page in zip(students, pages, strict=True):
            if page:
                write_file(self.folder / FEEDBACK_FOLDER / f"{student.id}.html", page)
        return [
            replace(each.marks, rehearsal=rehearsal, section=student.section)
            for student, each, rehearsal in zip(students, marked, rehearsals, strict=True)
        ]

    def _marked(self, student: Student, dossier: Dossier, solutions: bool | None = None) -> Marked:
        try:
            return mark_student(self.issued, student, dossier, solutions)
        except ExerciseError as error:
            cause = f"That came up with the data of {student.id}. No mark was changed."
            raise SeveralErrors([error, GraderError(cause, "Mend it and grade again.")]) from None
