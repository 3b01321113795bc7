"""The default tolerance, as a student meets it. More cases are in tests/cases/marking.yaml."""

import math
import random

import pytest

from grader.exercise.lint.edits import check_edit
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.variant import variant_from_json, variant_to_json
from grader.notation.figures import show_number, to_float
from grader.render.text import plain_text

SPEC = """
title: Keys
data: {a: 281, b: 277, m: 98.25, h: 0.1255, p: [0.33412, 0.33391], w: [left, right way]}
text: '{{ a }} {{ b }} {{ m }} {{ h }} {{ p }}'
parts:
  count: {prompt: Add., answer: a + b}
  ends: {prompt: Give the interval., answer: [m - h, m + h]}
  close: {prompt: Both., answer: p}
  sparse: {prompt: Four., answer: [a, 0, b, 0], points: 6}
  weight: {prompt: Weigh., answer: a*h, unit: g/cm}
  third: {prompt: Exactly., answer: (a + 53)/1001, tolerance: 0}
  root: {prompt: Exactly., answer: sqrt(a), tolerance: 0}
  tiny: {prompt: Closely., answer: h^9, tolerance: {absolute: 1e-20}}
  fine: {prompt: Closely., answer: m*1000/7, tolerance: {absolute: 0.0001}}
  table: {prompt: Each., answer: 'labelled(w, [a/843, b/7])', tolerance: 0}
  shares: {prompt: Each., answer: 'labelled(w, [a/843, b/7])'}
"""


def score(key, part, typed):
    return mark_answers(key, {part: typed}, part)[-1].score


def test_the_sheet_asks_for_the_figures_that_the_key_needs(student):
    one = student(SPEC)
    for part, figures in {"count": 3, "close": 4, "ends": 5}.items():
        assert f"keep at least {figures} significant figures" in one.reads(part)
    assert "Give the exact value" in one.reads("third")
    assert "Unit: g/cm." in one.reads("weight")


def test_whatever_is_rounded_as_the_sheet_asks_passes(student):
    chance = random.Random(1)
    for _ in range(40):
        centre, gap = chance.uniform(-900, 900), 10 ** chance.uniform(-4, 2)
        ends = f"[{centre:.8f}, {centre + gap:.8f}]"
        parts = (
            f"{{i: {{prompt: An interval., answer: {ends}}}, v: {{prompt: Two., answer: {ends}}}}}"
        )
        key = student(f"title: T\nparts: {parts}").key
        for part in key.parts:
            low, high = (show_number(x, part.tolerance.promised[0]) for x in part.value)
            assert score(key, part.id, f"[{low}, {high}]") == 1
            assert score(key, part.id, f"[{low}, {low}]") < 1


def test_a_sheet_of_the_first_release_keeps_its_precision(student):
    key = student(SPEC).key
    stored = variant_to_json(key.variant)
    new = make_key(key.prepared, variant_from_json(key.prepared, stored))
    del stored["figures"]
    old = make_key(key.prepared, variant_from_json(key.prepared, stored))
    assert variant_to_json(old.variant) == stored
    for part, typed in {"count": "560", "ends": "[98.1, 98.4]", "close": "[0.334, 0.334]"}.items():
        assert (score(old, part, typed), score(new, part, typed) < 1) == (1, True)


def test_a_mended_key_needs_no_more_figures_than_the_sheet_asked_for(student, prepared):
    issued = student(SPEC.replace("m - h, m + h", "m - 3000*h, m + 3000*h")).key
    stored, mended = variant_to_json(issued.variant), prepared(SPEC)
    check_edit(issued.prepared, mended, [stored])
    key = make_key(mended, variant_from_json(mended, stored))
    assert score(key, "ends", "[98.1, 98.4]") == 1
    assert score(key, "ends", "[98.25, 98.25]") == 0


def test_every_key_is_right_as_it_is_shown(student):
    key = student(SPEC).key
    for part in key.parts:
        for typed in (plain_text(part.shown(), width=999), part.text):
            assert score(key, part.id, typed) == part.points, typed


@pytest.mark.parametrize(
    ("typed", "points", "message"),
    [
        ("[281, 0, 270, 0]", 3, "Not right: entry 3."),
        ("[281, 1, 277, 0]", 4, "Not right: entry 2."),
        ("[281, 1, 1, 1]", 1.5, "Not right: entry 2, entry 3 and entry 4."),
    ],
)
def test_feedback_names_the_wrong_entries(student, typed, points, message):
    result = student(SPEC).last(sparse=typed)
    assert (result.score, result.message) == (points, message)


def test_an_entry_that_is_zero_by_chance_counts(student):
    spec = "title: T\ndata: {k: '~ integers(0, 1)'}\nparts: {v: {prompt: V., answer: [k, 7]}}"
    one = next(x for name in "ijklmnop" if not (x := student(spec, name)).key.variant.values["k"])
    assert one.last(v="[0, 8]").score == 0.5


def rounded(value):
    return float(f"{value:.3g}")


def density_routes(x, **_):
    logs = [math.log(to_float(entry)) for entry in x]
    for total in (rounded(sum(logs)), sum(map(rounded, logs)), rounded(sum(map(rounded, logs)))):
        yield -len(x) / total - 1


def gap_routes(t, wait, **_):
    mean, wait = to_float(sum(t)) / len(t), to_float(wait)
    for exponent in (rounded(1 / mean) * wait, rounded(wait / mean), wait / rounded(mean)):
        yield math.exp(-exponent)


def positive_routes(hit, rate, alarm, **_):
    yield rounded(to_float(hit * rate)) + rounded(to_float(alarm * (1 - rate)))


@pytest.mark.parametrize(
    ("name", "part", "routes"),
    [
        ("custom-density", "mle", density_routes),
        ("exponential-rate", "long_gap", gap_routes),
        ("bayes-rule", "positive", positive_routes),
    ],
)
def test_three_figures_on_the_way_never_lose_the_mark(name, part, routes):
    exercise = prepare(load_exercise(name))
    for number in range(60):
        key = draw_key(exercise, ("rounding", str(number)))
        for value in routes(**key.variant.values):
            assert score(key, part, str(rounded(value))) == 1
        assert score(key, part, f"{1.03 * key.part(part).numbers[0]:.5g}") == 0
