"""`course.yaml`, and where a course keeps each thing."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.course.adjustments import Adjustments, read_adjustments
from grader.course.deadlines import Deadlines, read_deadlines
from grader.course.roster import Roster, Student, fold, read_roster
from grader.errors import GraderError, Place, did_you_mean, raise_all
from grader.files import locked
from grader.yamlfile import Document, read_yaml

COURSE_FILE = "course.yaml"
ROSTER_FILE = "roster.csv"
EXERCISES_FOLDER = "exercises"
FEEDBACK_FOLDER = "feedback"
SCHEMA_PATH = Path(__file__).with_name("course.schema.json")


@dataclass(frozen=True)
class ProblemSet:
    name: str
    folder: Path  # the course's
    course_title: str
    exercises: tuple[str, ...]  # as written: library names or paths
    place: Place  # of that list
    deadlines: Deadlines
    adjustments: Adjustments

    @property
    def issued(self) -> Path:
        return self.folder / "issued" / self.name

    @cached_property
    def received(self) -> Path:
        return self.folder / "received" / self.name

    @property
    def uncollected(self) -> Path:
        return self.folder / "received" / f"{self.name}.uncollected.json"

    @property
    def returned(self) -> Path:
        return self.folder / "returned" / f"{self.name}.jsonl"

    @cached_property
    def handouts(self) -> Path:
        return self.folder / "handouts" / self.name

    @property
    def results(self) -> Path:
        return self.folder / "results" / self.name

    @property
    def shards(self) -> Path:
        return self.results / "shards"

    @property
    def locks(self) -> Path:
        return self.folder / ".locks" / self.name

    def handout(self, student: Student) -> Path:
        return self.handouts / student.id

    def feedback_page(self, student: Student) -> Path:
        return self.results / FEEDBACK_FOLDER / f"{student.id}.html"

    @property
    def exercise_records(self) -> Path:
        return self.issued / "exercises"

    def exercise_record(self, name: str) -> Path:
        return self.exercise_records / f"{name}.json"

    @cached_property
    def draws(self) -> Path:
        return self.issued / "students"

    def draws_file(self, student: Student) -> Path:
        return self.draws / f"{student.key}.json"

    def locked(self, wait: bool = False) -> AbstractContextManager[None]:
        """Keep out any other command that changes this set."""
        return locked(self.locks, wait)


@dataclass(frozen=True, slots=True)
class Course:
    folder: Path
    title: str
    seed: str
    roster_path: Path
    roster: Roster
    sets: dict[str, ProblemSet]
    organisation: str
    repository_prefix: str

    def problem_set(self, name: str) -> ProblemSet:
        if name in self.sets:
            return self.sets[name]
        fix = did_you_mean(name, self.sets, f"The sets are: {', '.join(self.sets) or 'none yet'}.")
        raise GraderError(f"There is no set '{name}'.", fix, Place(str(self.folder / COURSE_FILE)))


def load_course(folder: Path = Path()) -> Course:
    if not (folder / COURSE_FILE).exists():
        fix = "Run this in the course's folder, or make one with `grader init DIR`."
        raise GraderError(f"There is no {COURSE_FILE} in {folder.resolve()}.", fix)
    document = read_yaml(folder / COURSE_FILE)
    document.check(json.loads(SCHEMA_PATH.read_text(encoding="utf-8")))
    fields = document.data
    for entries in (fields, *fields["sets"].values()):
        _drop_empty(entries)
    roster_path = folder / fields.get("roster", ROSTER_FILE)
    roster = read_roster(roster_path)
    sets = {name: _read_set(document, name, folder) for name in fields["sets"]}
    if len({fold(name) for name in sets}) < len(sets):
        cause = "Two sets have names that differ only in letter case, so they would share a folder."
        raise GraderError(cause, "Rename one.", document.place("sets"))
    raise_all([fault for s in sets.values() for fault in _strangers(document, s, roster)])
    github = fields.get("github", {})
    return Course(
        folder=folder,
        title=fields["title"],
        seed=fields["seed"],
        roster_path=roster_path,
        roster=roster,
        sets=sets,
        organisation=github.get("organisation", ""),
        repository_prefix=github.get("prefix", ""),
    )


def _drop_empty(entries: dict[str, object]) -> None:
    """A key that is left empty, or set to YAML's null, is as if it were not there."""
    for key in entries.keys() - {"title", "seed", "sets"}:
        if str(entries[key]).lower() in ("", "null", "~"):
            del entries[key]


def _read_set(document: Document, name: str, folder: Path) -> ProblemSet:
    return ProblemSet(
        name=name,
        folder=folder,
        course_title=document.data["title"],
        exercises=tuple(document.data["sets"][name]["exercises"]),
        place=document.place("sets", name, "exercises"),
        deadlines=read_deadlines(document, name),
        adjustments=read_adjustments(document, name),
    )


def _strangers(document: Document, problem_set: ProblemSet, roster: Roster) -> list[GraderError]:
    """Decisions about an id that is mistyped, and so would reach nobody."""
    fields = document.data["sets"][problem_set.name]
    named = [
        (student, document.place("sets", problem_set.name, key, student))
        for key in ("extensions", "excused")
        for student in fields.get(key, ())
    ]
    named += [(key, entry.place) for (key, _), entry in problem_set.adjustments.overrides.items()]
    return [
        GraderError(f"There is no student '{student}'.", "Use an id from the roster.", place)
        for student, place in named
        # Someone who has left the roster still has their draws.
        if not roster.find(student) and not problem_set.draws_file(Student(student)).is_file()
    ]
