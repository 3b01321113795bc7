from textwrap import dedent, indent

import pytest

from grader.exercise.data.block import draw_data, read_data
from grader.yamlfile import parse_yaml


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
