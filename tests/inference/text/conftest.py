import pytest

from grader.errors import Place
from grader.exercise.data.formulas import evaluate_formula, read_spec_formula
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key

PLACE = Place("spec.yaml", 1)


@pytest.fixture(scope="session")
def value():
    def of(formula, **values):
        return evaluate_formula(read_spec_formula(formula, values, PLACE), values, PLACE)

    return of


@pytest.fixture
def key_of(tmp_path):
    def make(spec):
        prepared = prepare(parse_exercise(spec, tmp_path / "spec.yaml"))
        return make_key(prepared, draw_variant(prepared, ("seed",)))

    return make
