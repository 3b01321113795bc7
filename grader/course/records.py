"""The files under `issued/`: each exercise as it went out, and each student's draws."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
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
    parts: Sequence[str]
    files: Mapping[str, str]  # a digest of each data file, by its name


@dataclass(frozen=True, slots=True)
class ExerciseRecord:
    editions: tuple[Edition, ...]  # oldest first; all share the same draws
    generation: int = 1  # goes up when the exercise is replaced, which outdates every draw


@dataclass(frozen=True, slots=True)
class Draw:
    generation: int
    edition: int  # the first that the student was given
    variant: dict[str, Any]


@dataclass(frozen=True, slots=True)
class StudentRecord:
    draws: Mapping[str, Draw] = field(default_factory=dict)  # by exercise
    # The draws that each redraw replaced, with its time, oldest first.
    earlier: tuple[tuple[datetime, Mapping[str, Draw]], ...] = ()

    def redrawn(self, time: datetime) -> "StudentRecord":
        return StudentRecord({}, (*self.earlier, (time, self.draws)))

    def every_draw(self, name: str) -> list[Draw]:
        held = (*(draws for _, draws in self.earlier), self.draws)
        return [draws[name] for draws in held if name in draws]

    def at(self, time: datetime) -> "StudentRecord":
        """The data that the student had at that time, and those of exercises added since."""
        then = next((draws for until, draws in self.earlier if time < until), {})
        # Draws for an exercise that has since been replaced fit no spec.
        usable = {n: d for n, d in then.items() if d.generation == self.draws.get(n, d).generation}
        return StudentRecord({**self.draws, **usable})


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


def issued_exercises(problem_set: ProblemSet) -> dict[str, ExerciseRecord]:
    """Every exercise that went out, whether or not the set still lists it."""
    names = sorted(path.stem for path in problem_set.exercise_records.glob("*.json"))
    return {name: record for name in names if (record := read_exercise_record(problem_set, name))}


def write_exercise_record(problem_set: ProblemSet, name: str, record: ExerciseRecord) -> None:
    write_record(problem_set.exercise_record(name), ISSUED_FORMAT, asdict(record))


def read_student_record(problem_set: ProblemSet, student: Student) -> StudentRecord | None:
    path = problem_set.draws_file(student)
    if not path.exists():
        return None
    record = read_record(path, ISSUED_FORMAT)
    try:
        earlier = tuple(
            (datetime.fromisoformat(old["until"]), _draws_from_json(old["draws"]))
            for old in record["earlier"]
        )
        return StudentRecord(_draws_from_json(record["draws"]), earlier)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def write_student_record(problem_set: ProblemSet, student: Student, record: StudentRecord) -> None:
    earlier = [
        {"until": until.isoformat(), "draws": _draws_json(draws)} for until, draws in record.earlier
    ]
    fields = {"student": student.id, "draws": _draws_json(record.draws), "earlier": earlier}
    write_record(problem_set.draws_file(student), ISSUED_FORMAT, fields)


def _draws_json(draws: Mapping[str, Draw]) -> dict[str, Any]:
    return {
        name: {"generation": draw.generation, "edition": draw.edition, "variant": draw.variant}
        for name, draw in sorted(draws.items())
    }


def _draws_from_json(fields: dict[str, Any]) -> dict[str, Draw]:
    return {name: Draw(**draw) for name, draw in fields.items()}


def is_issued(problem_set: ProblemSet, student: Student) -> bool:
    return problem_set.draws_file(student).exists()


def issued_keys(problem_set: ProblemSet) -> set[str]:
    """The key of everyone who was given a sheet, on the roster or not."""
    return {path.stem for path in problem_set.draws.glob("*.json")}
