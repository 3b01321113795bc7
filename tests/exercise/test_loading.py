import pytest
from jsonschema import Draft202012Validator
from yaml import CSafeLoader, load

from grader.errors import GraderError
from grader.exercise.loading import exercise_schema
from grader.exercise.spec.library import library_names
from grader.exercise.variant.drawing import draw_variant

TAILS = "{prompt: 'How many tails did you see?', answer: N - D}"


@pytest.mark.parametrize(
    ("part", "cause", "fix"),
    [
        ("{ask: estimat}", "'estimat'", "Did you mean 'estimate'?"),
        ("{ask: estimate, metod: map}", "'metod'", "Did you mean 'method'?"),
        ("{prompt: Why?}", "needs 'ask' or 'answer'", "Add one."),
        ("{ask: estimate, answer: N}", "cannot be used with", "Keep one"),
        ("{prompt: X, answer: N, method: map}", "'method'", "belongs with 'ask'"),
        ("{prompt: X, answer: N - tosess}", "'tosess'", "Did you mean 'tosses'?"),
        ("{prompt: X, answer: 1 - theta}", "is a parameter", "mle(theta)"),
        ("{prompt: '{{ theta }}', answer: N}", "is a parameter", "mle(theta)"),
        ("{prompt: X, answer: mle(N)}", "takes one parameter", "mle(theta)"),
        ("{prompt: X, answer: 'mle(theta, N)'}", "takes one parameter", "mle(theta)"),
        ("{prompt: X, answer: mle()}", "mle", ""),
        ("{prompt: X, answer: 'mle(theta, k=1)'}", "takes one parameter", "mle(theta)"),
        ("{prompt: X, answer: 'part(\"mel\")'}", "not an earlier part", "Did you mean 'mle'?"),
        ("{prompt: X, answer: N, kind: table}", "works out to a number", "remove 'kind'"),
        ("{prompt: X, answer: tosses, kind: expression}", "does not hold numbers", "counts"),
        ("{prompt: X, answer: [N, D], kind: expression}", "one formula", "entry i"),
        ("{prompt: X, answer: N, up_to: factor}", "applies to a formula", "kind: expression"),
        ("{prompt: X, answer: N - D, kind: equation, wrt: z}", "'z'", "symbols"),
        ("{ask: estimate, of: thetta}", "'thetta'", "Did you mean 'theta'?"),
        ("{ask: estimate, of: N}", "no parameter", "Use theta"),
        ("{ask: estimate, at: {theta: 0.5}}", "no meaning", "Remove it"),
        ("{ask: likelihood, at: {thetta: 0.5}}", "'thetta'", "Did you mean 'theta'?"),
        ("{ask: likelihood, given: {theta: 0.5}}", "no parameter unknown", "'at'"),
        ("{ask: lagrangian}", "no Lagrangian", "log_likelihood"),
        ("{ask: estimate, mistakes: {m: {answer: D, message: '{{ D }}'}}}", "cannot show", "words"),
        ("{ask: em_step}", "starting point", "Add 'at'"),
        ("{ask: predictive, of: 1}", "one count", "at: {D: 1, N: 1}"),
        ("{ask: estimate, tolerance: 5}", "tolerance", "1%"),
        ("{ask: estimate, tolerance: -0.1}", "tolerance", "1%"),
        ("{ask: estimate, points: -1}", "at least 0", ""),
        ("{ask: estimate, hints: [Count, then divide.]}", "splits one hint", "quotes"),
        ("{prompt: X, choices: [a, b]}", "Which option is right", "'answer'"),
        ("{prompt: X, choices: [a, b], answer: '\"c\"'}", "not one of the choices", "Add it"),
        ("{ask: estimator, symbols: {T: {definition: N - Z}}}", "'Z'", ""),
        ("{ask: estimator, symbols: {T: {definition: 2*T}}}", "depend on each other", ""),
        ("{ask: estimator, accept: [D/bias]}", "this part's symbols", "Declare"),
    ],
)
def test_a_faulty_part_is_named_with_its_line_cause_and_fix(prepared, coin, part, cause, fix):
    with pytest.raises(GraderError) as fault:
        draw_variant(prepared(coin.replace(TAILS, part)), ("seed",))
    assert str(fault.value.place) == "spec.yaml:20"
    assert cause in fault.value.cause
    assert fix in fault.value.fix


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("  prior: theta*(1 - theta)\n", "", 18, "needs a prior"),
        ("{min: 0, max: 1}", "unit", 9, "must be 'key: value' entries"),
        ("title:", "titel:", 1, "Did you mean 'title'?"),
        ("  tails:", "  my tails:", 20, "cannot be used as a name"),
        ("model:", "require: N\nmodel:", 7, "not one condition"),
        ("model:", "require: N > 99\nmodel:", 7, "do not meet"),
    ],
)
def test_a_faulty_exercise_is_named(prepared, coin, old, new, line, words):
    with pytest.raises(GraderError, match=f"spec.yaml:{line}: .*{words}"):
        prepared(coin.replace(old, new))


def test_every_faulty_part_is_named_in_one_run(prepared, coin):
    text = coin.replace("N - D}", "N - Z}").replace("{ask: estimator}", "{ask: estimator, of: z}")
    with pytest.raises(GraderError) as faults:
        prepared(text)
    assert [error.place.line for error in faults.value.errors] == [17, 20]


def test_an_editor_accepts_the_library_by_the_published_schema(coin):
    schema = exercise_schema()
    Draft202012Validator.check_schema(schema)
    texts = [coin, *(path.read_text(encoding="utf-8") for path in library_names().values())]
    validator = Draft202012Validator(schema)
    assert [
        e.message for text in texts for e in validator.iter_errors(load(text, CSafeLoader))
    ] == []
