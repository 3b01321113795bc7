"""The files under `issued/`: each exercise as it went out, and each student's sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any

from grader.course.config.roster import Student
from grader.course.config.settings import ISSUED_FORMAT, ProblemSet
from grader.errors import Place
from grader.files import damaged, read_record, write_record


@dataclass(frozen=True, slots=True)
class Edition:
    """An exercise as it stood when sheets were made from it."""

    source: str
    derived: dict[str, Any]
    parts: Sequence[str]
    files: Mapping[str, str]  # a digest of each data file, by its name
    pictures: Mapping[str, str] = field(default_factory=dict)  # each itself, in base 64

    def is_like(self, other: "Edition") -> bool:
        made_from = attrgetter("source", "files", "pictures")
        return made_from(self) == made_from(other)


@dataclass(frozen=True, slots=True)
class ExerciseRecord:
    editions: tuple[Edition, ...]  # oldest first; all share the same draws
    generation: int = 1  # goes up when the exercise is replaced, which outdates every draw
    replaced: Mapping[int, Edition] = field(default_factory=dict)  # each earlier generation's last

    def replaced_by(self, edition: Edition) -> "ExerciseRecord":
        replaced = {**self.replaced, self.generation: self.editions[-1]}
        return ExerciseRecord((edition,), self.generation + 1, replaced)


@dataclass(frozen=True, slots=True)
class IssuedDraw:
    generation: int
    edition: int  # the first that the student was given
    variant: dict[str, Any]
    added: bool = False  # to a sheet that the student may have had already


@dataclass(frozen=True, slots=True)
class IssuedSheet:
    draws: Mapping[str, IssuedDraw] = field(default_factory=dict)  # by exercise
    id: str = ""  # format 1 gave none
    until: datetime | None = None  # when another took its place
    redrawn: bool = False  # and did so because the student was given new data
    was_unnamed: bool = False  # these data first went out on a sheet with no id


@dataclass(frozen=True, slots=True)
class StudentRecord:
    student: Student  # as the roster described them, to know them again under another id
    sheets: tuple[IssuedSheet, ...] = (IssuedSheet(),)  # oldest first
    joined: datetime | None = None  # if they were issued after the rest of the class
    joined_after_return: bool = False

    @property
    def latest(self) -> IssuedSheet:
        return self.sheets[-1]

    def every_draw(self, name: str) -> list[IssuedDraw]:
        return [sheet.draws[name] for sheet in self.sheets if name in sheet.draws]

    def at(self, time: datetime) -> IssuedSheet:
        return next(sheet for sheet in self.sheets if sheet.until is None or time < sheet.until)


def read_exercise_record(problem_set: ProblemSet, name: str) -> ExerciseRecord | None:
    path = problem_set.exercise_record(name)
    if not path.exists():
        return None
    record = read_record(path, ISSUED_FORMAT)
    try:
        editions = tuple(Edition(**edition) for edition in record["editions"])
        replaced = {int(n): Edition(**old) for n, old in record.get("replaced", {}).items()}
        return ExerciseRecord(editions, record["generation"], replaced)
    except (AttributeError, KeyError, TypeError, ValueError):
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
        return StudentRecord(
            Student(record["student"], **record.get("details", {})),
            tuple(map(_sheet_from_json, [*record["earlier"], record])),
            _time(record.get("joined")),
            record.get("joined_after_return", False),
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def write_student_record(problem_set: ProblemSet, record: StudentRecord) -> None:
    *earlier, latest = map(_sheet_json, record.sheets)
    details = {name: value for name, value in asdict(record.student).items() if value}
    fields = {
        "student": details.pop("id"),
        "details": details,
        "joined": record.joined and record.joined.isoformat(),
        "joined_after_return": record.joined_after_return,
        **latest,
        "earlier": earlier,
    }
    write_record(problem_set.draws_file(record.student), ISSUED_FORMAT, fields)


def _sheet_json(sheet: IssuedSheet) -> dict[str, Any]:
    draws = {
        name: {"generation": draw.generation, "edition": draw.edition, "variant": draw.variant}
        | ({"added": True} if draw.added else {})
        for name, draw in sorted(sheet.draws.items())
    }
    ended = {"until": sheet.until.isoformat(), "redrawn": sheet.redrawn} if sheet.until else {}
    unnamed = {"was_unnamed": True} if sheet.was_unnamed else {}
    return {"sheet": sheet.id, **ended, **unnamed, "draws": draws}


def _sheet_from_json(fields: dict[str, Any]) -> IssuedSheet:
    draws = {name: IssuedDraw(**draw) for name, draw in fields["draws"].items()}
    until = _time(fields.get("until"))
    redrawn = fields.get("redrawn", bool(until))
    was_unnamed = fields.get("was_unnamed", "sheet" not in fields)
    return IssuedSheet(draws, fields.get("sheet", ""), until, redrawn, was_unnamed)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def is_issued(problem_set: ProblemSet, student: Student) -> bool:
    return problem_set.draws_file(student).exists()


def issued_keys(problem_set: ProblemSet) -> set[str]:
    """The key of everyone who was given a sheet, on the roster or not."""
    return {path.stem for path in problem_set.draws.glob("*.json")}
