"""Reading one entry of `parts`."""

import re
from collections.abc import Set
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from flint import fmpq

from grader.errors import did_you_mean
from grader.exercise.data.formulas import work_out
from grader.exercise.spec.exercise import (
    Answer,
    Ask,
    Asked,
    Choice,
    Mistake,
    Option,
    Part,
    Settings,
)
from grader.exercise.spec.fields import Field
from grader.exercise.spec.template import Template
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.formulas import multipliers
from grader.marking.question import Tolerance
from grader.marking.shape import Kind, Symbol
from grader.notation.edit import call, free_names, number
from grader.notation.figures import rational
from grader.notation.tree import Call, Items, Label, Node, Table

# The keys that say what a part asks, each with the keys that go only with it.
_TASK_KEYS = {
    "ask": ("method", "of", "given", "at", "negative", "steps"),
    "choices": ("answer", "several", "shuffle"),
    "answer": ("kind", "up_to", "wrt"),
}
_STEP_KEYS = ("method", "of", "given", "at", "negative")
_ASK_KEYS = {
    Asked.EQUATION: ("method", "of", "given", "negative"),
    Asked.ESTIMATE: ("method", "of", "given", "negative"),
    Asked.POSTERIOR: ("of", "given"),
    Asked.POSTERIOR_MEAN: ("of", "given"),
    Asked.PREDICTIVE: ("of", "given", "at"),
    Asked.EM_STEP: ("method", "of", "given", "at", "steps"),
}
_BAYESIAN = (Asked.POSTERIOR, Asked.POSTERIOR_MEAN, Asked.PREDICTIVE)
_NUMERIC = (Asked.ESTIMATE, Asked.POSTERIOR_MEAN, Asked.PREDICTIVE, Asked.EM_STEP)
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def read_part(
    part_id: str,
    field: Field,
    model: Model | None,
    model_symbols: Set[str],
    shared_symbols: tuple[Symbol, ...],
    follow_through: str,
) -> Part:
    _check_keys(field)
    shared = {symbol.name for symbol in shared_symbols}
    symbols = shared_symbols + field.knowing({*model_symbols, *shared}).symbols()
    symbolic = field.knowing({*model_symbols, *(symbol.name for symbol in symbols)})
    task: Ask | Answer | Choice
    if "ask" in field:
        task = _read_ask(field, model)
        wrong = field if task.at or task.what in _NUMERIC else symbolic
    elif "choices" in field:
        task, wrong = _read_choice(field), field
    else:
        wrong = symbolic if field.get("kind") in (Kind.EXPRESSION, Kind.EQUATION) else field
        task = _read_answer(wrong)
    read = _read_labels if isinstance(task, Choice) else _read_side
    return Part(
        id=part_id,
        place=field.place,
        task=task,
        prompt=field["prompt"].template() if "prompt" in field else None,
        points=float(field.get("points", "1")),
        tolerance=_read_tolerance(field["tolerance"]) if "tolerance" in field else Tolerance(),
        follow_through=float(field.get("follow_through", follow_through)),
        symbols=symbols,
        accept=tuple(read(entry, field) for entry in wrong.each("accept")),
        mistakes=tuple(
            Mistake(
                id=name,
                title=name.replace("_", " "),
                message=entry.words("message"),
                tree=read(entry["answer"], field),
                credit=float(entry.get("credit", "0")),
            )
            for name, entry in wrong.named("mistakes")
        ),
        follows=tuple(entry.formula() for entry in field.each("follows")),
        hints=_read_hints(field),
        solution=field["solution"].template() if "solution" in field else None,
    )


def _check_keys(field: Field) -> None:
    main = next(key for key in _TASK_KEYS if key in field)
    for other, keys in _TASK_KEYS.items():
        for key in (other, *keys):
            if key in field and key not in (main, *_TASK_KEYS[main]):
                fix = "Keep one of them." if key in _TASK_KEYS else f"It belongs with '{other}'."
                raise field[key].error(f"'{key}' cannot be used with '{main}'.", fix)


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


def _read_ask(field: Field, model: Model | None) -> Ask:
    what = Asked(field.get("ask"))
    if model is None:
        cause = f"'ask: {what}' needs a model, and this exercise has none."
        raise field["ask"].error(cause, "Add a 'model', or give this part an 'answer'.")
    allowed = _ASK_KEYS.get(what, _STEP_KEYS)
    for key in _TASK_KEYS["ask"]:
        if key in field and key not in allowed:
            fix = f"Remove it: this ask takes {', '.join(allowed)}."
            raise field[key].error(f"'{key}' has no meaning for 'ask: {what}'.", fix)
    method = Method.MAP if what in _BAYESIAN else Method(field.get("method", Method.MLE))
    if method not in model.methods:
        culprit = field["method" if "method" in field else "ask"]
        cause = f"'{culprit.keys[-1]}: {culprit.raw}' needs a prior, and the model has none."
        raise culprit.error(cause, "Add 'prior' to the model.")
    given = _read_settings(field, "given", field.parameters)
    free = field.parameters - dict(given).keys()
    if not free:
        raise field["given"].error("'given' leaves no parameter unknown.", "Use 'at' instead.")
    extra = set(multipliers(model).values())
    if what is Asked.PREDICTIVE:
        return Ask(what, method, (_read_outcome(field, model),), given)
    of = tuple(_read_of(entry, free | extra) for entry in field.each("of"))
    if what is Asked.ESTIMATOR:
        at = _read_settings(field, "at", model.data_names(method))
    else:
        at = _read_point(field, free, extra)
    return Ask(what, method, of, given, at, field.flag("negative"), int(field.get("steps", "1")))


def _read_point(field: Field, free: Set[str], multipliers: Set[str]) -> Settings:
    at = _read_settings(field, "at", free | multipliers)
    if at and (unset := sorted(free - dict(at).keys())):
        raise field["at"].error(f"'at' gives no value for '{unset[0]}'.", "Add one.")
    return at


def _read_outcome(field: Field, model: Model) -> Node:
    if ("of" in field) == ("at" in field):
        fix = "Give either the next observation, as 'of: 1', or new data, as 'at: {D: 2, N: 3}'."
        raise field.error("What is to be predicted must be said in one way.", fix)
    if "of" in field:
        if any(factor.index is None and factor.observed for factor in model.likelihood):
            cause = "The data are one count, so there is no one next observation."
            raise field["of"].error(cause, "Describe the new data, as in 'at: {D: 1, N: 1}'.")
        return field["of"].formula()
    return Table(_read_settings(field, "at", model.data_names(Method.MLE)))


def _read_of(field: Field, unknowns: Set[str]) -> Node:
    tree = field.knowing(field.parameters | unknowns).formula()
    if not free_names(tree) & unknowns:
        cause = f"'of: {field.raw}' holds no parameter that is unknown here."
        raise field.error(cause, f"Use {' or '.join(sorted(unknowns))}.")
    return tree


def _read_settings(field: Field, key: str, known: Set[str]) -> Settings:
    for name, entry in field.named(key):
        if name not in known:
            fix = did_you_mean(name, known, f"Use {' or '.join(sorted(known))}.")
            raise entry.error(f"'{name}' is not a name that '{key}' can set.", fix)
    return tuple((name, entry.formula()) for name, entry in field.named(key))


def _read_answer(field: Field) -> Answer:
    kind = Kind(field.get("kind")) if "kind" in field else None
    if "up_to" in field and kind is not Kind.EXPRESSION:
        raise field["up_to"].error("'up_to' applies to a formula.", "Add 'kind: expression'.")
    if "wrt" in field and "up_to" not in field and kind is not Kind.EQUATION:
        cause = "'wrt' means nothing by itself."
        raise field["wrt"].error(cause, "Add 'up_to' or 'kind: equation'.")
    wrt = tuple(str(entry.raw) for entry in field.each("wrt"))
    return Answer(_read_side(field["answer"], field), kind, field.get("up_to") or None, wrt)


def _read_formula(field: Field) -> Node:
    """A formula, or one of YAML's words for true and false."""
    word = field.raw.lower() if isinstance(field.raw, str) else ""
    if word in _TRUTHS and field.raw not in field.data_names:
        return call("=", number(_TRUTHS[word]), number(1))
    return field.formula()


def _read_side(entry: Field, part: Field) -> Node:
    """A formula. An equation is kept as the side that equals zero."""
    tree = _read_formula(entry)
    is_equation = "equation" in (part.get("kind"), part.get("ask"))
    if is_equation and isinstance(tree, Call) and tree.function == "=":
        return call("-", *tree.arguments)
    return tree


def _read_choice(field: Field) -> Choice:
    answer = _read_labels(field["answer"], field) if "answer" in field else None
    # Options that read A, B and C would clash with their own letters in any other order.
    letters = ascii_uppercase.startswith("".join(_option_texts(field)).upper())
    shuffle = field.flag("shuffle", not letters)
    choice = Choice(answer=answer, several=field.flag("several"), shuffle=shuffle)
    if isinstance(field["choices"].raw, str):
        choice = replace(choice, labels=field["choices"].formula())
    else:
        choice = replace(choice, options=tuple(map(_read_option, field.each("choices"))))
    if (answer is None) == all(option.right is None for option in choice.options):
        cause = "Which option is right must be said in one way."
        raise field.error(cause, "Give either the part an 'answer', or its options 'right'.")
    return choice


def _option_texts(part: Field) -> list[str]:
    return [option.get("text") or option.raw for option in part.each("choices")]


def _read_option(field: Field) -> Option:
    if isinstance(field.raw, str):
        return Option(field.template())
    right = _read_formula(field["right"]) if "right" in field else None
    return Option(field["text"].template(), right, field.words("message"))


def _read_labels(entry: Field, part: Field) -> Node:
    """The options that an answer names, by their own text or by a formula."""
    if isinstance(entry.raw, list):
        return Items(tuple(_read_labels(entry[n], part) for n in range(len(entry.raw))))
    written_out = isinstance(part["choices"].raw, list)
    return Label(entry.raw) if written_out and entry.raw in _option_texts(part) else entry.formula()


def _read_tolerance(field: Field) -> Tolerance:
    if isinstance(field.raw, str):
        return Tolerance(_read_error(field, relative=True), fmpq(0))
    relative, absolute = (
        _read_error(field[key], key == "relative") if key in field else fmpq(0)
        for key in ("relative", "absolute")
    )
    return Tolerance(relative, absolute)


def _read_error(field: Field, relative: bool) -> fmpq:
    text = re.sub(r" *%$", "/100", field.raw) if relative else field.raw
    tree = replace(field, raw=text).formula()
    value = None if free_names(tree) else work_out(tree, {}, field.place)
    if not isinstance(value, int | fmpq) or value < 0 or (relative and value >= 1):
        fix = "Use a share below 1, such as 0.01 or 1%, or write '{absolute: 0.5}'."
        raise field.error(f"'{field.raw}' is not a usable tolerance.", fix)
    return rational(value)
