"""Read one entry of `parts`, as whichever type of part it is."""

import re
from collections.abc import Set
from itertools import pairwise

from grader.exercise.parts.answer import AnswerTask
from grader.exercise.parts.ask import AskTask
from grader.exercise.parts.base import Task
from grader.exercise.parts.choice import ChoiceTask
from grader.exercise.parts.written import WrittenTask
from grader.exercise.spec.exercise import Mistake, Part
from grader.exercise.spec.fields import Field
from grader.exercise.spec.template import Template
from grader.inference.model.model import Model
from grader.marking.shape import Symbol
from grader.marking.tolerance import DEFAULT_TOLERANCE, Tolerance, read_tolerance

TASKS: tuple[type[Task], ...] = (AskTask, AnswerTask, ChoiceTask, WrittenTask)


def read_part(
    part_id: str,
    field: Field,
    model: Model | None,
    model_symbols: Set[str],
    shared_symbols: tuple[Symbol, ...],
    follow_through: str,
) -> Part:
    task_type = _task_type(field)
    shared = {symbol.name for symbol in shared_symbols}
    symbols = shared_symbols + field.with_names({*model_symbols, *shared}).symbols()
    task = task_type(field, {*model_symbols, *(symbol.name for symbol in symbols)}, model)
    return Part(
        id=part_id,
        place=field.place,
        task=task,
        prompt=field["prompt"].template() if "prompt" in field else None,
        points=float(field.get("points", "1")),
        tolerance=_read_tolerance(field["tolerance"])
        if "tolerance" in field
        else DEFAULT_TOLERANCE,
        follow_through=float(field.get("follow_through", follow_through)),
        symbols=symbols,
        accept=tuple(map(task.read_answer, field.each("accept"))),
        mistakes=tuple(
            Mistake(
                id=name,
                title=name.replace("_", " "),
                message=entry.words("message"),
                tree=task.read_answer(entry["answer"]),
                credit=float(entry.get("credit", "0")),
            )
            for name, entry in field.named("mistakes")
        ),
        follows=tuple(entry.formula() for entry in field.each("follows")),
        hints=_read_hints(field),
        solution=field["solution"].template() if "solution" in field else None,
        unit=_read_unit(field),
        sets_follow_through="follow_through" in field,
    )


def _task_type(field: Field) -> type[Task]:
    present = [task for task in TASKS if task.claims(field)]
    # `answer` is a type of part, and also an option of `choices`.
    main = next(x for x in present if not any(x.key in other.options for other in present))
    for other in TASKS:
        for key in (other.key, *other.options):
            if key in field and key not in (main.key, *main.options):
                is_task = any(key == task.key for task in TASKS)
                fix = "Keep one of them." if is_task else f"It belongs with '{other.key}'."
                raise field[key].error(f"'{key}' cannot be used with '{main.key}'.", fix)
    return main


def _read_unit(field: Field) -> str:
    unit = " ".join(field.words("unit").split())
    if "unit" in field and (not unit or re.match(r"[-+.]?[0-9](?!/)", unit)):
        fix = "Name it as a sheet would, as in 'g/cm', and put any factor in the answer."
        raise field["unit"].error(f"'{unit}' is not a unit.", fix)
    return unit


def _read_hints(field: Field) -> tuple[Template, ...]:
    hints = field.each("hints")
    for first, second in pairwise(hints):
        unquoted = second.keys not in field.document.quoted
        if (
            unquoted
            and first.place == second.place
            and second.raw[0].islower()
            and first.raw[-1].isalnum()
        ):
            cause = f"The comma after '{first.raw[-30:]}' splits one hint into two."
            raise first.error(cause, "Put each hint in single quotes.")
    return tuple(hint.template() for hint in hints)


def _read_tolerance(field: Field) -> Tolerance:
    amounts = {key: field[key] for key in ("relative", "absolute") if key in field}
    amounts = amounts or {"relative": field}
    texts = {key: amount.raw for key, amount in amounts.items()}
    tolerance = read_tolerance(texts, lambda key: amounts[key].place)
    if tolerance.relative >= 1:
        fix = "Use a share below 1, such as 0.01 or 1%, or write '{absolute: 0.5}'."
        raise amounts["relative"].error(f"'{texts['relative']}' is not a usable tolerance.", fix)
    return tolerance
