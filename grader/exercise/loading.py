"""Load an exercise from YAML, with every fault named by file and line."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from grader.errors import ExerciseError, GraderError, raise_all
from grader.exercise.asks import ASKS
from grader.exercise.data.block import read_data
from grader.exercise.data.formulas import LENGTH, SpecFormula, placed
from grader.exercise.parts.reading import TASKS, read_part
from grader.exercise.spec.data_files import with_files
from grader.exercise.spec.exercise import VARIANT_BUDGET, Exercise, Part, Requirement, draw_samples
from grader.exercise.spec.fields import Field
from grader.exercise.spec.library import find_exercise
from grader.exercise.spec.pictures import PictureLoader
from grader.files import read_text
from grader.inference.model.model import Model
from grader.inference.model.reading import read_model
from grader.inference.model.symbols import default_symbols
from grader.marking.kinds import DECLARABLE_KINDS
from grader.marking.shape import Symbol
from grader.notation.budget import operation_budget
from grader.notation.edit import free_names
from grader.yamlfile import SIZE_LIMIT, parse_yaml

_BASE_SCHEMA = Path(__file__).with_name("spec") / "base.schema.json"
PARTS_LIMIT = 100
SAMPLES = 5


def exercise_schema() -> dict[str, Any]:
    """The JSON Schema, with its lists of asks, options, kinds and types of part filled in."""
    schema: dict[str, Any] = json.loads(_BASE_SCHEMA.read_text(encoding="utf-8"))
    part = schema["$defs"]["part"]
    kinds = [task.kind for task in TASKS if task.kind]  # that are types of part in themselves
    part["if"] = {"required": ["kind"], "properties": {"kind": {"enum": kinds}}}
    part["else"] = {"anyOf": [{"required": [task.key]} for task in TASKS if not task.kind]}
    part["properties"]["kind"]["enum"] = [*DECLARABLE_KINDS, *kinds]
    part["properties"]["ask"]["enum"] = list(ASKS)
    for ask in ASKS.values():
        part["properties"] |= ask.own_options
    return schema


def load_exercise(
    name_or_path: str | Path, pictures: Mapping[str, bytes] | None = None
) -> Exercise:
    """The exercise in this file, or else the library's exercise of this name."""
    path = find_exercise(str(name_or_path))
    return parse_exercise(read_text(path, SIZE_LIMIT), path, pictures)


def parse_exercise(text: str, path: Path, pictures: Mapping[str, bytes] | None = None) -> Exercise:
    """Read a spec. `path` gives the exercise its name, and the folder of its data files.

    `pictures` were stored when it was issued, and are used in place of their files.
    """
    document = parse_yaml(text, str(path))
    document.check(exercise_schema(), ExerciseError)
    data = read_data(document, path.parent)
    block = document.data.get("model", {})
    parameters = frozenset(block.get("parameters", ()))
    shelf = PictureLoader(path.parent, pictures or {})
    root = Field(document, (), document.data, frozenset(data.names), parameters, shelf.load)
    require = tuple(Requirement(field.formula(), field.place) for field in root.each("require"))
    with placed(root.place), operation_budget(VARIANT_BUDGET):
        samples = tuple(islice(draw_samples(data, require), SAMPLES))
    model = None
    if block:
        model = read_model(block, samples, lambda *keys: document.place("model", *keys))
    text_field = root["text"] if "text" in root else replace(root, raw="")
    errors: list[GraderError] = []
    try:
        template = with_files(text_field.template(), root, samples[0])
    except ExerciseError as error:
        errors.append(error)
    names = _model_symbols(model)
    symbols = root.with_names(names).symbols()
    parts = _read_parts(root, model, names, symbols, errors)
    raise_all(errors)
    return Exercise(
        name=path.stem,
        path=path,
        source=text,
        title=root.words("title"),
        data=data,
        samples=samples,
        model=model,
        model_source=json.dumps(block, sort_keys=True),
        total=_total(root, symbols),
        text=template,
        text_place=text_field.place,
        require=require,
        parts=parts,
        pictures={name: file.data for name, file in shelf.files.items()},
        handed_files=tuple(document.data.get("files", ())),
    )


def _model_symbols(model: Model | None) -> set[str]:
    if model is None:
        return set()
    return {s.name for s in default_symbols(model, model.methods[-1], lifted=True)}


def _total(root: Field, symbols: tuple[Symbol, ...]) -> SpecFormula | None:
    entries = dict(root.named("data")).keys()
    definition = next((symbol.definition for symbol in symbols if symbol.name == LENGTH), None)
    if definition is None or LENGTH in entries or not free_names(definition) <= entries:
        return None
    return SpecFormula(definition, root["symbols"][LENGTH].place)


def _read_parts(
    root: Field,
    model: Model | None,
    model_symbols: set[str],
    shared: tuple[Symbol, ...],
    errors: list[GraderError],
) -> tuple[Part, ...]:
    fields = dict(root.named("parts"))
    if len(fields) > PARTS_LIMIT:
        cause = f"There are {len(fields)} parts, and the limit is {PARTS_LIMIT}."
        raise root["parts"].error(cause, "Split the exercise.")
    follow_through = root.get("follow_through", "0.5")
    parts = []
    for part_id, field in fields.items():
        try:
            parts.append(read_part(part_id, field, model, model_symbols, shared, follow_through))
        except ExerciseError as error:
            errors.append(error)
    return tuple(parts)
