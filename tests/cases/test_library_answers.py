"""Answers to the library in three styles, and near misses, from `library_answers.txt`."""

import re
from functools import cache
from pathlib import Path

import pytest

from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.sheets import sheet_of
from grader.handout.check import Readability, check_answer
from grader.render.text import plain_text

TABLE = Path(__file__).with_name("library_answers.txt")
LIBRARY = Path(__file__).parents[2] / "exercises"
BLOCKS = re.split(r"(?m)^@", TABLE.read_text(encoding="utf-8"))[1:]
ANSWERS = {name: rows for name, *rows in map(str.splitlines, BLOCKS)}


@cache
def issued(name):
    (path,) = LIBRARY.glob(f"*/{name}.yaml")
    prepared = prepare(parse_exercise(path.read_text(encoding="utf-8"), path))
    key = make_key(prepared, draw_variant(prepared, ("cases", "s1")))
    return key, {part.id: part.shape for part in sheet_of(key).parts}


def filled(text, part):
    """The row with the part's key in place of each «…», as README.md describes."""

    def value(slot):
        form, entry = slot[1], int(slot[2] or 0)
        if form.lower() in ("ll", "tt"):
            letter = part.value[0]
            option = plain_text(part.options[part.shape.labels.index(letter)]).strip()
            shown = letter if form.lower() == "ll" else option
            return shown.lower().rstrip(".") if form.islower() else shown
        x = part.numbers[entry]
        forms = {"r": repr(x), "p": f"{100 * x:.4g}", "i": f"{x:.0f}", "c": f"{x:,.0f}"}
        return forms.get(form) or f"{x:.{form}g}"

    return re.sub(r"«(\w+)(?::(\d))?»", value, text.replace("⏎", "\n"))


@pytest.mark.parametrize("name", ANSWERS)
def test_answers(name):
    exercise, part = name.split(".")
    key, shapes = issued(exercise)
    misjudged = []
    for row in ANSWERS[name]:
        typed = filled(row[2:], key.part(part))
        result = mark_answers(key, {part: typed}, part)[-1]
        check = check_answer(typed, shapes[part])
        is_right = result.score == key.part(part).points
        is_flagged = check.status is Readability.UNREADABLE
        holds = {
            "+": is_right and (not is_flagged or "can mean" in check.message),
            "-": not is_right,
            "?": is_right or is_flagged,
        }
        if not holds[row[0]]:
            misjudged.append((typed, check.read_as or check.message))
    assert misjudged == []
