"""Drawing each student's data once, and writing handouts and keys from what was drawn."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.editions import IssuedExercise, edition_of, prepare_current
from grader.course.issued import IssuedSet, leavers, open_issued, refuse_lost_zeros
from grader.course.received import all_received, is_blank
from grader.course.records import (
    Draw,
    ExerciseRecord,
    StudentRecord,
    is_issued,
    issued_keys,
    read_exercise_record,
    read_student_record,
    write_exercise_record,
    write_student_record,
)
from grader.course.rehearsal import began_as_key, stamped_key
from grader.course.roster import Student
from grader.course.settings import Course, ProblemSet
from grader.course.specs import copy_library_exercises, own_paths
from grader.course.times import now
from grader.course.workers import Workers
from grader.errors import GraderError, Place, did_you_mean
from grader.exercise.prepared import Prepared
from grader.exercise.spec.library import library_names
from grader.exercise.variant.defects import Code
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from grader.exercise.variant.variant import variant_to_json
from grader.files import read_text, write_file
from grader.handout.answers import ANSWERS_FILE, answers_text
from grader.handout.record import HANDOUT_FILE, handout_json
from grader.render.documents import Paper
from grader.render.handouts import make_handout
from grader.render.pages import sheet_page

SHEET_FILE = "sheet.html"

_LINT_VARIANTS = 20
_UNFAIR = (Code.LEAK, Code.HIDDEN_DATA, Code.CLOSE_MISTAKE, Code.MISSPELT_LABEL)


@dataclass(frozen=True, slots=True)
class Issue:
    students: int
    drawn: int  # how many of them were given new data
    copied: list[str]  # from the library
    edited: list[str]  # exercises whose sheets now follow an edited spec
    leavers: list[str]
    doubts: dict[str, list[str]]  # by exercise: what lint holds against a spec that is new


def issue_set(
    course: Course,
    problem_set: ProblemSet,
    workers: Workers,
    redraw: Collection[Student] = (),
    replaced: Collection[str] = (),
) -> Issue:
    """Write every handout. Data are drawn only where there are none, or where asked."""
    students = list(course.roster)
    with problem_set.locked():
        refuse_lost_zeros(course, problem_set)
        copied = copy_library_exercises(problem_set)
        issued = _next_issue(problem_set, replaced)
        problem_set.adjustments.check_columns(issued.points)
        issued.check_edits(students)
        edited = [name for name, exercise in issued.exercises.items() if exercise.edited]
        new = {
            name: exercise.prepared
            for name, exercise in issued.exercises.items()
            if exercise.edited or exercise.record != read_exercise_record(problem_set, name)
        }
        drawn = _hand_out(issued, course.seed, students, workers, redraw)
    doubts = {name: found for name, prepared in new.items() if (found := _doubts(prepared))}
    gone = leavers(course, problem_set)
    return Issue(len(students), drawn, list(map(str, copied)), edited, gone, doubts)


def refresh_handouts(course: Course, problem_set: ProblemSet, workers: Workers) -> list[Student]:
    """Bring in errata and new dates for those who have a sheet, and say who they are."""
    issued = open_issued(course, problem_set)
    students = [student for student in course.roster if is_issued(problem_set, student)]
    _hand_out(issued, course.seed, students, workers)
    return students


def _hand_out(
    issued: IssuedSet,
    seed: str,
    students: Sequence[Student],
    workers: Workers,
    redraw: Collection[Student] = (),
) -> int:
    """Write these students' handouts, and count those for whom anything was drawn."""
    exercises = {name: exercise.reissued() for name, exercise in issued.exercises.items()}
    for name, exercise in exercises.items():
        write_exercise_record(issued.problem_set, name, exercise.record)
    again = frozenset(student.key for student in redraw)
    issuer = _Issuer(IssuedSet(issued.problem_set, exercises), seed, again)
    return sum(workers.map(issuer.hand_out, students))


def _doubts(prepared: Prepared) -> list[str]:
    """Faults that no redraw avoids. They stop nothing, since lint can be wrong about prose."""
    original = library_names().get(prepared.exercise.name)
    if original and read_text(original) == prepared.exercise.source:
        return []
    from grader.exercise.lint.checks import lint_exercise

    try:
        findings = lint_exercise(prepared, _LINT_VARIANTS, thorough=False).findings
    except GraderError:
        # That came up in variants which nobody was given.
        return []
    return [str(found.error) for found in findings if found.fault and found.code in _UNFAIR]


def _next_issue(problem_set: ProblemSet, replaced: Collection[str]) -> IssuedSet:
    paths = own_paths(problem_set)
    for name in replaced:
        if name not in paths:
            fix = did_you_mean(name, paths, f"Its exercises are: {', '.join(paths)}.")
            raise GraderError(f"{problem_set.name} has no exercise '{name}'.", fix)
    if replaced and not all(version.rehearsal for version in all_received(problem_set)):
        cause = "Answers to the sheets have come in, so an exercise cannot be replaced."
        fix = (
            f"Set a copy under a new name. If they were only trials, delete {problem_set.received}."
        )
        raise GraderError(cause, fix)
    exercises = {}
    for name, path in paths.items():
        record = read_exercise_record(problem_set, name)
        prepared = prepare_current(path, record)
        if not prepared.exercise.parts:
            raise GraderError("This exercise asks nothing.", "Add 'parts'.", Place(str(path)))
        if record is None or name in replaced or not _held(problem_set, name, record):
            generation = record.generation + 1 if record else 1
            record = ExerciseRecord((edition_of(prepared),), generation)
        exercises[name] = IssuedExercise(prepared, record)
    return IssuedSet(problem_set, exercises)


def _held(problem_set: ProblemSet, name: str, record: ExerciseRecord) -> bool:
    """Whether anyone has this exercise; an issue may have failed at the first draw."""
    students = map(Student, issued_keys(problem_set))
    records = filter(None, (read_student_record(problem_set, student) for student in students))
    return any(name in r.draws and r.draws[name].generation == record.generation for r in records)


@dataclass(frozen=True, slots=True)
class _Issuer:
    issued: IssuedSet
    seed: str
    redraw: frozenset[str]

    def hand_out(self, student: Student) -> bool:
        """Write one student's handout, and say whether anything was drawn for it."""
        problem_set = self.issued.problem_set
        before = read_student_record(problem_set, student)
        record = before or StudentRecord()
        if student.key in self.redraw:
            record = record.redrawn(now())
        draws, sheets = dict(record.draws), []
        for name, exercise in self.issued.exercises.items():
            stored = self.issued.stored_variant(record, name)
            key, unmarked = None, self.issued.unmarked[name]
            if stored is None:
                stream = self._stream(student, name, len(record.earlier))
                key = draw_key(exercise.prepared, stream, without=unmarked)
                stored = variant_to_json(key.variant)
                edition = len(exercise.record.editions) - 1
                draws[name] = Draw(exercise.record.generation, edition, stored)
            # A fresh draw comes with its key, which need not be worked out again for the sheet.
            if key and not unmarked:
                sheets.append(sheet_of(key))
            else:
                sheets.append(self.issued.own_exercise(name, stored).sheet())
        record = replace(record, draws=draws)
        paper = Paper(self.issued.cover(student), tuple(sheets))
        page = sheet_page(paper)
        handout = make_handout(paper)
        described, blank = handout_json(handout), answers_text(handout)
        # The record goes first, so that no sheet ever exists whose data are not stored.
        if record != before:
            write_student_record(problem_set, student, record)
        folder = problem_set.handout(student)
        write_file(folder / SHEET_FILE, page)
        write_file(folder / HANDOUT_FILE, described)
        if not _typed_in(folder / ANSWERS_FILE):
            write_file(folder / ANSWERS_FILE, blank)
        return record != before

    def _stream(self, student: Student, exercise: str, redraws: int) -> tuple[str, ...]:
        again = (f"redraw {redraws}",) if redraws else ()
        return (self.seed, self.issued.problem_set.name, student.key, exercise, *again)


def _typed_in(answers: Path) -> bool:
    return answers.exists() and not is_blank(read_text(answers))


def write_keys(course: Course, problem_set: ProblemSet, out: Path, workers: Workers) -> list[str]:
    """Write each student's answer file, filled in. Returns the ids of those who have no sheet."""
    if out.resolve().is_relative_to(problem_set.handouts.parent.resolve()):
        cause = "Whatever is under handouts/ goes to the students."
        raise GraderError(cause, "Write the keys to another folder.", Place(str(out)))
    students = list(course.roster)
    for path in (out / student.id / ANSWERS_FILE for student in students):
        if _typed_in(path) and not began_as_key(read_text(path)):
            cause = "This file is not a key, and may hold a student's answers."
            raise GraderError(cause, "Write the keys to another folder.", Place(str(path)))
    written = workers.map(_KeyWriter(open_issued(course, problem_set), out).write, students)
    return [student.id for done, student in zip(written, students, strict=True) if not done]


@dataclass(frozen=True, slots=True)
class _KeyWriter:
    issued: IssuedSet
    out: Path

    def write(self, student: Student) -> bool:
        own = self.issued.own_exercises(student)
        if own is None:
            return False
        answers = {}
        for exercise in own:
            answers[exercise.name] = exercise.key.answers()
        handout = make_handout(self.issued.paper(student, own))
        write_file(
            self.out / student.id / ANSWERS_FILE, stamped_key(answers_text(handout, answers))
        )
        return True
