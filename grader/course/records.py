"""The files under `issued/`: each exercise as it went out, and each student's draws."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from grader.course.roster import Student
from grader.course.settings import ProblemSet
from grader.errors import Place
from grader.files import damaged, read_record, write_record

ISSUED_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Edition:
    """An exercise as it stood when sheets were made from it."""

    source: str
    derived: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ExerciseRecord:
    editions: tuple[Edition, ...]  # oldest first; all share the same draws
    generation: int = 1  # goes up when the exercise is replaced, which outdates every draw


@dataclass(frozen=True, slots=True)
class Draw:
    generation: int
    variant: dict[str, Any]


@dataclass(frozen=True, slots=True)
class StudentRecord:
    draws: Mapping[str, Draw] = field(default_factory=dict)  # by exercise
    redraws: int = 0


def read_exercise_record(problem_set: ProblemSet, name: str) -> ExerciseRecord | None:
    path = problem_set.exercise_record(name)
    if not path.exists():
        return None
    record = read_record(path, ISSUED_FORMAT)
    try:
        editions = tuple(Edition(**edition) for edition in record["editions"])
        return ExerciseRecord(editions, record["generation"])
    except (KeyError, TypeError):
        raise damaged(Place(str(path))) from None


def write_exercise_record(problem_set: ProblemSet, name: str, record: ExerciseRecord) -> None:
    write_record(problem_set.exercise_record(name), ISSUED_FORMAT, asdict(record))


def read_student_record(problem_set: ProblemSet, student: Student) -> StudentRecord | None:
    path = problem_set.draws_file(student)
    if not path.exists():
        return None
    record = read_record(path, ISSUED_FORMAT)
    try:
        draws = {name: Draw(**draw) for name, draw in record["draws"].items()}
        return StudentRecord(draws, record["redraws"])
    except (AttributeError, KeyError, TypeError):
        raise damaged(Place(str(path))) from None


def write_student_record(problem_set: ProblemSet, student: Student, record: StudentRecord) -> None:
    draws = {
        name: {"generation": draw.generation, "variant": draw.variant}
        for name, draw in sorted(record.draws.items())
    }
    fields = {"student": student.id, "redraws": record.redraws, "draws": draws}
    write_record(problem_set.draws_file(student), ISSUED_FORMAT, fields)


def is_issued(problem_set: ProblemSet, student: Student) -> bool:
    return problem_set.draws_file(student).exists()


def issued_keys(problem_set: ProblemSet) -> set[str]:
    """The key of everyone who was given a sheet, on the roster or not."""
    return {path.stem for path in problem_set.draws.glob("*.json")}
