"""What the report finds by setting marks beside data: harder variants, and copied numbers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from grader.course.analysis.copying import (
    NOT_GIVEN,
    ClassResponses,
    CopyMatch,
    Response,
    find_matches,
)
from grader.course.analysis.items import Feature, HarderVariants, harder_variants
from grader.course.analysis.rarity import Numbers
from grader.course.analysis.responses import key_numbers, make_response, variant_features
from grader.course.config.adjustments import column
from grader.course.issue.issued import IssuedSet, OwnExercise
from grader.course.marks import HANDED_IN, MarksFile, PartMark, StudentMarks
from grader.errors import ExerciseError
from grader.exercise.variant.drawing import draw_key


@dataclass(frozen=True, slots=True)
class Evidence:
    column: str
    typed: str
    own_key: str
    source_key: str
    source_typed: str


@dataclass(frozen=True, slots=True)
class Flag:
    student: str
    source: str  # whose data the numbers fit; they may know nothing of it
    exercises: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    chance: float
    expected: float


@dataclass(frozen=True, slots=True)
class Copying:
    flags: tuple[Flag, ...]
    compared: int  # students with wrong numbers that nothing explains
    coincidences: int  # of those, the ones with a match that chance could have made
    too_few_keys: tuple[str, ...]  # exercises in which a copy cannot be told from chance


class VariantAnalysis:
    def __init__(self, issued: IssuedSet, marks: MarksFile) -> None:
        self._issued = issued
        self._marks = marks
        self._students: list[str] = []
        self._responses: dict[str, list[Response]] = {name: [] for name in issued.exercises}
        self._features: dict[str, dict[str, list[Feature]]] = defaultdict(lambda: defaultdict(list))
        self._shares: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, exercises: Sequence[OwnExercise], marks: StudentMarks) -> None:
        """Take in a student. Even one who handed in nothing has data that could be copied from."""
        self._students.append(marks.student)
        for responses in self._responses.values():
            responses.append(NOT_GIVEN)
        for own in exercises:
            parts = [
                p for p in marks.parts if p.exercise == own.name and p.part not in own.unmarked
            ]
            self._responses[own.name][-1] = make_response(own.key, parts)
            counted = [x for x in parts if x.points and not own.key.part(x.part).kind.needs_person]
            if counted and marks.status in HANDED_IN:
                self._add_variant(own, counted)

    def _add_variant(self, own: OwnExercise, parts: Sequence[PartMark]) -> None:
        for feature, value in variant_features(own.variant.values).items():
            self._features[own.name][feature].append(value)
        shares = self._shares[own.name]
        shares[own.name].append(sum(p.score for p in parts) / sum(p.points for p in parts))
        for part in parts:
            shares[part.column].append(part.score / part.points)

    def harder(self) -> tuple[HarderVariants, ...]:
        return tuple(filter(None, map(self._harder_in, self._shares)))

    def _harder_in(self, name: str) -> HarderVariants | None:
        shares = {subject: np.array(marks) for subject, marks in self._shares[name].items()}
        size = len(shares[name])
        features = {f: values for f, values in self._features[name].items() if len(values) == size}
        return harder_variants(shares, features, len(self._shares))

    def copying(self) -> Copying:
        exercises = {
            name: ClassResponses(responses, partial(self._fresh_keys, name))
            for name, responses in self._responses.items()
        }
        matches = find_matches(exercises)
        flags = tuple(self._flag(match) for match in matches if match.flagged)
        rows = zip(*self._responses.values(), strict=True)
        compared = sum(any(response.unexplained for response in row) for row in rows)
        blind = tuple(name for name, each in exercises.items() if each.hides_copies())
        return Copying(flags, compared, len(matches) - len(flags), blind)

    def _fresh_keys(self, name: str, count: int) -> Sequence[Numbers]:
        prepared, unmarked = self._issued.exercises[name].prepared, self._issued.unmarked[name]
        streams = (("chance", name, str(number)) for number in range(count))
        try:
            return [key_numbers(draw_key(prepared, stream, unmarked)) for stream in streams]
        except ExerciseError:
            # An edit since issue may leave no variant fit to draw. The class's own keys then have
            # to do, and a smaller sample only raises the least chance that can be claimed.
            return []

    def _flag(self, match: CopyMatch) -> Flag:
        student, source = self._students[match.student], self._students[match.source]
        theirs = {part.column: part for part in self._marked_parts(source)}
        compared = {
            column(name, part)
            for name in match.exercises
            for part, _ in self._responses[name][match.student].unexplained
        }
        evidence = tuple(
            Evidence(own.column, own.typed, own.key, other.key, other.typed)
            for own in self._marked_parts(student)
            if own.column in compared and (other := theirs.get(own.column))
        )
        return Flag(student, source, match.exercises, evidence, match.chance, match.expected)

    def _marked_parts(self, student_id: str) -> Sequence[PartMark]:
        marks = self._marks.get(student_id)
        return marks.parts if marks else ()
