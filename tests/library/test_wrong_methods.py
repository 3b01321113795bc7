"""No wrong method earns full marks in the library. Set VARIANTS in the environment to try more."""

import os

import pytest

from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.spec.library import library_names
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from tests.library import statistician, student_of_posteriors  # noqa: F401 (they add to ERRING)
from tests.library.student import Page, rounding_on_the_way, work
from tests.library.wrong_student import ERRING

VARIANTS = int(os.environ.get("VARIANTS", "4"))


def test_each_exercise_has_its_wrong_methods():
    assert ERRING.keys() <= library_names().keys()
    assert len(ERRING) >= 32


@pytest.mark.parametrize("name", sorted(ERRING))
def test_honest_work_passes_and_no_wrong_method_does(name):
    prepared, lost, passed = prepare(load_exercise(name)), [], []
    for student in range(VARIANTS):
        key = draw_key(prepared, ("wrong methods", str(student)))
        sheet = sheet_of(key)
        page, honest = Page(sheet), work(sheet)
        results = mark_answers(key, honest)
        lost += [(student, r.part, r.typed) for r in results if r.score < key.part(r.part).points]
        for part, values in rounding_on_the_way(name, page).items():
            for typed in (page.typed(part, value) for value in values):
                result = mark_answers(key, {**honest, part: typed}, last=part)[-1]
                lost += [(student, part, typed, result.message)] * (result.outcome != "correct")
        for part, values in ERRING[name](page).items():
            for method, value in enumerate(values):
                for typed in {page.typed(part, value, figures) for figures in (3, 6)}:
                    # The earlier answers are right but rounded, which later ones may follow from.
                    result = mark_answers(key, {**honest, part: typed}, last=part)[-1]
                    assert result.outcome != "invalid", typed
                    if result.score == key.part(part).points:
                        passed.append((student, part, method, typed, result.message))
    assert (lost, passed) == ([], [])
