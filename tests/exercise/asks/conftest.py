from pathlib import Path

import pytest

from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.render.text import plain_text


@pytest.fixture(scope="session")
def keys_of():
    def numbers(spec):
        """Each part's numbers, once its solution has been written."""
        prepared = prepare(parse_exercise(spec, Path("spec.yaml")))
        key = make_key(prepared, draw_variant(prepared, ("seed",)))
        for part in worked_solution(key).parts:
            assert part.working is None or plain_text(part.working)
        return {part.id: part.numbers for part in key.parts}

    return numbers
