"""Drawing each student's data once, and writing handouts and keys from what was drawn."""

import hmac
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.config.pools import not_picked
from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.specs import copy_library_exercises, load_set, own_paths
from grader.course.config.times import now
from grader.course.issue.continuity import (
    leavers,
    refuse_renamed_exercise,
    refuse_renamed_set,
    refuse_renamed_students,
)
from grader.course.issue.editions import IssuedExercise, edition_of, prepare_current
from grader.course.issue.fitness import refuse_unfit, unfair_findings
from grader.course.issue.issued import IssuedSet, open_issued
from grader.course.issue.stored import (
    ExerciseRecord,
    IssuedDraw,
    IssuedSheet,
    StudentRecord,
    is_issued,
    issued_keys,
    read_exercise_record,
    read_student_record,
    write_exercise_record,
    write_student_record,
)
from grader.course.submissions.entries import Content
from grader.course.submissions.record import open_record
from grader.course.submissions.rehearsal import is_key, stamped_key
from grader.course.workers import Workers
from grader.errors import GraderError, Place, command, did_you_mean
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.keys import Key
from grader.exercise.variant.sheets import sheet_of
from grader.exercise.variant.variant import variant_to_json
from grader.files import json_text, read_bytes, read_text, write_file
from grader.handout.answers import ANSWERS_FILE, answers_text
from grader.handout.identity import SheetId
from grader.handout.record import HANDOUT_FILE, SHEET_FILE, handout_json
from grader.render.documents import Paper
from grader.render.handouts import make_handout
from grader.render.pages import sheet_page


@dataclass(frozen=True, slots=True)
class Issue:
    students: int
    drawn: int  # how many of them were given new data
    copied: list[str]  # from the library
    edited: list[str]  # exercises whose sheets now follow an edited spec
    leavers: list[str]
    doubts: dict[str, list[str]]  # by exercise: what lint holds against it
    kept_pictures: dict[str, list[str]]  # by exercise: those whose files are no longer as issued
    typed_in: list[str]  # students whose answers.txt under handouts/ is not blank


def issue_set(
    course: Course,
    problem_set: ProblemSet,
    workers: Workers,
    redraw: Collection[Student] = (),
    replaced: Collection[str] = (),
    new: bool = False,
) -> Issue:
    """Write every handout. Data are drawn only where there are none, or where asked.

    `new` is the instructor's word that a set or students who look renamed are not.
    """
    students = list(course.roster)
    with problem_set.locked():
        if not new:
            refuse_renamed_set(course, problem_set)
            refuse_renamed_students(course, problem_set, issuing=True)
            refuse_renamed_exercise(course, problem_set)
        copied = copy_library_exercises(problem_set)
        if replaced and open_record(course, problem_set).has_work:
            cause = "Answers to the sheets have come in, so an exercise cannot be replaced."
            withdraw = command("withdraw", problem_set.name, "--all")
            fix = f"Issue a renamed copy with --new. If they were only trials, run {withdraw}."
            raise GraderError(cause, fix)
        issued = _next_issue(problem_set, replaced)
        _refuse_repicking(course, issued)
        problem_set.adjustments.check_columns(issued.points)
        issued.check_edits(students)
        edited = [name for name, exercise in issued.exercises.items() if exercise.edited]
        written = _hand_out(issued, course.seed, students, workers, redraw)
    doubts = {
        name: found
        for name, prepared in issued.prepared.items()
        if (found := [str(each.error) for each in unfair_findings(problem_set, prepared)])
    }
    return Issue(
        students=len(students),
        drawn=sum(each.drawn for each in written),
        copied=list(map(str, copied)),
        edited=edited,
        leavers=leavers(course, problem_set),
        doubts=doubts,
        kept_pictures={
            name: kept for name, x in issued.exercises.items() if (kept := x.changed_pictures())
        },
        typed_in=[each.student.id for each in written if each.typed_in],
    )


def sheets_to_send(
    course: Course, problem_set: ProblemSet, workers: Workers
) -> dict[Student, Sequence[str]]:
    """Write the handouts afresh, if they are fit to go out. Gives each one's id and exercises."""
    issued = open_issued(course, problem_set)
    refuse_unfit(problem_set, issued.prepared)
    students = [student for student in course.roster if is_issued(problem_set, student)]
    return {each.student: each.sheet for each in _hand_out(issued, course.seed, students, workers)}


@dataclass(frozen=True, slots=True)
class _Written:
    student: Student
    sheet: Sequence[str]
    drawn: bool
    typed_in: bool


def _hand_out(
    issued: IssuedSet,
    seed: str,
    students: Sequence[Student],
    workers: Workers,
    redraw: Collection[Student] = (),
) -> list[_Written]:
    problem_set = issued.problem_set
    exercises = {name: exercise.reissued() for name, exercise in issued.exercises.items()}
    for name, exercise in exercises.items():
        write_exercise_record(problem_set, name, exercise.record)
    issuer = _Issuer(
        issued=IssuedSet(problem_set, exercises),
        seed=seed,
        redraw=frozenset(student.key for student in redraw),
        joining=any(is_issued(problem_set, student) for student in students)
        or problem_set.returned.exists(),
    )
    return list(workers.map_batches(issuer.hand_out, students))


def _next_issue(problem_set: ProblemSet, replaced: Collection[str]) -> IssuedSet:
    paths = own_paths(problem_set)
    for name in replaced:
        if name not in paths:
            fix = did_you_mean(name, paths, f"Its exercises are: {', '.join(paths)}.")
            raise GraderError(f"{problem_set.name} has no exercise '{name}'.", fix)
    exercises = {}
    for name, exercise in load_set(problem_set, afresh=replaced).items():
        record = read_exercise_record(problem_set, name)
        prepared = prepare_current(exercise, record)
        if not prepared.exercise.parts:
            raise GraderError(
                "This exercise asks nothing.", "Add 'parts'.", Place(str(paths[name]))
            )
        if record is None:
            record = ExerciseRecord((edition_of(prepared),))
        elif name in replaced or not (
            edition_of(prepared).is_like(record.editions[-1]) or _held(problem_set, name, record)
        ):
            record = record.replaced_by(edition_of(prepared))
        exercises[name] = IssuedExercise(prepared, record)
    return IssuedSet(problem_set, exercises)


def _refuse_repicking(course: Course, issued: IssuedSet) -> None:
    """Once work is in, a student keeps the exercises that they were given from a pool."""
    problem_set = issued.problem_set
    if not (problem_set.pools and open_record(course, problem_set).has_work):
        return
    for record in filter(None, (read_student_record(problem_set, s) for s in course.roster)):
        for pool in problem_set.pools:
            if len(record.latest.draws.keys() & pool.members) != pool.pick:
                cause = f"Answers have come in, and {record.student.id} would get other exercises."
                fix = "Undo the change to the pool. 'full_marks' cancels a faulty exercise's parts."
                raise GraderError(cause, fix, problem_set.place)


def _held(problem_set: ProblemSet, name: str, record: ExerciseRecord) -> bool:
    """Whether anyone has this exercise; an issue may have failed at the first draw."""
    students = map(Student, issued_keys(problem_set))
    records = filter(None, (read_student_record(problem_set, student) for student in students))
    draws = (draw for each in records for draw in each.every_draw(name))
    return any(draw.generation == record.generation for draw in draws)


@dataclass(frozen=True, slots=True)
class _Issuer:
    issued: IssuedSet
    seed: str
    redraw: frozenset[str]
    joining: bool  # whether a student with no sheet comes after the rest of the class

    def hand_out(self, students: Sequence[Student]) -> list[_Written]:
        before = [read_student_record(self.issued.problem_set, student) for student in students]
        drawn = list(map(self._draw, students, before))
        papers = [self._paper(record, keys) for record, keys in drawn]
        pages = list(map(sheet_page, papers))
        handouts = list(map(make_handout, papers))
        texts = [(handout_json(handout), answers_text(handout)) for handout in handouts]
        return list(map(self._write, before, (record for record, _ in drawn), pages, texts, papers))

    def _draw(
        self, student: Student, before: StudentRecord | None
    ) -> tuple[StudentRecord, dict[str, Key | None]]:
        """The record with all its data, and for each exercise the key if it was drawn just now."""
        problem_set = self.issued.problem_set
        record = self._renewed(replace(before, student=student)) if before else self._first(student)
        held = before.latest.draws if before else {}
        stream = f"{problem_set.stored_name}/{student.key}"
        spare = not_picked(problem_set.pools, self.seed, stream, held)
        draws = {name: draw for name, draw in record.latest.draws.items() if name not in spare}
        keys: dict[str, Key | None] = {}
        for name, exercise in self.issued.exercises.items():
            if name in spare:
                continue
            stored = self.issued.stored_variant(record, name)
            key, unmarked = None, self.issued.unmarked[name]
            if stored is None:
                key = draw_key(exercise.prepared, self._stream(record, name), without=unmarked)
                stored = variant_to_json(key.variant)
                added = bool(held) and name not in held
                edition = len(exercise.record.editions) - 1
                draws[name] = IssuedDraw(exercise.record.generation, edition, stored, added)
            keys[name] = None if unmarked else key
        identity = record.latest.id or self._identity(record, draws)
        latest = replace(record.latest, draws=draws, id=identity)
        return replace(record, sheets=(*record.sheets[:-1], latest)), keys

    def _paper(self, record: StudentRecord, keys: Mapping[str, Key | None]) -> Paper:
        """A fresh draw comes with its key, which need not be calculated again for the sheet."""
        latest, own = record.latest, self.issued.own_exercise
        sheets = (
            sheet_of(key) if key else own(name, latest.draws[name].variant).sheet()
            for name, key in keys.items()
        )
        cover = replace(self.issued.cover(record.student, latest.id), inherits=latest.was_unnamed)
        return Paper(cover, tuple(sheets))

    def _write(
        self,
        before: StudentRecord | None,
        record: StudentRecord,
        page: str,
        texts: tuple[str, str],
        paper: Paper,
    ) -> _Written:
        problem_set, student, latest = self.issued.problem_set, record.student, record.latest
        described, blank = texts
        is_same_sheet = before is not None and len(before.sheets) == len(record.sheets)
        drawn = not (before and is_same_sheet and before.latest.draws == latest.draws)
        # The record goes first, so that no sheet ever exists whose data are not stored.
        if record != before:
            write_student_record(problem_set, record)
        folder = problem_set.handout(student)
        for name, data in paper.files.items():
            write_file(folder / name, data)
        write_file(folder / SHEET_FILE, page)
        write_file(folder / HANDOUT_FILE, described)
        if not (typed_in := holds_answers(folder / ANSWERS_FILE)):
            write_file(folder / ANSWERS_FILE, blank)
        return _Written(student, (latest.id, *self.issued.given(record)), drawn, typed_in)

    def _first(self, student: Student) -> StudentRecord:
        returned = self.issued.problem_set.returned.exists()
        joined = now() if self.joining else None
        return StudentRecord(student, joined=joined, joined_after_return=returned)

    def _renewed(self, record: StudentRecord) -> StudentRecord:
        """The record with a new sheet begun, if any of the student's data are to change."""
        latest, redrawn = record.latest, record.student.key in self.redraw
        exercises = self.issued.exercises.keys() & latest.draws
        outdated = {name for name in exercises if self.issued.stored_variant(record, name) is None}
        if not (redrawn or outdated):
            return record
        kept = {} if redrawn else {n: d for n, d in latest.draws.items() if n not in outdated}
        ended = replace(latest, until=now(), redrawn=redrawn)
        return replace(record, sheets=(*record.sheets[:-1], ended, IssuedSheet(kept)))

    def _stream(self, record: StudentRecord, exercise: str) -> tuple[str, ...]:
        redraws = sum(sheet.redrawn for sheet in record.sheets)
        again = (f"redraw {redraws}",) if redraws else ()
        set_name = self.issued.problem_set.stored_name
        return (self.seed, set_name, record.student.key, exercise, *again)

    def _identity(self, record: StudentRecord, draws: Mapping[str, IssuedDraw]) -> str:
        """Signed with the seed, so that it tells nothing of the data that the sheet hides."""

        def signed(*facts: object) -> str:
            return hmac.new(self.seed.encode(), json_text(facts).encode(), "sha256").hexdigest()[:8]

        set_name, student = self.issued.problem_set.stored_name, record.student
        variants = [draws[name].variant for name in sorted(draws)]
        draw = signed(set_name, student.key, len(record.sheets), variants)
        return str(SheetId(signed("course"), set_name, student.first_id or student.id, draw))


def holds_answers(path: Path) -> bool:
    return path.exists() and not Content.decoded(read_bytes(path)).blank


def refuse_among_handouts(problem_set: ProblemSet, out: Path) -> None:
    if out.resolve().is_relative_to(problem_set.handouts.parent.resolve()):
        cause = "Whatever is under handouts/ goes to the students."
        raise GraderError(cause, "Name another folder.", Place(str(out)))


def write_keys(course: Course, problem_set: ProblemSet, out: Path, workers: Workers) -> list[str]:
    """Write each student's answer file, filled in. Returns the ids of those who have no sheet."""
    refuse_among_handouts(problem_set, out)
    students = list(course.roster)
    for path in (out / student.id / ANSWERS_FILE for student in students):
        if path.with_name(HANDOUT_FILE).exists():
            cause = "This folder holds a handout, so a key here could go to the student."
            raise GraderError(cause, "Write the keys to another folder.", Place(str(path.parent)))
        if holds_answers(path) and not is_key(read_text(path)):
            cause = "This file is not a key, and may hold a student's answers."
            raise GraderError(cause, "Write the keys to another folder.", Place(str(path)))
    written = workers.map(_KeyWriter(open_issued(course, problem_set), out).write, students)
    return [student.id for done, student in zip(written, students, strict=True) if not done]


@dataclass(frozen=True, slots=True)
class _KeyWriter:
    issued: IssuedSet
    out: Path

    def write(self, student: Student) -> bool:
        record = read_student_record(self.issued.problem_set, student)
        if record is None:
            return False
        own = self.issued.exercises_in(record, record.latest)
        answers = {exercise.name: exercise.key.answers() for exercise in own}
        handout = make_handout(self.issued.paper(student, own, record.latest.id))
        write_file(
            self.out / student.id / ANSWERS_FILE, stamped_key(answers_text(handout, answers))
        )
        return True
