"""The public Python API: load an exercise, draw a variant, and mark one part of it.

Every object here may be shared between threads. See docs/api.md.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.document.results import Outcome, PartResult
from grader.errors import ExerciseError, GraderError, did_you_mean
from grader.exercise import loading
from grader.exercise.prepared import Prepared, prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.sheets import sheet_of
from grader.exercise.variant.variant import variant_from_json, variant_to_json
from grader.handout.record import HandoutExercise
from grader.notation.precision import precision, thread_safe
from grader.render.handouts import handout_exercise

__all__ = [
    "DrawnVariant",
    "ExerciseError",
    "GraderError",
    "LoadedExercise",
    "Outcome",
    "PartResult",
    "load_exercise",
    "precision",
]


class DrawnVariant:
    """One student's data for an exercise, with its key."""

    def __init__(self, key: Key) -> None:
        self._key = key

    @thread_safe
    def sheet(self) -> HandoutExercise:
        """What the student is shown, as plain text. It holds no key."""
        return handout_exercise(sheet_of(self._key))

    @thread_safe
    def files(self) -> dict[str, bytes]:
        """The student's data files, by name."""
        return sheet_of(self._key).files

    @thread_safe
    def answers(self) -> dict[str, str]:
        """What to type for full marks, by part."""
        return self._key.answers()

    @thread_safe
    def mark(self, part: str, typed: str, earlier: Mapping[str, str] | None = None) -> PartResult:
        """Mark one part as `grader grade` does. `earlier` is what was typed for other parts."""
        answers = {**(earlier or {}), part: typed}
        for name, answer in answers.items():
            if name not in (ids := self._key.ids):
                fix = did_you_mean(str(name), ids, f"The parts are: {', '.join(ids)}.")
                raise GraderError(f"There is no part '{name}'.", fix)
            if not isinstance(answer, str):
                raise GraderError(f"The answer to '{name}' is not text.", "Pass it as typed.")
        stripped = {name: answer.strip() for name, answer in answers.items()}
        return mark_answers(self._key, stripped, last=part)[-1]

    @thread_safe
    def to_json(self) -> dict[str, Any]:
        """The data, for `LoadedExercise.restore`. They include values that the sheet hides."""
        return variant_to_json(self._key.variant)


class LoadedExercise:
    """An exercise with its formulas derived. Keep one for all its students."""

    def __init__(self, prepared: Prepared) -> None:
        self._prepared = prepared
        self.name: str = prepared.exercise.name
        self.title: str = prepared.exercise.title
        self.parts: tuple[str, ...] = tuple(prepared.parts)

    @thread_safe
    def draw(self, seed: str, *names: str) -> DrawnVariant:
        """The variant for a secret seed and any names, such as those of a set and a student."""
        return DrawnVariant(draw_key(self._prepared, (*map(str, (seed, *names)), self.name)))

    @thread_safe
    def restore(self, stored: Mapping[str, Any]) -> DrawnVariant:
        """The variant that `DrawnVariant.to_json` stored."""
        try:
            return DrawnVariant(make_key(self._prepared, variant_from_json(self._prepared, stored)))
        except (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError):
            cause = f"This is not a stored variant of '{self.name}'."
            raise GraderError(cause, "Pass what `to_json` returned.") from None


@thread_safe
def load_exercise(name_or_path: str | Path) -> LoadedExercise:
    """The exercise in this file, or else the library's exercise of this name."""
    return LoadedExercise(prepare(loading.load_exercise(name_or_path)))
