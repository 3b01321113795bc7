from pathlib import Path

import pytest

from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.loading import parse_exercise
from grader.inference.estimation import derivation
from grader.marking.values import reals
from grader.notation.figures import to_float
from grader.render.text import plain_text


@pytest.fixture
def keys_of(monkeypatch, tmp_path):
    """Each ask's numbers. Closed forms, mistakes and follow-through would take most of the time."""
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr(derivation, "candidates", lambda *_: ((), "None was sought."))

    def numbers(spec):
        exercise = parse_exercise(spec, Path("spec.yaml"))
        estimates, found = Estimates(exercise), {}
        dataset = Dataset(estimates, exercise.samples[0])
        for part in exercise.parts:
            ask = part.task.ask.completed(exercise.model)
            value = Quantity(ask.key(estimates), part.place, estimates)(dataset)
            found[part.id] = tuple(map(to_float, reals(value)))
            assert (working := ask.working(dataset)) is None or plain_text(working)
        return found

    return numbers
