"""Print the CPU seconds of each derivation with an empty cache, and of large fits."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grader.exercise.loading import load_exercise, parse_exercise
from grader.exercise.spec.library import library_names
from grader.inference.estimation.derivation import derive
from grader.inference.estimation.fitting import Fitter
from grader.inference.model.model import Method

PREPARE = """
import sys
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import prepare
prepare(load_exercise(sys.argv[1]))
"""
LARGE = """
title: Large
data:
  x: ~ uniform(0.5, 3, size={size}, decimals=3)
  y: ~ {draw}
model:
  parameters: {{a: {{}}, b: {{}}}}
  likelihood: y_i ~ {likelihood}
"""
# How the data are drawn, and the model fitted to them.
MODELS = {
    "regression": ("normal(2*x_i, 1, decimals=3)", "normal(a*x_i, b)"),
    "Laplace": ("laplace(x_i, 1, decimals=2)", "laplace(a, b)"),
    "Weibull": ("weibull(3, x_i, decimals=5)", "weibull(a, b)"),
    "logistic": ("bernoulli(x_i/4)", "bernoulli(1/(1 + exp(-a - b*x_i)))"),
}


def process_seconds(*arguments: str) -> float:
    """Processor time of a fresh Python with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        before = os.times()
        environment = {**os.environ, "GRADER_CACHE": cache}
        subprocess.run([sys.executable, "-c", *arguments], env=environment, check=True)
        after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def fit_seconds(draw: str, likelihood: str, size: int) -> float:
    """A fit as `grader solve` makes it: the whole search, even where there is a formula."""
    text = LARGE.format(size=size, draw=draw, likelihood=likelihood)
    exercise = parse_exercise(text, Path("large.yaml"))
    assert exercise.model is not None
    data = exercise.samples[0]
    derivation = derive(exercise.model, Method.MLE, [data])
    start = time.process_time()
    found = Fitter(data, thorough=True).fit(exercise.model, derivation)
    assert found.problem is None, found.problem
    return time.process_time() - start


def main() -> None:
    print("Deriving an exercise with an empty cache, as a whole process")
    for name in library_names():
        if load_exercise(name).model is not None:
            print(f"  {name:24}{process_seconds(PREPARE, name):6.2f}")
    print("A fit to 10,000 observations, and to 100,000")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["GRADER_CACHE"] = cache
        for name, model in MODELS.items():
            small, large = (fit_seconds(*model, size) for size in (10_000, 100_000))
            print(f"  {name:24}{small:6.2f}{large:6.2f}")


if __name__ == "__main__":
    main()
