import json
from pathlib import Path
from textwrap import dedent

import pytest

from grader.errors import GraderError
from grader.exercise.lint.checks import lint_exercise
from grader.exercise.loading import parse_exercise
from grader.exercise.prepared import prepare

TOSSES = """\
title: Tosses
data:
  bias: ~ uniform(0.2, 0.8)
  N: ~ integers(12, 40)
  D: ~ binomial(N, bias)
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
  prior: theta ~ beta(2, 2)
text: '{{ D }} heads in {{ N }}.'
parts:
  mle: {ask: estimate}
"""
WAITS = """\
title: Waits
data:
  N: ~ integers(5, 9)
  t: ~ exponential(0.2, size=N, decimals=1)
  total: sum(t)
model:
  parameters: {rate: {min: 0}}
  likelihood: t_i ~ exponential(rate)
  prior: rate ~ gamma(2, 1)
text: SHOWN
parts:
  mle: {ask: estimate}
"""
WORDS = """\
title: Words
data:
  f: ~ choice(["a", "b", "c", "d", "e"], size=8)
text: '{{ f }}'
parts:
  space: {prompt: Outcomes?, answer: outcomes(f)}
"""


def findings(text, variants=60):
    report = lint_exercise(prepare(parse_exercise(dedent(text), Path("spec.yaml"))), variants)
    return [(f.code.value, f.part, f.error.place.line) for f in report.findings if f.fault]


def test_the_designs_example_lints_clean(grader, coin, tmp_path):
    (tmp_path / "coin.yaml").write_text(coin, encoding="utf-8")
    output = grader("lint", tmp_path / "coin.yaml").output
    assert output.startswith(f"{tmp_path / 'coin.yaml'}: clean on 500 variants")


GOOD = {
    "sufficient statistics": WAITS.replace("SHOWN", "'{{ N }} waits add up to {{ total }}'"),
    "a mean for a total": WAITS.replace("SHOWN", "'The mean is {{ mean(t) }} of {{ N }}'"),
    "a mean alone": WAITS.replace("SHOWN", "'The mean is {{ total/N }}'"),
    "a posterior from a total": WAITS.replace("SHOWN", "'{{ N }} and {{ sum(t) }}'")
    + "  mean: {ask: posterior_mean}\n",
    "a length that can be counted": WAITS.replace("SHOWN", "'{{ t }}'")
    + "  n: {prompt: How many?, answer: N}\n",
    "tails for heads": TOSSES.replace("{{ D }} heads", "{{ N - D }} tails"),
    "a yes or no": TOSSES + "  x: {prompt: Biased to heads?, answer: map(theta) > 0.5}\n",
    "a flat prior": TOSSES.replace("beta(2, 2)", "beta(1, 1)")
    + "  map: {ask: estimate, method: map}\n",
    "symbols alone": TOSSES.replace("{{ D }} heads in {{ N }}", "$D$ in $N$").replace(
        "ask: estimate", "ask: estimator"
    ),
    "a rule for undefined keys": TOSSES
    + "  x: {prompt: X?, answer: 1/(N - 12)}\nrequire: N > 12\n",
    "a constant in words": TOSSES.replace("N: ~ integers(12, 40)", "N: 90").replace(
        "{{ N }}", "90"
    ),
    "fixed labels": WORDS
    + """  table: {prompt: P?, answer: 'marginal_table(f, ["a", "b", "c", "d", "e", "z"])'}\n""",
    "an estimate that is the datum": """
        title: Calls
        data: {k: '~ integers(5, 60)'}
        model: {parameters: {rate: {min: 0}}, likelihood: k ~ poisson(rate)}
        text: $k$ is {{ k }}
        parts: {formula: {ask: estimator}, mle: {ask: estimate}}
    """,
}


@pytest.mark.parametrize("name", GOOD)
def test_a_good_exercise_has_no_fault(name):
    assert findings(GOOD[name]) == []


FAULTY = {
    "undefined in some": (
        TOSSES + "  x: {prompt: X?, answer: ln(D - 8)}\n",
        ("undefined", "x", 13),
    ),
    "undefined entry": (
        TOSSES.replace("model:", "  r: 1/(N - N)\nmodel:").replace("1/(N - N)", "sqrt(30 - N)"),
        ("undefined", None, 6),
    ),
    "no prompt": (TOSSES + "  x: {answer: N - D}\n", ("spec", "x", 13)),
    "a true value": (TOSSES + "  x: {prompt: Bias?, answer: bias}\n", ("hidden_data", "x", 13)),
    "a count not shown": (TOSSES.replace("{{ D }}", "Some"), ("hidden_data", "mle", 12)),
    "a total without its count": (
        WAITS.replace("SHOWN", "'{{ total }}'"),
        ("hidden_data", "mle", 12),
    ),
    "only a plot": (
        WAITS.replace("SHOWN", "'{{ plot(points(t, t)) }}'"),
        ("hidden_data", "mle", 12),
    ),
    "more than the total tells": (
        WAITS.replace("SHOWN", "'{{ N }} {{ total }}'") + "  x: {prompt: X?, answer: sum(t_i^2)}\n",
        ("hidden_data", "x", 13),
    ),
    "fixed data not shown": (
        TOSSES.replace("~ binomial(N, bias)", "7").replace("{{ D }}", "Some"),
        ("hidden_data", "mle", 12),
    ),
    "a hidden symbol": (
        TOSSES + "  x: {prompt: Mean?, kind: expression, answer: N*bias}\n",
        ("hidden_data", "x", 13),
    ),
    "labels": (WORDS + "  table: {prompt: P?, answer: marginal_table(f)}\n", ("leak", "space", 7)),
    "a number in a prompt": (
        TOSSES + "  x: {prompt: 'Square {{ round(D/N, 2) }}.', answer: (D/N)^2}\n",
        ("leak", "mle", 13),
    ),
    "a percentage in a prompt": (
        TOSSES + "  x: {prompt: 'Square {{ round(100*D/N, 1) }}%.', answer: (D/N)^2}\n",
        ("leak", "mle", 13),
    ),
    "a number in the text": (TOSSES.replace("heads", "{{ mle(theta) }}"), ("leak", "mle", 10)),
    "a formula in a prompt": (
        TOSSES + "  f: {ask: estimator}\n  x: {prompt: 'Double $\\frac{D}{N}$.', answer: 2*D/N}\n",
        ("leak", "f", 14),
    ),
    "a formula in a hint": (
        TOSSES + "  f: {ask: estimator, hints: [It is D/N.]}\n",
        ("leak", "f", 13),
    ),
    "a formula in a symbol": (
        TOSSES + "  f: {ask: estimator, symbols: {q: D/N}}\n",
        ("leak", "f", 13),
    ),
    "a hidden value in a hint": (
        TOSSES + "  f: {ask: estimator, hints: ['It is near {{ bias }}.']}\n",
        ("leak", "f", 13),
    ),
    "a key that cannot be typed": (
        TOSSES + "  x: {prompt: X?, answer: 'if(D > 3, D/N, 0)', kind: expression}\n",
        ("key_rejected", "x", 13),
    ),
    "a tie": (
        TOSSES
        + "  x: {prompt: X?, choices: [{text: a, right: N > 0}, {text: b, right: N > 20}]}\n",
        ("tie", "x", 13),
    ),
    "no single maximum": (
        """\
        title: Middle
        data: {x: '~ normal(0, 9, size=6, decimals=1)'}
        model: {parameters: {m: {}, b: {}}, likelihood: 'x_i ~ normal(m + b, 1)'}
        text: '{{ x }}'
        parts: {m: {ask: estimate, of: m}}
        """,
        ("no_estimate", "m", 5),
    ),
    "the MLE passes for the MAP": (
        TOSSES.replace("12, 40", "2000, 3000") + "  map: {ask: estimate, method: map}\n",
        ("close_mistake", "map", 13),
    ),
    "too few answers": (TOSSES.replace("12, 40", "2, 3"), ("few_answers", None, 3)),
    "a rare requirement": (TOSSES + "require: [N = 12, D < 5]\n", ("requirement", None, 13)),
    "a mistake of another form": (
        TOSSES + "  x: {prompt: X?, answer: 2*D, mistakes: {m: {answer: [D, N], message: No.}}}\n",
        ("bad_mistake", "x", 13),
    ),
    "a route that leads elsewhere": (
        TOSSES + """  x: {prompt: X?, answer: 1 - D/N, follows: ['2 - part("mle")']}\n""",
        ("bad_route", "x", 13),
    ),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_found_at_its_line(name):
    text, expected = FAULTY[name]
    assert set(findings(text, 2 if "maximum" in name else 60)) == {expected}


def test_one_bad_file_does_not_stop_the_others(grader, tmp_path):
    good, bad = tmp_path / "good.yaml", tmp_path / "bad.yaml"
    good.write_text(TOSSES, encoding="utf-8")
    bad.write_text(TOSSES.replace("estimate", "estimat"), encoding="utf-8")
    reports = json.loads(grader("lint", bad, good, "--variants", 30, "--json", status=1).stdout)
    (finding,) = reports[str(bad)]["findings"]
    assert (finding["code"], finding["line"]) == ("spec", 12)
    assert finding["fix"] == "Did you mean 'estimate'?"
    assert (reports[str(good)]["variants"], reports[str(good)]["findings"]) == (30, [])


@pytest.mark.parametrize("answer", ['count(f, "A")', 'sum(f_i = "A")', 'probability(f, "A") + 1'])
def test_a_label_that_is_never_drawn(answer):
    spec = f"{WORDS}  n:\n    prompt: How many?\n    answer: {answer}\n"
    report = lint_exercise(prepare(parse_exercise(spec, Path("w.yaml"))), 40)
    [finding] = (finding for finding in report.findings if finding.code == "misspelt_label")
    assert finding.fault
    assert str(finding.error) == "w.yaml:7: 'A' never occurs in 'f'. Did you mean 'a'?"


def test_words_cut_short_by_a_hash_are_refused():
    spec = f"{WORDS}  n:\n    prompt: What is the # of letters?\n    answer: len(f)\n"
    with pytest.raises(GraderError, match=r"w\.yaml:8: YAML takes the # after 'What is the'"):
        parse_exercise(spec, Path("w.yaml"))
