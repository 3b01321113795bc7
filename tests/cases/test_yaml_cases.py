"""Each case of the YAML files here, from answers.txt to its mark, as `grader grade` marks it."""

import json
from functools import cache
from pathlib import Path

import pytest
import yaml

from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.sheets import sheet_of
from grader.handout.answers import read_answers
from grader.handout.check import Readability, check_answer
from grader.marking.shape import shape_from_json, shape_to_json

FOLDER = Path(__file__).parent
LIBRARY = FOLDER.parents[1] / "exercises"
ENTRIES = {
    f"{path.stem}/{entry['name']}": entry
    for path in sorted(FOLDER.glob("*.yaml"))
    for entry in yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
}
PENDING = {
    line for path in FOLDER.glob("*.pending") for line in path.read_text("utf-8").splitlines()
}
EITHER = {"not_right": {"wrong", "unreadable"}, "not_wrong": {"right", "unreadable"}}


def cases():
    for name, entry in ENTRIES.items():
        for part, typed, expected, *earlier in entry["cases"]:
            title = f"{name}/{part}: {typed!r}"
            marks = [pytest.mark.xfail] * (title in PENDING or name in PENDING)
            yield pytest.param(name, part, typed, expected, dict(*earlier), id=title, marks=marks)


@cache
def issued(name):
    """The key, and each part's shape as handout.json holds it."""
    entry = ENTRIES[name]
    if "library" in entry:
        (path,) = LIBRARY.glob(f"*/{entry['library']}.yaml")
        exercise = parse_exercise(path.read_text(encoding="utf-8"), path)
    else:
        exercise = parse_exercise(entry["spec"], Path("spec.yaml"))
    prepared = prepare(exercise)
    key = make_key(prepared, draw_variant(prepared, ("cases", entry.get("student", "s1"))))
    stored = {part.id: json.dumps(shape_to_json(part.shape)) for part in sheet_of(key).parts}
    return key, {part: shape_from_json(json.loads(text)) for part, text in stored.items()}


def answer_file(shapes, answers):
    lines = (
        f'{part} = """\n{typed}\n"""' if shapes[part].multiline else f"{part} = {typed}"
        for part, typed in answers.items()
    )
    return "\n".join(["[exercise]", *lines, ""])


@pytest.mark.parametrize(("name", "part", "typed", "expected", "earlier"), list(cases()))
def test_case(name, part, typed, expected, earlier):
    key, shapes = issued(name)
    file = read_answers(answer_file(shapes, earlier | {part: typed}), {"exercise": key.ids})
    answers = file.answers["exercise"]
    result = mark_answers(key, answers, part)[-1]
    check = check_answer(answers[part], shapes[part])
    if result.score:
        got = "right" if result.score == key.part(part).points else "part"
    else:
        got = "wrong" if check.status is Readability.READABLE else "unreadable"
    seen = f"{check.read_as or check.message} / {result.message}"
    if expected == "named":
        assert got != "right", seen
        assert result.mistake, seen
    else:
        assert got in EITHER.get(expected, {expected}), seen
    if got == "right" and check.status is not Readability.READABLE:
        assert "can mean" in check.message, "check and grade disagree"


def test_l_is_shown_as_the_lagrangian_only_with_a_multiplier():
    _, shapes = issued("code_and_english/die-lagrange-working")
    lagrangian = "L = sum(c_i ln pi_i) + lambda (1 - sum(pi_i))"
    assert "Lagrangian = " in check_answer(lagrangian, shapes["derive"]).read_as
    assert "likelihood = " in check_answer("L = prod(pi_i^c_i)", shapes["derive"]).read_as
