from textwrap import dedent, indent

import pytest

from grader.errors import Place
from grader.exercise.compile.prepared import prepare
from grader.exercise.data.block import draw_data, read_data
from grader.exercise.data.formulas import read_spec_formula, work_out
from grader.exercise.spec.loading import parse_exercise
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.yamlfile import parse_yaml

PLACE = Place("spec.yaml", 1)


@pytest.fixture
def block(tmp_path):
    """Read the entries of a data block. The first of them is on line 2."""

    def read(entries):
        text = "data:\n" + indent(dedent(entries).strip("\n"), "  ")
        return read_data(parse_yaml(text, "spec.yaml"), tmp_path)

    return read


@pytest.fixture
def drawn(block):
    def draw(entries, student="s1", shown=()):
        return draw_data(block(entries), ("seed", student), shown)

    return draw


@pytest.fixture(scope="session")
def value():
    def of(formula, **values):
        return work_out(read_spec_formula(formula, values, PLACE), values, PLACE)

    return of


@pytest.fixture
def key_of(tmp_path):
    def make(spec):
        prepared = prepare(parse_exercise(spec, tmp_path / "spec.yaml"))
        return make_key(prepared, draw_variant(prepared, ("seed",)))

    return make
