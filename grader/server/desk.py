"""The work behind each request that needs the exercises. It runs in a marking process."""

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
from grader.render.documents import Paper
from grader.render.handouts import make_handout
from grader.render.pages import sheet_page
from grader.server.practising import PracticeVariant
from grader.server.readings import Json, reading_json
from grader.server.refusals import Refusal
from grader.server.sitting import Sitting
from grader.server.watching import Watched, watch_course

STUDENTS_REMEMBERED = 2500  # whose keys stay evaluated


@dataclass(frozen=True, slots=True)
class Seat:
    """A student at a set, with what the database holds of their work on it."""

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


class Desk:
    def __init__(self, folder: Path) -> None:
        self.served = watch_course(folder)
        self._sheets = lru_cache(STUDENTS_REMEMBERED)(self._read_sheet)
        self._practised: dict[Path, Watched[Prepared]] = {}
        self._variants = lru_cache(STUDENTS_REMEMBERED)(PracticeVariant)

    def load(self, set_name: str) -> None:
        served = self.served.get().set_named(set_name)
        served.issued.get()
        served.record.get()

    def check_fitness(self, set_name: str) -> bool:
        served = self.served.get().set_named(set_name)
        refuse_unfit(served.problem_set, served.issued.get().prepared)
        return True

    def read(self, seat: Seat, exercise: str, part: str, typed: str) -> Json:
        return reading_json(typed, self.sitting(seat, Dossier()).part(exercise, part).shape)

    def check_part(self, seat: Seat, exercise: str, part: str) -> str:
        """Refuses a part that is not on the student's sheet. Gives the sheet's id."""
        sitting = self.sitting(seat, Dossier())
        sitting.part(exercise, part)
        return sitting.record.latest.id

    def submit(
        self, seat: Seat, exercise: str, part: str, typed: str, time: datetime
    ) -> tuple[Json, ServedAnswer | None]:
        return self.sitting(seat).submit(exercise, part, typed, time, seat.answers)

    def states(self, seat: Seat) -> tuple[str, dict[str, Json]]:
        """The sheet's id, and where each part stands."""
        sitting = self.sitting(seat)
        return sitting.record.latest.id, sitting.part_states()

    def sheet(self, seat: Seat) -> tuple[str, str, dict[str, Json]]:
        """The sheet's id, its page, and where each part stands."""
        sitting = self.sitting(seat)
        return sitting.record.latest.id, sheet_page(self.paper(sitting)), sitting.part_states()

    def handout(self, seat: Seat) -> dict[str, bytes]:
        paper = self.paper(self.sitting(seat, Dossier()))
        handout = make_handout(paper)
        texts = {
            SHEET_FILE: sheet_page(paper),
            HANDOUT_FILE: handout_json(handout),
            ANSWERS_FILE: answers_text(handout),
        }
        return {name: text.encode(errors="replace") for name, text in texts.items()} | paper.files

    def paper(self, sitting: Sitting) -> Paper:
        own, sheet = sitting.exercises.values(), sitting.record.latest.id
        return sitting.issued.paper(sitting.student, own, sheet)

    def released(self, seat: Seat, with_page: bool) -> Released:
        """The mark leaves once the instructor returns it, or the set closes on work done here."""
        sitting, time = self.sitting(seat), now()
        student, problem_set = sitting.student, sitting.issued.problem_set
        record = self.served.get().set_named(seat.set_name).record.get()
        returned = open_marks(problem_set.returned, record.roster)
        sent = returned.get(student.id) if returned else None
        works_here = seat.answers and (not record.uses_git or record.collected_since_close(student))
        if still_open(problem_set, student, time):
            return Released(waiting="Your mark comes after the deadline.")
        if not (sent or (works_here and problem_set.deadlines.due)):
            return Released(waiting="Your mark comes when your instructor returns the set.")
        solutions = problem_set.deadlines.solutions_released(time) if with_page else None
        marked = mark_student(sitting.issued, student, sitting.dossier, solutions)
        marks = marked.marks
        if marks.status in PENDING:
            return Released(waiting="Your mark is waiting for your instructor.")
        # With no deadline, marking newer answers at once would be unlimited attempts.
        is_newer = sent and not problem_set.deadlines.due and sent.version != marks.version
        if sent and (is_newer or (marks.share or 0) < (sent.share or 0)):
            waiting = f"It was returned as {show_marks(sent.score)}, and is to be marked again."
            return Released(sent.score, sent.max, waiting=waiting)
        first = bool(solutions and not sitting.dossier.solutions_sent)
        return Released(marks.score, marks.max, marked.page, first_solutions=first)

    def record(self, set_name: str, served: Sequence[RecordEntry]) -> Record:
        """The set's record as it will be once these are collected."""
        record = self.served.get().set_named(set_name).record.get()
        return record.with_entries(record.lacks(served))

    def practice(self, spec: Path, variant: int) -> PracticeVariant:
        if spec not in self._practised:
            self._practised[spec] = Watched(lambda: prepare(load_exercise(spec)), lambda: [spec])
        return self._variants(self._practised[spec].get(), str(variant))

    def sitting(self, seat: Seat, dossier: Dossier | None = None) -> Sitting:
        course = self.served.get()
        served, student = (
            course.set_named(seat.set_name),
            course.course.roster.require(seat.student),
        )
        issued, path = served.issued.get(), served.problem_set.draws_file(student)
        try:
            status = path.stat()
        except FileNotFoundError:
            raise Refusal(HTTPStatus.NOT_FOUND, "You have no sheet for this set yet.") from None
        record, exercises = self._sheets(issued, student, status.st_mtime_ns, status.st_ino)
        if seat.sheet and seat.sheet != record.latest.id:
            raise Refusal(HTTPStatus.PRECONDITION_FAILED, "You have a new sheet. Reload the page.")
        if dossier is None:
            dossier = _with_served(served.record.get().dossier(student), seat)
        return Sitting(issued, student, record, exercises, dossier)

    def _read_sheet(
        self, issued: IssuedSet, student: Student, *_: int
    ) -> tuple[StudentRecord, dict[str, OwnExercise]]:
        record = read_student_record(issued.problem_set, student)
        assert record
        return record, {own.name: own for own in issued.exercises_in(record, record.latest)}


def _with_served(dossier: Dossier, seat: Seat) -> Dossier:
    """The dossier as it will be once the server's answers are collected."""
    collected = {version.file.id for version in dossier.versions}
    new = [Version(a.submission(), told=a.told) for a in seat.answers if a.id not in collected]
    return dossier.adding(new, seat.reviews)
