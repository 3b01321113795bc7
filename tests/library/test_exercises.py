import json
from functools import cache
from pathlib import Path

import pytest
import yaml

from grader.document.results import Outcome
from grader.exercise.lint.checks import lint_exercise
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.spec.library import library_folder, library_names
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.sheets import make_sheet
from grader.inference.model.model import Method
from tests.library import statistician, student_of_posteriors  # noqa: F401 (they add to WORKERS)
from tests.library.student import WORKERS, Page, dot, work

NAMES = sorted(library_names())
SAM = "Sam laughs last and laughs loudest"


@cache
def prepared(name):
    return prepare(load_exercise(name))


def test_the_library_holds_only_exercises():
    assert sorted(path.stem for path in library_folder().rglob("*.*")) == NAMES


@pytest.mark.parametrize("name", sorted(WORKERS))
def test_a_student_with_only_the_sheet_gets_full_marks(name):
    for student in range(12):
        variant = draw_variant(prepared(name), ("class", str(student)))
        answers = work(make_sheet(prepared(name), variant))
        results = mark_answers(make_key(prepared(name), variant), answers)
        lost = [(r.part, r.typed, r.message) for r in results if r.outcome is not Outcome.CORRECT]
        assert lost == [], student


@pytest.mark.parametrize("name", NAMES)
def test_lints_clean(name):
    assert [
        str(finding.error) for finding in lint_exercise(prepare(load_exercise(name)), 500).findings
    ] == []


@pytest.mark.parametrize("name", NAMES)
def test_any_yaml_reader_can_read_it(name):
    assert yaml.safe_load(library_names()[name].read_text(encoding="utf-8"))["title"]


@pytest.mark.parametrize(
    ("name", "columns", "slope", "sigma"),
    [
        ("fish-slope", (0, 1), "slope", "sigma"),
        ("least-squares", (0, 1), "slope", "sigma"),
        ("two-catches", (2, 3), "south_slope", "south_spread"),
    ],
)
def test_the_short_cut_to_sigma_from_a_rounded_slope_loses_nothing(name, columns, slope, sigma):
    tried = 0
    for student in range(25):
        variant = draw_variant(prepared(name), ("class", str(student)))
        sheet = make_sheet(prepared(name), variant)
        x, y = map(Page(sheet).column, columns)
        answers = work(sheet)
        if (squares := dot(y, y) - float(answers[slope]) * dot(x, y)) > 0:
            tried += 1
            answers[sigma] = f"{(squares / len(x)) ** 0.5:.3g}"
            results = mark_answers(make_key(prepared(name), variant), answers)
            assert {result.outcome for result in results} == {Outcome.CORRECT}, student
    assert tried > 12


def test_a_whole_mle_exercise_takes_fifteen_lines():
    lines = library_names()["coin-mle"].read_text(encoding="utf-8").splitlines()
    assert len(lines) <= 15
    assert max(map(len, lines)) <= 100


def test_a_class_rarely_shares_an_answer_sheet():
    letters = prepared("sentence-letters")
    variants = (draw_variant(letters, ("class", str(student))) for student in range(400))
    sheets = {tuple(make_key(letters, variant).answers().values()) for variant in variants}
    assert len(sheets) >= 396


@pytest.mark.parametrize("name", ["fish-slope", "fish-line", "fish-uniform-noise", "two-catches"])
def test_fish_are_plausible(name):
    for student in range(100):
        values = draw_variant(prepared(name), ("class", str(student))).values
        # Fulton's condition factor, which is about 1 for a trout.
        conditions = [100 * y / x**3 for x, y in zip(values["x"], values["y"], strict=True)]
        assert 0.3 < min(conditions) <= max(conditions) < 3.3


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("valid-distribution", {}, {"fair_die": (1 / 6,) * 6}),
        (
            "sentence-letters",
            {"text": SAM, "word": "laughs"},
            {
                "first_letters": {"S", "l", "a"},
                "second_letters": {"a", "n", "o"},
                "p_first": 4 / 6,
                "p_second": 4 / 6,
                "joint": 3 / 6,
                "conditional": 3 / 4,
            },
        ),
        ("bayes-rule", {"text": SAM, "word": "laughs"}, {"reversed": 3 / 4}),
        (
            "coin-likelihood",
            {"tosses": ["heads", "heads", "tails"], "low": 0.5, "step": 0.1},
            {"values": (0.125, 0.144, 0.147, 0.128), "best": {"C"}, "mle": 2 / 3},
        ),
        ("coin-mle", {"N": 3, "D": 2}, {"formula": "D/N", "mle": 2 / 3}),
        ("coin-map", {}, {"constant": 6, "formula": "(D+1)/(N+2)", "no_data": 1 / 2}),
        ("die-lagrange", {}, {"stationary": "-c_i/lambda", "multiplier": "-sum(c_i)"}),
        (
            "fish-slope",
            # NIST StRD, NoInt1.
            {"N": 11, "x": list(range(60, 71)), "y": list(range(130, 141))},
            {"slope": 2.07438016528926, "formula": "sum(x_i*y_i)/sum(x_i^2)"},
        ),
        ("small-sample", {"toss": "heads"}, {"mle": 1, "add_one": 2 / 3, "add_half": 3 / 4}),
        ("custom-density", {}, {"formula": "-N/sum(ln(x_i)) - 1"}),
        ("uniform-endpoint", {}, {"formula": "max(x)"}),
        # Dempster, Laird and Rubin (1977).
        ("genetic-linkage", {"c": [125, 18, 20, 34]}, {"mle": (15 + 53809**0.5) / 394}),
    ],
)
def test_known_values(key_of, name, data, expected):
    spec = yaml.safe_load(library_names()[name].read_text(encoding="utf-8"))
    spec["data"].update({entry: _written(value) for entry, value in data.items()})
    if data:
        spec.pop("require", None)
    key = key_of(yaml.safe_dump(spec, sort_keys=False))
    for part, value in expected.items():
        if isinstance(value, str):
            assert key.part(part).mark(value).reason == "equal"
        elif isinstance(value, set):
            assert set(key.part(part).value) == value
        else:
            numbers = value if isinstance(value, tuple) else (value,)
            assert key.part(part).numbers == pytest.approx(numbers, rel=1e-12)


def _written(value):
    return json.dumps(value) if isinstance(value, str) else value


def test_list_names_every_exercise(grader):
    assert sorted(row["name"] for row in json.loads(grader("list", "--json").stdout)) == NAMES
    assert set(NAMES) <= set(grader("list").stdout.split())


@pytest.mark.parametrize(
    ("arguments", "path", "source"),
    [
        (["mine"], "exercises/mine.yaml", "coin-mle"),
        (["fish-line"], "exercises/fish-line.yaml", "fish-line"),
        (["drafts/week.2.yml", "--from", "perplexity"], "drafts/week.2.yml", "perplexity"),
    ],
)
def test_new_copies_an_exercise_and_links_its_schema(
    grader, tmp_path, monkeypatch, arguments, path, source
):
    monkeypatch.chdir(tmp_path)
    Path("exercises").mkdir()
    grader("new", *arguments)
    link, _, copy = Path(path).read_text(encoding="utf-8").partition("\n")
    assert copy == library_names()[source].read_text(encoding="utf-8")
    schema = Path(path).with_name(link.removeprefix("# yaml-language-server: $schema="))
    assert "parts" in json.loads(schema.read_text(encoding="utf-8"))["properties"]
    assert "exists already" in grader("new", *arguments, status=1).output


def test_new_suggests_a_name(grader):
    assert "Did you mean 'coin-map'?" in grader("new", "x", "--from", "coinmap", status=1).output


def test_a_climb_that_stalls_far_below_does_not_call_for_a_search_for_each_student():
    assert prepared("censored-lifetimes").estimates.derivation(Method.MLE).start
