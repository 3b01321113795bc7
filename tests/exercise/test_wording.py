"""A sheet says each thing once, and a part that is shown alone is reminded of it."""

import pytest

from grader.errors import GraderError
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
from grader.exercise.spec import library
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from grader.handout.answers import answers_text
from grader.render.documents import Cover, Paper
from grader.render.handouts import handout_exercise, make_handout
from grader.render.pages import sheet_page
from grader.render.text import plain_text


def sheet(name):
    return sheet_of(draw_key(prepare(load_exercise(name)), ("s",)))


def words(part):
    return " ".join(f"{part.prompt} {part.guide}".split())


def test_the_model_and_each_convention_are_said_once():
    parts = handout_exercise(sheet("coin-mle")).parts
    text = " ".join(map(words, parts))
    for phrase in ("Binomial(N, θ)", "natural logarithms", "half the marks", "may put in"):
        assert text.count(phrase) == 1
    assert ["Binomial(N, θ)" in part.reminder for part in parts] == [False, *[True] * 4]
    assert "natural" in parts[2].reminder
    assert "Do not put in your numbers" in words(parts[3])
    assert words(parts[4]).endswith("Follow-through from (a)–(d).")


def test_a_convention_is_said_again_after_another_has_come_between(student):
    one = student("""
    title: t
    data: {x: [1, 2]}
    model: {parameters: {r: {min: 0}}, likelihood: x_i ~ poisson(r)}
    parts:
      a: {ask: fisher_information}
      b: {ask: fisher_information, per: observation}
      c: {ask: fisher_information}
    """)
    assert ["whole sample" in one.reads(part) for part in "abc"] == [True, False, True]
    assert "Type a formula in r." in one.reads("b")


def test_only_the_symbols_of_the_parts_own_experiment_are_listed():
    parts = {part.id: words(part) for part in handout_exercise(sheet("normal-prior")).parts}
    assert "in N, m, s, t and z_j." in parts["level_formula"]
    assert "in s and t." in parts["penalty"]


@pytest.mark.parametrize(
    ("bounds", "likelihood", "said"),
    [
        ("min: 0", "x_i ~ normal(0, t)", "t > 0"),
        ("min: 0", "x_i ~ normal(0, sqrt(t))", "t > 0"),
        ("min: 0", "x_i ~ gamma(2, scale=t)", "t > 0"),
        ("min: -1", "(t + 1)*(x_i/9)^t", "t > −1"),
        ("min: 0", "x_i ~ poisson(t)", "t ≥ 0"),
        ("min: 0, max: 1", "x_i ~ geometric(t)", "0 < t ≤ 1"),
        ("min: 0, max: 1", "D ~ binomial(5, t)", "0 ≤ t ≤ 1"),
    ],
)
def test_a_bound_is_strict_where_the_model_fails_at_it(student, bounds, likelihood, said):
    one = student(f"""
    title: t
    data: {{x: [1, 2, 4], D: 2}}
    model: {{parameters: {{t: {{{bounds}}}}}, likelihood: '{likelihood}'}}
    parts: {{a: {{ask: log_likelihood}}}}
    """)
    assert f"Here {said}." in one.reads("a")


def test_a_box_is_labelled_with_its_mathematics():
    leads = [plain_text(part.lead) for part in sheet("coin-mle").parts]
    assert leads == ["L(θ) ∝", "ℓ(θ) =", "∂ℓ/∂θ =", "θ̂ =", "θ̂ ="]
    assert plain_text(sheet("bayes-rule").parts[0].lead) == "P(A | B) ="


def test_a_title_heads_the_sheet_and_the_name_stays_in_the_files():
    paper = Paper(Cover("Course", "week1", "s1", set_title="Coins"), (sheet("coin-mle"),))
    page, handout = sheet_page(paper), make_handout(paper)
    assert "<h1>Coins</h1>" in page
    assert 'data-heading="week1: s1"' in page
    assert handout.set_name == "week1"
    assert "week1" in answers_text(handout)
    assert "# (b) Write down the log-likelihood" in answers_text(handout)


def test_a_copy_with_no_library_says_so_and_points_elsewhere(monkeypatch):
    monkeypatch.setattr(library, "library_names", dict)
    for use in (library.catalogue, lambda: library.find_exercise("coin-mle")):
        with pytest.raises(GraderError, match="came with your course") as refusal:
            use()
        assert "grader list" not in refusal.value.fix
