"""From a YAML file to an Exercise, with every fault named by file and line."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from grader.errors import ExerciseError, GraderError, raise_all
from grader.exercise.data import DataBlock, draw_data, read_data
from grader.exercise.fields import Field
from grader.exercise.formulas import work_out
from grader.exercise.library import find_exercise
from grader.exercise.part_reading import read_part
from grader.exercise.quantities import model_calls
from grader.exercise.spec import Exercise, Part, Requirement
from grader.files import read_text
from grader.inference.model import Model
from grader.inference.reading import read_model
from grader.inference.symbols import default_symbols
from grader.notation.values import Value
from grader.yamlfile import SIZE_LIMIT, parse_yaml

SCHEMA_PATH = Path(__file__).with_name("exercise.schema.json")
PARTS_LIMIT = 100
SAMPLES = 5
SAMPLE_ATTEMPTS = 200


@cache
def _schema() -> Any:
    return json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))


def load_exercise(name_or_path: str | Path) -> Exercise:
    """The exercise in this file, or else the library's exercise of this name."""
    path = find_exercise(str(name_or_path))
    return parse_exercise(read_text(path, SIZE_LIMIT), path)


def parse_exercise(text: str, path: Path) -> Exercise:
    """Read a spec. `path` gives the exercise its name, and the folder of its data files."""
    document = parse_yaml(text, str(path))
    document.check(_schema(), ExerciseError)
    data = read_data(document, path.parent)
    block = document.data.get("model", {})
    parameters = frozenset(block.get("parameters", ()))
    root = Field(document, (), document.data, frozenset(data.names), parameters)
    require = tuple(Requirement(field.formula(), field.place) for field in root.each("require"))
    samples = _samples(data, require)
    model = None
    if block:
        model = read_model(block, samples, lambda *keys: document.place("model", *keys))
    text_field = root["text"] if "text" in root else replace(root, raw="")
    errors: list[GraderError] = []
    try:
        template = text_field.template()
    except ExerciseError as error:
        errors.append(error)
    parts = _read_parts(root, model, errors)
    raise_all(errors)
    return Exercise(
        name=path.stem,
        path=path,
        source=text,
        title=root.get("title"),
        data=data,
        samples=samples,
        model=model,
        model_source=json.dumps(block, sort_keys=True),
        text=template,
        text_place=text_field.place,
        require=require,
        parts=parts,
    )


def _samples(data: DataBlock, require: tuple[Requirement, ...]) -> tuple[dict[str, Value], ...]:
    """Data sets like those that students will get, as far as can be told without the model."""
    conditions = [condition for condition in require if not model_calls(condition.tree)]
    varies = any(entry.drawn for entry in data.entries)
    samples: list[dict[str, Value]] = []
    errors = []
    for attempt in range(SAMPLE_ATTEMPTS if varies else 1):
        try:
            values = draw_data(data, ("sample", str(attempt)), ())
            for condition in conditions:
                condition.insist(work_out(condition.tree, values, condition.place))
        except ExerciseError as error:
            errors.append(error)
            continue
        samples.append(values)
        if len(samples) == SAMPLES:
            break
    if not samples:
        raise errors[0]
    return tuple(samples)


def _read_parts(root: Field, model: Model | None, errors: list[GraderError]) -> tuple[Part, ...]:
    fields = dict(root.named("parts"))
    if len(fields) > PARTS_LIMIT:
        cause = f"There are {len(fields)} parts, and the limit is {PARTS_LIMIT}."
        raise root["parts"].error(cause, "Split the exercise.")
    symbols = set(root.parameters)
    if model is not None:
        for method in model.methods:
            symbols.update(symbol.name for symbol in default_symbols(model, method, lifted=True))
    shared = root.knowing(symbols).symbols()
    follow_through = root.get("follow_through", "0.5")
    parts = []
    first_spelling: dict[str, str] = {}
    for part_id, field in fields.items():
        # Answer files are read without regard to case.
        twin = first_spelling.setdefault(part_id.casefold(), part_id)
        try:
            if twin != part_id:
                raise field.error(f"'{part_id}' and '{twin}' differ only in case.", "Rename one.")
            parts.append(read_part(part_id, field, model, symbols, shared, follow_through))
        except ExerciseError as error:
            errors.append(error)
    return tuple(parts)
