import json

import pytest
import yaml

from grader.exercise.loading import parse_exercise


def spec_text(data, parameters, likelihood, **more):
    model = {"parameters": parameters, "likelihood": likelihood, **more}
    spec = {"title": "A model", **({"data": data} if data else {}), "model": model}
    return yaml.safe_dump(json.loads(json.dumps(spec)), sort_keys=False)


@pytest.fixture
def spec_file(tmp_path):
    """Write a spec that has only data and a model."""

    def write(*arguments, **more):
        path = tmp_path / "model.yaml"
        path.write_text(spec_text(*arguments, **more), encoding="utf-8")
        return path

    return write


@pytest.fixture
def solve(grader, spec_file):
    """What `grader solve --json` prints for a model."""

    def run(*arguments, status=0, **more):
        return json.loads(
            grader("solve", spec_file(*arguments, **more), "--json", status=status).stdout
        )

    return run


@pytest.fixture
def model_of(tmp_path):
    """A model, and its data."""

    def read(*arguments, **more):
        exercise = parse_exercise(spec_text(*arguments, **more), tmp_path / "model.yaml")
        return exercise.model, exercise.samples[0]

    return read
