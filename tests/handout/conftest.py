import pytest

from grader.files import write_file
from grader.handout.answers import answers_text
from grader.handout.record import Handout, HandoutExercise, HandoutPart, handout_json
from grader.marking.shape import Shape
from grader.marking.symbols import read_symbols


@pytest.fixture
def handout(tmp_path):
    """A folder with three blank parts: formula, mle and side."""
    symbols = read_symbols(
        {"N": {"min": 1, "max": 50, "integer": True}, "D": {"min": 0, "max": "N", "integer": True}}
    )
    parts = (
        HandoutPart("formula", "Find θ.", "Use D and N.", 1, Shape("expression", symbols)),
        HandoutPart("mle", "Put the numbers in.", "A number.", 2, Shape("number")),
        HandoutPart(
            "side", "Which?", "A letter.", 1, Shape("choice", labels=("a", "b")), ("H", "T")
        ),
    )
    exercise = HandoutExercise("coin", "A coin", "Tosses: H, H, T.", parts)
    record = Handout("Sample course", "week1", "007", "Sample Student", (exercise,))
    write_file(tmp_path / "week1" / "handout.json", handout_json(record))
    write_file(tmp_path / "week1" / "answers.txt", answers_text(record))
    return tmp_path / "week1"
