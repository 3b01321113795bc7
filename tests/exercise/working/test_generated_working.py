"""Every generated solution, as a student's working, earns full marks."""

import re
from pathlib import Path

import pytest
import yaml

from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.render.text import plain_text

LIBRARY = Path(__file__).parents[3] / "exercises"
X = {"x": [1.2, 2.4, 3.1, 2.2, 4.5]}
K = {"k": [3, 1, 4, 2, 6]}
POSITIVE, SHARE = {"min": 0}, {"min": 0, "max": 1}
# Data, parameters, likelihood and prior.
MODELS = {
    "rayleigh": (X, {"s": POSITIVE}, "prod(x_i/s^2*exp(-x_i^2/(2*s^2)))", None),
    "pareto": (X, {"a": POSITIVE}, "prod(a/x_i^(a + 1))", None),
    "gamma scale": (X, {"r": POSITIVE}, "x_i ~ gamma(3, r)", "r ~ exponential(2)"),
    "lognormal": (X, {"m": {}, "s": POSITIVE}, "x_i ~ lognormal(m, s)", None),
    "variance": (X, {"mu": {}, "v": POSITIVE}, "x_i ~ normal(mu, sqrt(v))", None),
    "quadratic": (X, {"t": POSITIVE}, "x_i ~ normal(t, t)", None),
    "shrunk mean": (X, {"mu": {}}, "x_i ~ normal(mu, 2)", "mu ~ normal(1, 3)"),
    "failures": (K, {"p": SHARE}, "k_i ~ negative_binomial(4, p)", "p ~ beta(2, 5)"),
    "exposure": (X | K, {"d": POSITIVE}, "k_i ~ poisson(d*x_i)", None),
    "log link": (K, {"eta": {}}, "k_i ~ poisson(exp(eta))", None),
    "edge": (X, {"L": POSITIVE}, "x_i ~ uniform(0, L)", None),
}


def own_parts():
    for name, (data, parameters, likelihood, prior) in MODELS.items():
        model = {"parameters": parameters, "likelihood": likelihood}
        model |= {"prior": prior} if prior else {}
        spec = {"title": name, "data": data, "model": model, "text": "Data."}
        for of in parameters:
            yield f"{name} {of}", spec, {"of": of, "method": "map" if prior else "mle"}


def library_parts():
    for path in sorted(LIBRARY.glob("*/*.yaml")):
        spec = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
        parameters = spec.get("model", {}).get("parameters", {})
        if "files" in spec or any("integer" in parameters[x] for x in parameters):
            continue
        for name, part in spec["parts"].items():
            is_plain = not {"at", "working"} & part.keys() and part.get("method") != "moments"
            if part.get("ask") == "estimator" and is_plain:
                options = {x: part[x] for x in ("of", "method", "given", "symbols") if x in part}
                yield f"{path.stem} {name}", spec | {"text": "Data."}, options


@pytest.mark.parametrize(
    ("spec", "options"),
    [pytest.param(*case, id=name) for name, *case in (*own_parts(), *library_parts())],
)
def test_the_key_and_the_worked_solution(student, spec, options):
    parts = {"derive": {"ask": "estimator", "working": "true", **options}}
    text = yaml.safe_dump(spec | {"parts": parts}, sort_keys=False)
    key = student(re.sub(r"'(true|false|[-0-9.]+)'", r"\1", text)).key
    part = key.part("derive")
    fullest = next(part.compiled.model_answers()).text
    displays = [
        display.replace("\n", " ")
        for section in worked_solution(key).sections
        for display in re.findall(r"(?s)\$\$(.+?)\$\$", section.body.source)
        if "\ue000" not in display  # the student's own numbers
    ]
    assert plain_text(part.shown())
    for typed in (fullest, "\n".join([*displays, fullest.splitlines()[-1]])):
        (result,) = mark_answers(key, {"derive": typed})
        assert result.message == "Correct.", typed
