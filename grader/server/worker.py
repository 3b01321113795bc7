"""The jobs that need a set's exercises, such as reading and marking. They run in the pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

from grader.course.config.roster import Student
from grader.course.config.times import now
from grader.course.grading.gate import still_open
from grader.course.grading.student import mark_student
from grader.course.issue.fitness import refuse_unfit
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.issue.stored import StudentRecord, read_student_record
from grader.course.marks import PENDING, open_marks, show_marks
from grader.course.submissions.entries import RecordEntry
from grader.course.submissions.record import Dossier, Record, Version
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import Prepared, prepare
from grader.handout.answers import ANSWERS_FILE, answers_text
from grader.handout.record import HANDOUT_FILE, SHEET_FILE, handout_json
from grader.platforms.served.answers import ServedAnswer
from grader.render.handouts import make_handout
from grader.render.pages import sheet_page
from grader.server import Json
from grader.server.practice import PracticeVariant
from grader.server.readings import reading_json
from grader.server.refusals import Refusal
from grader.server.reloading import Reloader, ServedSet, course_reloader
from grader.server.student_work import StudentWork

STUDENTS_REMEMBERED = 2500  # whose keys stay evaluated


@dataclass(frozen=True, slots=True)
class StudentSet:
    """Which student and set a job is for, with what the database holds of their work."""

    set_name: str
    student: str  # Student.key
    answers: Sequence[ServedAnswer] = ()
    reviews: Sequence[RecordEntry] = ()
    sheet: str = ""  # the one on their screen, if they say


@dataclass(frozen=True, slots=True)
class Released:
    """What a student may be told of their mark for a whole set."""

    score: float | None = None
    max: float = 0
    page: str | None = None
    waiting: str = ""  # why there is no mark yet
    first_solutions: bool = False  # the page shows them, and the student has not had them before


class Worker:
    def __init__(self, folder: Path) -> None:
        self.served = course_reloader(folder)
        self._sheets = lru_cache(STUDENTS_REMEMBERED)(self._read_sheet)
        self._practised: dict[Path, Reloader[Prepared]] = {}
        self._variants = lru_cache(STUDENTS_REMEMBERED)(PracticeVariant)

    def served_set(self, set_name: str) -> ServedSet:
        return self.served.get().set_named(set_name)

    def load(self, set_name: str) -> None:
        served = self.served_set(set_name)
        served.issued.get()
        served.record.get()

    def reload_faults(self, set_name: str) -> list[str]:
        """Why the set's exercises or record are still served as they were before an edit."""
        served = self.served_set(set_name)
        return list(filter(None, (served.issued.fault, served.record.fault)))

    def check_fitness(self, set_name: str) -> bool:
        served = self.served_set(set_name)
        refuse_unfit(served.problem_set, served.issued.get().prepared)
        return True

    def read(self, student_set: StudentSet, exercise: str, part: str, typed: str) -> Json:
        return reading_json(typed, self.work(student_set, Dossier()).part(exercise, part).shape)

    def check_part(self, student_set: StudentSet, exercise: str, part: str) -> str:
        """Refuses a part that is not on the student's sheet. Gives the sheet's id."""
        work = self.work(student_set, Dossier())
        work.part(exercise, part)
        return work.sheet_id

    def submit(
        self, student_set: StudentSet, exercise: str, part: str, typed: str, time: datetime
    ) -> tuple[Json, ServedAnswer | None]:
        return self.work(student_set).submit(exercise, part, typed, time, student_set.answers)

    def states(self, student_set: StudentSet) -> tuple[str, dict[str, Json]]:
        """The sheet's id, and where each part stands."""
        work = self.work(student_set)
        return work.sheet_id, work.part_states()

    def sheet(self, student_set: StudentSet) -> tuple[str, str, dict[str, Json]]:
        """The sheet's id, its page, and where each part stands."""
        work = self.work(student_set)
        return work.sheet_id, sheet_page(work.paper()), work.part_states()

    def handout(self, student_set: StudentSet) -> dict[str, bytes]:
        paper = self.work(student_set, Dossier()).paper()
        handout = make_handout(paper)
        texts = {
            SHEET_FILE: sheet_page(paper),
            HANDOUT_FILE: handout_json(handout),
            ANSWERS_FILE: answers_text(handout),
        }
        return {name: text.encode(errors="replace") for name, text in texts.items()} | paper.files

    def released(self, student_set: StudentSet, with_page: bool) -> Released:
        """A mark is shown once it is returned, or once the set closes if they answered here."""
        work, time = self.work(student_set), now()
        student, problem_set = work.student, work.issued.problem_set
        record = self.served_set(student_set.set_name).record.get()
        returned = open_marks(problem_set.returned, record.roster)
        sent = returned.get(student.id) if returned else None
        works_here = student_set.answers and (
            not record.uses_git or record.collected_since_close(student)
        )
        if still_open(problem_set, student, time):
            return Released(waiting="Your mark comes after the deadline.")
        if not (sent or (works_here and problem_set.deadlines.due)):
            return Released(waiting="Your mark comes when your instructor returns the set.")
        solutions = problem_set.deadlines.solutions_released(time) if with_page else None
        marked = mark_student(work.issued, student, work.dossier, solutions)
        marks = marked.marks
        if marks.status in PENDING:
            return Released(waiting="Your mark is waiting for your instructor.")
        # With no deadline, marking newer answers at once would be unlimited attempts.
        is_newer = sent and not problem_set.deadlines.due and sent.version != marks.version
        if sent and (is_newer or (marks.share or 0) < (sent.share or 0)):
            waiting = f"It was returned as {show_marks(sent.score)}, and is to be marked again."
            return Released(sent.score, sent.max, waiting=waiting)
        first = bool(solutions and not work.dossier.solutions_sent)
        return Released(marks.score, marks.max, marked.page, first_solutions=first)

    def record(self, set_name: str, served: Sequence[RecordEntry]) -> Record:
        """The set's record as it will be once these are collected."""
        record = self.served_set(set_name).record.get()
        return record.with_entries(record.lacks(served))

    def practice(self, spec: Path, variant: int) -> PracticeVariant:
        if spec not in self._practised:
            self._practised[spec] = Reloader(lambda: prepare(load_exercise(spec)), lambda: [spec])
        return self._variants(self._practised[spec].get(), str(variant))

    def work(self, student_set: StudentSet, dossier: Dossier | None = None) -> StudentWork:
        course = self.served.get()
        served = course.set_named(student_set.set_name)
        student = course.course.roster.require(student_set.student)
        issued, path = served.issued.get(), served.problem_set.draws_file(student)
        try:
            status = path.stat()
        except FileNotFoundError:
            raise Refusal(HTTPStatus.NOT_FOUND, "You have no sheet for this set yet.") from None
        record, exercises = self._sheets(issued, student, status.st_mtime_ns, status.st_ino)
        if student_set.sheet and student_set.sheet != record.latest.id:
            raise Refusal(HTTPStatus.PRECONDITION_FAILED, "You have a new sheet. Reload the page.")
        if dossier is None:
            dossier = _with_served(served.record.get().dossier(student), student_set)
        return StudentWork(issued, student, record, exercises, dossier)

    def _read_sheet(
        self, issued: IssuedSet, student: Student, *_: int
    ) -> tuple[StudentRecord, dict[str, OwnExercise]]:
        record = read_student_record(issued.problem_set, student)
        assert record
        return record, {own.name: own for own in issued.exercises_in(record, record.latest)}


def _with_served(dossier: Dossier, student_set: StudentSet) -> Dossier:
    """The dossier as it will be once the server's answers are collected."""
    collected = {version.file.id for version in dossier.versions}
    new = [
        Version(a.submission(), told=a.told) for a in student_set.answers if a.id not in collected
    ]
    return dossier.adding(new, student_set.reviews)
