"""An issued exercise: its spec as it now stands, and as it stood whenever sheets were made."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course.config.specs import with_points
from grader.course.issue.stored import Edition, ExerciseRecord
from grader.errors import ExerciseError, GraderError, Place
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import Prepared, prepare
from grader.exercise.spec.exercise import Exercise
from grader.exercise.spec.pictures import read_picture
from grader.files import read_bytes


class ReplacedExerciseError(ExerciseError):
    """An exercise that has been replaced cannot be marked, and no edit can mend it."""


def edition_of(prepared: Prepared) -> Edition:
    exercise = prepared.exercise
    files = {name: _digest(exercise.path.parent / name) for name in exercise.data.files}
    pictures = {name: b64encode(data).decode() for name, data in exercise.pictures.items()}
    parts = [part.id for part in exercise.parts]
    return Edition(exercise.source, prepared.stored(), parts, files, pictures)


def _digest(path: Path) -> str:
    # git may change the ends of lines between one machine and the next.
    return hashlib.sha256(read_bytes(path).replace(b"\r\n", b"\n")).hexdigest()[:16]


def _check_files(edition: Edition, spec: Path) -> None:
    for name, digest in edition.files.items():
        if _digest(spec.parent / name) != digest:
            cause = "This data file has changed since the sheets were made from it."
            fix = "Restore it, and keep the new data in a file of another name."
            raise ExerciseError(cause, fix, Place(str(spec.parent / name)))


def _prepare_edition(
    edition: Edition, path: Path, points: Mapping[str, float] | None = None
) -> Prepared:
    pictures = {name: b64decode(text) for name, text in edition.pictures.items()}
    exercise = parse_exercise(edition.source, path, pictures)
    return prepare(with_points(exercise, points or {}), edition.derived)


def prepare_current(exercise: Exercise, record: ExerciseRecord | None) -> Prepared:
    """The spec as it stands, with the formulas derived at issue if its model is still the same."""
    return prepare(exercise, record.editions[-1].derived if record else None)


@dataclass(frozen=True)
class IssuedExercise:
    prepared: Prepared
    record: ExerciseRecord

    @cached_property
    def editions(self) -> list[Prepared]:
        path = self.prepared.exercise.path
        return [_prepare_edition(edition, path) for edition in self.record.editions]

    def as_replaced(self, generation: int) -> Prepared:
        """The exercise as it stood until `issue --replace` ended that generation."""
        if generation not in self._replaced:
            edition, path = self.record.replaced[generation], self.prepared.exercise.path
            try:
                _check_files(edition, path)
                points = {part.id: part.points for part in self.prepared.exercise.parts}
                same = points if points.keys() == set(edition.parts) else None
                self._replaced[generation] = _prepare_edition(edition, path, same)
            except GraderError as error:
                raise ReplacedExerciseError(str(error)) from None
        return self._replaced[generation]

    @cached_property
    def _replaced(self) -> dict[int, Prepared]:
        return {}

    @property
    def edited(self) -> bool:
        return self.prepared.exercise.source != self.record.editions[-1].source

    def reissued(self) -> "IssuedExercise":
        """The exercise once sheets have been made from its spec as it now stands."""
        added = (edition_of(self.prepared),) if self.edited else ()
        return replace(self, record=replace(self.record, editions=(*self.record.editions, *added)))

    def other_editions(self) -> Iterator[tuple[int, Prepared]]:
        """Those that differ from the spec as it now stands, each with its place among them all."""
        for number, edition in enumerate(self.record.editions):
            if edition.source != self.prepared.exercise.source:
                yield number, self.editions[number]

    def check_files(self) -> None:
        """Keys are worked out afresh from the data files, so these must be the ones issued."""
        for edition in self.record.editions:
            _check_files(edition, self.prepared.exercise.path)

    def changed_pictures(self) -> list[str]:
        """Those whose files are no longer what the sheets show."""
        exercise = self.prepared.exercise

        def is_same(name: str) -> bool:
            try:
                return read_picture(exercise.path.parent, name).data == exercise.pictures[name]
            except GraderError:
                return False

        return [name for name in exercise.pictures if not is_same(name)]

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process is sent the text and the formulas, and so derives nothing itself.
        exercise = self.prepared.exercise
        points = {part.id: part.points for part in exercise.parts}
        return _rebuilt, (edition_of(self.prepared), exercise.path, points, self.record)


def _rebuilt(
    current: Edition, path: Path, points: Mapping[str, float], record: ExerciseRecord
) -> IssuedExercise:
    return IssuedExercise(_prepare_edition(current, path, points), record)
