"""An issued set as it now stands: the stored draws under the course's current specs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.course.config.adjustments import column
from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.specs import load_set, parts_by_column
from grader.course.config.times import show_time
from grader.course.issue.continuity import refuse_renamed_set, refuse_renamed_students
from grader.course.issue.editions import IssuedExercise, prepare_current
from grader.course.issue.stored import (
    IssuedSheet,
    StudentRecord,
    issued_exercises,
    issued_keys,
    read_exercise_record,
    read_student_record,
)
from grader.document.sheet import Sheet
from grader.errors import ExerciseError, GraderError, SeveralErrors
from grader.exercise.lint.edits import check_edit
from grader.exercise.prepared import Prepared
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.sheets import sheet_of
from grader.exercise.variant.variant import Variant, variant_from_json
from grader.handout.answers import AnswerFile, read_answers
from grader.render.documents import Cover, Paper


@dataclass(frozen=True)
class OwnExercise:
    """One student's variant of one exercise."""

    name: str
    prepared: Prepared
    stored: dict[str, Any]
    unmarked: frozenset[str]  # parts whose keys are not needed, and may be broken
    replaced: bool = False  # the set now has another form of the exercise

    @property
    def parts(self) -> list[str]:
        return [part.id for part in self.prepared.exercise.parts]

    @cached_property
    def variant(self) -> Variant:
        return variant_from_json(self.prepared, self.stored)

    @cached_property
    def key(self) -> Key:
        return make_key(self.prepared, self.variant, without=self.unmarked)

    def sheet(self) -> Sheet:
        """Parts that are not marked stay on the sheet, unless they are too broken to show."""
        if not self.unmarked:
            return sheet_of(self.key)
        broken = [part for part in self.unmarked if self._is_broken(part)]
        return sheet_of(make_key(self.prepared, self.variant, without=broken))

    def _is_broken(self, part: str) -> bool:
        try:
            make_key(self.prepared, self.variant).part(part)
        except ExerciseError:
            return True
        return False


@dataclass(frozen=True, eq=False)
class IssuedSet:
    problem_set: ProblemSet
    exercises: dict[str, IssuedExercise]

    @cached_property
    def layout(self) -> dict[str, tuple[str, ...]]:
        return {
            name: tuple(part.id for part in exercise.prepared.exercise.parts)
            for name, exercise in self.exercises.items()
        }

    @cached_property
    def file_layout(self) -> dict[str, tuple[str, ...]]:
        """What an answer file may hold. A part taken out since is no slip of the student's."""
        layout = dict(self.layout)
        for name, record in issued_exercises(self.problem_set).items():
            editions = (*record.editions, *record.replaced.values())
            earlier = (part for edition in editions for part in edition.parts)
            layout[name] = tuple(dict.fromkeys((*layout.get(name, ()), *earlier)))
        return layout

    @cached_property
    def multiline(self) -> set[tuple[str, str]]:
        """The parts whose answers keep their lines."""
        return {
            (name, part.id)
            for name, exercise in self.exercises.items()
            for part in exercise.prepared.exercise.parts
            if part.task.multiline
        }

    @cached_property
    def points(self) -> dict[str, float]:
        """Of every part, by its column."""
        return {name: part.points for name, part in parts_by_column(self.prepared).items()}

    @cached_property
    def columns(self) -> dict[str, float]:
        """The points of the parts that count."""
        dropped = self.problem_set.adjustments.dropped
        return {name: points for name, points in self.points.items() if name not in dropped}

    @cached_property
    def max_score(self) -> float:
        return round(total_points(self.problem_set, self.columns), 4)

    @cached_property
    def unmarked(self) -> dict[str, frozenset[str]]:
        adjustments = self.problem_set.adjustments
        return {
            name: adjustments.unmarked_parts(name, parts) for name, parts in self.layout.items()
        }

    @property
    def prepared(self) -> dict[str, Prepared]:
        return {name: exercise.prepared for name, exercise in self.exercises.items()}

    def read_answers(self, text: str) -> AnswerFile:
        return read_answers(text, self.file_layout, self.multiline)

    def corrected(self, name: str) -> list[str]:
        """The exercise's parts that have an erratum."""
        errata = self.problem_set.adjustments.errata
        return [part for part in self.layout[name] if column(name, part) in errata]

    def own_exercises(self, student: Student) -> list[OwnExercise] | None:
        """None if the student has no sheet."""
        record = read_student_record(self.problem_set, student)
        return self.exercises_in(record, record.latest) if record else None

    def given(self, record: StudentRecord) -> list[str]:
        """The set's exercises, but for those of a pool that were not picked for this student."""
        held, pools = record.latest.draws, self.problem_set.pools
        if any(len(held.keys() & pool.members) != pool.pick for pool in pools):
            cause = f"A pool has changed since {record.student.id} was given their exercises."
            fix = f"Undo that, or run `grader issue {self.problem_set.name}`."
            raise GraderError(cause, fix, self.problem_set.place)
        pooled = {name for pool in pools for name in pool.members}
        return [name for name in self.exercises if name in held or name not in pooled]

    def exercises_in(self, record: StudentRecord, sheet: IssuedSheet) -> list[OwnExercise]:
        """Those of one of the student's sheets, with any that have been added since."""
        own = []
        for name in self.given(record):
            exercise = self.exercises[name]
            stored, draw = self.stored_variant(record, name), sheet.draws.get(name)
            if stored is None:
                cause = f"'{name}' has not been issued to {record.student.id}."
                raise GraderError(cause, f"Run `grader issue {self.problem_set.name}`.")
            if draw and draw.generation in exercise.record.replaced:
                prepared = exercise.as_replaced(draw.generation)
                unmarked = self.unmarked[name].intersection(prepared.parts)
                own.append(OwnExercise(name, prepared, draw.variant, unmarked, replaced=True))
            elif draw and draw.generation == exercise.record.generation:
                own.append(self.own_exercise(name, draw.variant))
            else:
                own.append(self.own_exercise(name, stored))
        return own

    def own_exercise(self, name: str, stored: dict[str, Any]) -> OwnExercise:
        return OwnExercise(name, self.exercises[name].prepared, stored, self.unmarked[name])

    def stored_variant(self, record: StudentRecord, name: str) -> dict[str, Any] | None:
        draw = record.latest.draws.get(name)
        current = draw and draw.generation == self.exercises[name].record.generation
        return draw.variant if draw and current else None

    def paper(self, student: Student, own: Iterable[OwnExercise], sheet: str = "") -> Paper:
        return Paper(self.cover(student, sheet), tuple(exercise.sheet() for exercise in own))

    def cover(self, student: Student, sheet: str = "") -> Cover:
        due = self.problem_set.deadlines.due_for(student)
        return Cover(
            course=self.problem_set.course_title,
            set_name=self.problem_set.name,
            student=student.id,
            student_name=student.name,
            due=show_time(due) if due else None,
            notes=self.problem_set.adjustments.notices,
            sheet=sheet,
            set_title=self.problem_set.title,
        )

    def check_edits(self, students: Sequence[Student]) -> None:
        """Refuse an edit that would make a key disagree with any sheet that these students had."""
        for name, exercise in self.exercises.items():
            excused = {*self.unmarked[name], *self.corrected(name)}
            try:
                exercise.check_files()
                for number, issued in exercise.other_editions():
                    variants = self._variants(name, number, students)
                    check_edit(issued, exercise.prepared, variants, excused)
            except GraderError as error:
                raise SeveralErrors([error, self._ways_out(name)]) from None

    def _variants(
        self, name: str, edition: int, students: Iterable[Student]
    ) -> Iterator[dict[str, Any]]:
        """The data on the sheets that were made from this edition."""
        generation = self.exercises[name].record.generation
        for student in students:
            record = read_student_record(self.problem_set, student)
            for draw in record.every_draw(name) if record else ():
                if draw.generation == generation and draw.edition <= edition:
                    yield draw.variant

    def _ways_out(self, name: str) -> GraderError:
        return GraderError(
            "No mark or sheet was changed.",
            "If students hold the sheets, undo the edit, or name the part under 'errata', "
            "'full_marks' or 'drop' in course.yaml. If they do not, run "
            f"`grader issue {self.problem_set.name} --replace {name}`.",
        )


def total_points(problem_set: ProblemSet, points: Mapping[str, float]) -> float:
    """What one student can earn of these columns, since each is given only some of a pool."""
    spare = tuple(column(name, "") for p in problem_set.pools for name in p.members[p.pick :])
    return sum(worth for name, worth in points.items() if not name.startswith(spare))


def open_issued(
    course: Course, problem_set: ProblemSet, students: Sequence[Student] | None = None
) -> IssuedSet:
    """The set, once its edits are found fair to `students`, who by default are the whole class."""
    refuse_renamed_set(course, problem_set)
    refuse_renamed_students(course, problem_set, issuing=False)
    exercises = {}
    for name, exercise in load_set(problem_set).items():
        record = read_exercise_record(problem_set, name)
        if record is None:
            what = (
                f"'{name}' in {problem_set.name}" if issued_keys(problem_set) else problem_set.name
            )
            fix = f"Run `grader issue {problem_set.name}` first."
            raise GraderError(f"{what} has not been issued.", fix, problem_set.place)
        exercises[name] = IssuedExercise(prepare_current(exercise, record), record)
    issued = IssuedSet(problem_set, exercises)
    problem_set.adjustments.check_columns(issued.points)
    issued.check_edits(list(course.roster) if students is None else students)
    return issued
