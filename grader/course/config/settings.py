"""`course.yaml`, and where a course keeps each thing."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.course.config.adjustments import Adjustments, read_adjustments
from grader.course.config.attempt_rules import AttemptRules, read_attempt_rules
from grader.course.config.deadlines import Deadlines, read_deadlines
from grader.course.config.lti import LtiRegistration, read_registration
from grader.course.config.pools import ExercisePool, read_exercises
from grader.course.config.renames import read_renames
from grader.course.config.roster import Roster, Student, fold, read_roster
from grader.course.config.weights import Weights, read_weights
from grader.errors import GraderError, Place, did_you_mean, raise_all
from grader.files import is_true, locked
from grader.yamlfile import Document, read_yaml

ISSUED_FORMAT = 2
COURSE_FILE = "course.yaml"
ROSTER_FILE = "roster.csv"
EXERCISES_FOLDER = "exercises"
FEEDBACK_FOLDER = "feedback"
SCHEMA_PATH = Path(__file__).with_name("course.schema.json")


@dataclass(frozen=True)
class ProblemSet:
    name: str
    stored_name: str  # what its records and students' folders are called, whatever it is renamed
    other_sets: frozenset[str]  # the names of the course's others
    folder: Path  # the course's
    course_title: str
    title: str
    exercises: tuple[str, ...]  # as written: library names or paths, the pools' too
    pools: tuple[ExercisePool, ...]
    place: Place  # of that list
    attempts: AttemptRules | None
    deadlines: Deadlines
    adjustments: Adjustments
    paper: bool = False  # it is only ever printed, and a person gives each total
    aside: bool = False  # its results are a rehearsal's, kept apart from the real ones

    @property
    def heading(self) -> str:
        return self.title or self.name

    @property
    def issued(self) -> Path:
        return self.folder / "issued" / self.stored_name

    @cached_property
    def received(self) -> Path:
        return self.folder / "received" / self.stored_name

    @property
    def collecting(self) -> Path:
        """There from the start of a `collect` until one finishes."""
        return self.locks / ".collecting.tmp"

    @property
    def returned(self) -> Path:
        return self.folder / "returned" / f"{self.stored_name}.jsonl"

    @cached_property
    def handouts(self) -> Path:
        return self.folder / "handouts" / self.name

    @property
    def results(self) -> Path:
        return self.folder / "results" / self.name / ("rehearsal" if self.aside else "")

    @property
    def shards(self) -> Path:
        return self.results / "shards"

    @property
    def locks(self) -> Path:
        return self.folder / ".locks" / self.stored_name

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
    weights: Weights
    practice: tuple[str, ...]  # exercises that the server offers from the start
    organisation: str
    repository_prefix: str
    check_pushes: bool  # whether each push of a student's runs a workflow
    lti: LtiRegistration | None = None

    def problem_set(self, name: str) -> ProblemSet:
        named = {each.stored_name: each for each in self.sets.values()} | self.sets
        if name in named:
            return named[name]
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
    renames = read_renames(folder)
    roster = read_roster(roster_path, renames.students)
    sets = {
        name: _read_set(document, name, renames.sets.get(name, name), folder, roster)
        for name in fields["sets"]
    }
    if shared := [
        s for s in sets.values() if s.name != s.stored_name in sets.keys() - renames.sets
    ]:
        cause = f"{shared[0].name} was once called {shared[0].stored_name}, and has its records."
        raise GraderError(cause, "Give the new set another name.", document.place("sets"))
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
        practice=tuple(fields.get("practice", ())),
        weights=read_weights(document, {each.stored_name: each.name for each in sets.values()}),
        organisation=github.get("organisation", ""),
        repository_prefix=github.get("prefix", ""),
        check_pushes=is_true(github.get("check_pushes")),
        lti=read_registration(fields["lti"]) if "lti" in fields else None,
    )


def _drop_empty(entries: dict[str, object]) -> None:
    """A key that is left empty, or set to YAML's null, is as if it were not there."""
    for key in entries.keys() - {"title", "seed", "sets"}:
        if str(entries[key]).lower() in ("", "null", "~"):
            del entries[key]


def _read_set(
    document: Document, name: str, stored_name: str, folder: Path, roster: Roster
) -> ProblemSet:
    exercises, pools = read_exercises(document, name)
    return ProblemSet(
        name=name,
        stored_name=stored_name,
        other_sets=frozenset(document.data["sets"]) - {name, stored_name},
        folder=folder,
        course_title=document.data["title"],
        title=document.data["sets"][name].get("title", ""),
        exercises=exercises,
        pools=pools,
        attempts=read_attempt_rules(document, name),
        place=document.place("sets", name, "exercises"),
        deadlines=read_deadlines(document, name, roster),
        adjustments=read_adjustments(document, name, roster),
        paper=is_true(document.data["sets"][name].get("paper")),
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
        if not roster.find(student)
        and not problem_set.draws_file(Student(roster.key_of(student))).is_file()
    ]
