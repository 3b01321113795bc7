"""A sample course, whose simulated students go through the same steps as real ones."""

import random
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import cycle
from pathlib import Path

from grader.course.analysis.report import make_report
from grader.course.analysis.report_page import write_report_page
from grader.course.config.roster import Student
from grader.course.config.scaffold import FIRST_SET, create_course
from grader.course.config.settings import COURSE_FILE, ROSTER_FILE, Course, ProblemSet, load_course
from grader.course.grading.class_grading import grade_set
from grader.course.grading.gate import clear_marks
from grader.course.grading.results import Results
from grader.course.grading.returned import returning
from grader.course.issue.issued import OwnExercise, open_issued
from grader.course.issue.issuing import issue_set, write_keys
from grader.course.marks import read_marks
from grader.course.submissions.folders import read_folder
from grader.course.submissions.intake import take_in
from grader.course.submissions.record import open_record
from grader.course.workers import Workers
from grader.errors import GraderError, Place
from grader.exercise.diagnosis import likely_answers
from grader.exercise.variant.keys import Key, PartKey
from grader.files import read_text, write_file
from grader.handout.answers import ANSWERS_FILE, answers_text
from grader.handout.record import read_handout
from grader.marking.tolerance import USUAL_FIGURES
from grader.marking.values import evaluated
from grader.spreadsheet import csv_text

[DEMO_SET] = FIRST_SET

_LIVE_SET = """\
  week2:
    exercises: [poisson-rate, coin-map]
    attempts: 3
    attempt_penalty: 10%
"""


class Habit(StrEnum):
    RIGHT = "answers everything rightly"
    MISTAKEN = "makes the usual mistakes"
    UNREADABLE = "types an answer that cannot be read"
    ABSENT = "hands in nothing"
    COPIES = "copies a neighbour's answers"


@dataclass(frozen=True, slots=True)
class Demo:
    course: Course
    problem_set: ProblemSet
    habits: dict[Student, Habit]

    @classmethod
    def start(cls, folder: Path, size: int) -> "Demo":
        if folder.exists() and any(folder.iterdir()):
            raise GraderError("This folder is not empty.", "Name a new one.", Place(str(folder)))
        create_course(folder)
        rows = [(f"s{n:03}", f"Sample Student {n}") for n in range(1, size + 1)]
        write_file(folder / ROSTER_FILE, csv_text([("id", "name"), *rows]))
        course = load_course(folder)
        usual = cycle([Habit.RIGHT, *[Habit.MISTAKEN] * 17, Habit.UNREADABLE, Habit.ABSENT])
        first = iter(Habit)
        habits = {student: next(first, None) or next(usual) for student in course.roster}
        return cls(course, course.problem_set(DEMO_SET), habits)

    def examples(self) -> list[tuple[Student, Habit]]:
        """One student of each habit."""
        return list(self.habits.items())[: len(Habit)]

    def issue(self, workers: Workers) -> None:
        issue_set(self.course, self.problem_set, workers)

    def grade_keys(self, workers: Workers) -> int:
        """Hand in the keys as if they were the answers, and count the full marks."""
        write_keys(self.course, self.problem_set, self.course.folder / "keys", workers)
        self._grade(self.course.folder / "keys", workers)
        return sum(marks.score == marks.max for marks in read_marks(self.problem_set))

    def grade_class(self, workers: Workers) -> Results:
        folder = self.course.folder / "submissions"
        issued = open_issued(self.course, self.problem_set)
        neighbour, _ = self.examples()[0]
        for student, habit in self.habits.items():
            path = folder / student.id / ANSWERS_FILE
            worked = issued.own_exercises(neighbour if habit is Habit.COPIES else student)
            if worked and habit is not Habit.ABSENT:
                handout = read_handout(self.problem_set.handout(student))
                write_file(path, answers_text(handout, _answers(worked, habit, student)))
        settings = self.course.folder / COURSE_FILE
        write_file(settings, read_text(settings) + "    solutions: true\n")
        return self._grade(folder, workers)

    def _grade(self, folder: Path, workers: Workers) -> Results:
        course = load_course(self.course.folder)
        make_intake = partial(take_in, delivery=read_folder(folder, course.roster))
        return grade_set(course, course.problem_set(DEMO_SET), workers, make_intake).results

    def add_live_set(self, workers: Workers) -> Course:
        """Return the first set, and open a second with attempts, for trying the server."""
        course = load_course(self.course.folder)
        clearance = clear_marks(course, open_record(course, course.sets[DEMO_SET]), True)
        ids = [student.id for student in course.roster if student.key not in clearance.withheld]
        with returning(clearance, ids) as delivered:
            delivered.update(ids)
        settings = course.folder / COURSE_FILE
        write_file(settings, read_text(settings) + _LIVE_SET)
        course = load_course(course.folder)
        issue_set(course, course.sets["week2"], workers)
        return course

    def report(self) -> Path:
        course = load_course(self.course.folder)
        report = make_report(course, course.problem_set(DEMO_SET))
        return write_report_page(self.problem_set, report)


def _answers(own: list[OwnExercise], habit: Habit, student: Student) -> dict[str, dict[str, str]]:
    chance = random.Random(student.id)
    answers = {exercise.name: exercise.key.answers() for exercise in own}
    parts = [(exercise, part) for exercise in own for part in exercise.key.parts]
    if habit is Habit.MISTAKEN:
        for exercise, part in chance.sample(parts, chance.randint(1, len(parts) // 2)):
            answers[exercise.name][part.id] = _mistake(exercise.key, part, chance)
    elif habit is Habit.UNREADABLE:
        exercise, part = chance.choice(parts)
        answers[exercise.name][part.id] += " * ("
    return answers


def _mistake(key: Key, part: PartKey, chance: random.Random) -> str:
    """A few mistakes are common, as in a real class. A number is typed to three figures."""
    if not (likely := likely_answers(key, part)):
        return ""
    (tree,) = chance.choices(likely, [1 / n**2 for n in range(1, len(likely) + 1)])
    if part.kind.is_numeric:
        tree = evaluated(tree, part.tolerance.asked or USUAL_FIGURES)
    return part.kind.plain(part.kind.as_answer(tree))
