"""Turn each part into what a platform can mark, and name whatever that changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from flint import fmpq

from grader.course.config.adjustments import column
from grader.course.config.times import show_time
from grader.course.issue.issued import OwnExercise
from grader.errors import GraderError
from grader.exercise.compile.guides import precision_guide
from grader.exercise.parts.base import PartKey
from grader.exercise.solution.worked import worked_solution
from grader.handout.record import part_letter
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real
from grader.notation.evaluate.exact import evaluate
from grader.notation.values import Value
from grader.platforms.banks.bank import Bank, BankBox, BankExercise, BankPart, BankVariant, Platform
from grader.platforms.banks.number_boxes import Target, fits, fitting_powers, target_for
from grader.platforms.exported import Note
from grader.platforms.numbered import NumberedSet
from grader.render.documents import solutions_by_part


class _Unmarkable(Exception):
    """Why a part cannot be marked on the platform."""


def make_bank(numbered: NumberedSet, platform: Platform, count: int) -> Bank:
    problem_set = numbered.problem_set
    builder = _BankBuilder(numbered, platform)
    built = [builder.exercise(name, count) for name in numbered.exercises]
    exercises = tuple(exercise for exercise in built if exercise.points)
    notes = [Note(", ".join(subjects), text) for text, subjects in builder.differences.items()]
    notes += [
        Note(e.name, "Left out: none of its parts can be marked.") for e in built if not e.points
    ]
    if not exercises:
        listed = "".join(f"\n- {note.subject}: {note.text}" for note in notes)
        cause = f"{platform.name} can mark nothing in {problem_set.name}:{listed}\n"
        raise GraderError(cause, "Add a part that asks for a number, or use `grader grade`.")
    bank = Bank(problem_set.course_title, problem_set.name, exercises, ())
    return replace(bank, notes=(*notes, *_set_notes(numbered, platform, bank.points)))


def _set_notes(numbered: NumberedSet, platform: Platform, points: float) -> Iterator[Note]:
    problem_set = numbered.problem_set
    adjustments = problem_set.adjustments
    for name in adjustments.dropped:
        yield Note(name, "Dropped in course.yaml, so left out.")
    for name in adjustments.full_marks:
        yield Note(name, "Left out, since course.yaml gives everyone full marks.")
    on_sheet = sum(
        share for name, share in numbered.points.items() if name not in adjustments.dropped
    )
    if abs(points - on_sheet) > 1e-9:
        text = f"It is out of {points:g} on {platform.name}, and out of {on_sheet:g} on the sheet."
        yield Note(problem_set.name, text)
    text = (
        f"{platform.name} reads no fractions, percentages or arithmetic, and allows nothing for "
        "rounding along the way. Each question says so."
    )
    yield Note(problem_set.name, text)
    for pool in problem_set.pools:
        text = f"A pool: the bank has them all, so keep {pool.pick} for each student in the quiz."
        yield Note(", ".join(pool.members), text)
    if problem_set.attempts:
        yield Note(problem_set.name, "Attempts and their penalty are not exported.")
    if due := problem_set.deadlines.due:
        text = f"Set the due date ({show_time(due)}), late penalties and extensions in the quiz."
        yield Note(problem_set.name, text)
    if adjustments.excused or adjustments.overrides:
        yield Note(problem_set.name, "Excuses and overrides in course.yaml are not exported.")


class _BankBuilder:
    def __init__(self, numbered: NumberedSet, platform: Platform) -> None:
        self.differences: dict[str, list[str]] = {}  # the parts that each is true of
        self._numbered = numbered
        self._platform = platform
        self._adjustments = numbered.problem_set.adjustments

    def exercise(self, name: str, count: int) -> BankExercise:
        own = [self._numbered.variant(name, "bank", number) for number in range(1, count + 1)]
        variants = [self._unmarked_variant(number, each) for number, each in enumerate(own, 1)]
        by_part = [
            self._part_in_each(name, parts, own)
            for parts in zip(*(variant.parts for variant in variants), strict=True)
        ]
        finished = tuple(
            replace(variant, parts=tuple(parts[index] for parts in by_part))
            for index, variant in enumerate(variants)
        )
        return BankExercise(name, own[0].prepared.exercise.title, finished)

    def _unmarked_variant(self, number: int, own: OwnExercise) -> BankVariant:
        sheet, solution = own.sheet(), worked_solution(own.key)
        solved, errata = solutions_by_part(solution), self._adjustments.errata
        parts = tuple(
            BankPart(
                part_letter(index),
                part,
                solved[part.id],
                errata.get(column(own.name, part.id), ""),
            )
            for index, part in enumerate(sheet.parts)
            if part.id not in own.unmarked
        )
        return BankVariant(number, sheet.text, parts, solution.sections)

    def _part_in_each(
        self, exercise: str, parts: Sequence[BankPart], own: Sequence[OwnExercise]
    ) -> Sequence[BankPart]:
        """One part in every variant, marked in all of them or in none."""
        part_id = parts[0].sheet.id
        name = column(exercise, part_id)
        keys = [each.key.part(part_id) for each in own]
        try:
            marked = self._marked(parts, keys)
        except _Unmarkable as reason:
            self._differs(name, f"Shown, but NOT MARKED: {reason}.")
            return parts
        for text in self._changes(keys, marked):
            self._differs(name, text)
        return marked

    def _differs(self, name: str, text: str) -> None:
        self.differences.setdefault(text, []).append(name)

    def _marked(self, parts: Sequence[BankPart], keys: Sequence[PartKey]) -> list[BankPart]:
        kind = keys[0].kind
        if not (kind.is_numeric or kind.has_options or kind.needs_person):
            raise _Unmarkable(f"{self._platform.name} cannot mark {kind.noun}")
        if not keys[0].points:
            raise _Unmarkable("it is worth no marks")
        if kind.needs_person:
            return [replace(part, is_essay=True) for part in parts]
        if kind.has_options:
            return [_choice(part, key) for part, key in zip(parts, keys, strict=True)]
        boxes = [_boxes(key) for key in keys]
        right = [[target for box in variant for target in box.targets] for variant in boxes]
        powers = fitting_powers(right, self._platform.limits)
        if powers is None:
            raise _Unmarkable(f"it needs more digits than {self._platform.name} keeps")
        return [self._scaled(*each) for each in zip(parts, keys, boxes, powers, strict=True)]

    def _scaled(
        self, part: BankPart, key: PartKey, boxes: Sequence[BankBox], power: int
    ) -> BankPart:
        mistakes = _mistakes(key) if self._platform.part_marks else ()
        known = [wrong for wrong in mistakes if fits(wrong.scaled(power), self._platform.limits)]
        scaled = tuple(
            BankBox(box.label, tuple(target.scaled(power) for target in (*box.targets, *known)))
            for box in boxes
        )
        return replace(part, boxes=scaled, power=power, guide=_number_guide(key, power))

    def _changes(self, keys: Sequence[PartKey], parts: Sequence[BankPart]) -> Iterator[str]:
        """How the marks of a part that is marked can differ from the sheet's."""
        platform, shape = self._platform, keys[0].shape
        as_on_sheet = platform.marks_entries and keys[0].is_by_entry
        if any(len(part.boxes) > 1 for part in parts) and not as_on_sheet:
            yield platform.entries_note
        if keys[0].kind.boxes_note:
            yield keys[0].kind.boxes_note
        if keys[0].kind.needs_person:
            yield f"An essay question, which a person marks on {platform.name}."
        if shape.several:
            yield f"On {platform.name} a partly right choice earns marks; on the sheet it does not."
        if powers := sorted({part.power for part in parts} - {0}):
            factors = f"10^{powers[0]}" + (f" to 10^{powers[-1]}" if powers[1:] else "")
            yield f"Asked for times {factors}, to fit the digits that {platform.name} keeps."
        if any(key.compiled.sources for key in keys):
            yield (
                f"{platform.name} marks this against the key alone: work that follows from a wrong "
                "or rounded earlier answer earns nothing."
            )
        if not keys[0].kind.is_scalar and any(key.alternatives for key in keys):
            yield "Only the key is right; the answers under 'accept' earn nothing."
        if any(map(_loses_credit, keys, parts)):
            yield f"Named mistakes do not earn the sheet's part marks on {platform.name}."


def _choice(part: BankPart, key: PartKey) -> BankPart:
    right = tuple(map(str, key.value)) if isinstance(key.value, tuple) else ()
    guide = "Choose every option that is right." if key.shape.several else ""
    return replace(part, right=right, guide=guide)


def _boxes(key: PartKey) -> list[BankBox]:
    accepted = map(evaluate, key.alternatives) if key.kind.is_scalar else ()
    tabled = [[entry for _, entry in key.kind.boxes(value)] for value in key.tabled]
    boxes = []
    entries = key.kind.boxes(() if key.value is None else key.value)
    # An entry that is 0 in every variant earns nothing on the sheet, so it gets no box.
    counted = [x for n, x in enumerate(entries) if not (key.is_by_entry and n in key.zeros)]
    for label, entry in counted or entries:
        own = (row[entries.index((label, entry))] for row in tabled)
        # A table's 1.96 needs a target of its own only where the tolerance is very tight.
        missed = [
            x for x in own if is_real(x) and is_real(entry) and not key.tolerance.admits(x, entry)
        ]
        targets = [_target(value, key) for value in (entry, *accepted, *missed)]
        if is_real(entry) and key.tolerance.is_whole:
            targets += [target_for(x, Tolerance(fmpq(0))) for x in key.tolerance.roundings(entry)]
        if not all(targets):
            raise _Unmarkable("its answer can be infinite, or is wanted exactly and is no decimal")
        boxes.append(BankBox(label, tuple(filter(None, targets))))
    return boxes


def _mistakes(key: PartKey) -> Iterator[Target]:
    """The named mistakes that are single numbers, with their credit in whole percent."""
    for mistake in key.mistakes:
        if target := _target(mistake.value, key):
            yield replace(target, credit=round(mistake.credit, 2), message=mistake.message)


def _loses_credit(key: PartKey, part: BankPart) -> bool:
    targets = (target for box in part.boxes for target in box.targets)
    kept = [target.credit for target in targets if target.credit and target.message]
    return kept != [mistake.credit for mistake in key.mistakes if mistake.credit]


def _target(value: Value | None, key: PartKey) -> Target | None:
    if value is None or isinstance(value, str | tuple | dict):
        return None
    return target_for(value, key.tolerance)


def _number_guide(key: PartKey, power: int) -> str:
    unit = key.compiled.spec.unit
    sentences = [f"The unit is {unit}; do not type it."] * bool(unit) + [
        precision_guide(key.tolerance)
    ]
    sentences += [f"Then multiply by 10^{power}, and type the result."] if power else []
    return " ".join([*sentences, "Type a plain decimal: no fraction, % sign or arithmetic."])
