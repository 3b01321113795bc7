"""Read symbols from the fields that declare them."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from grader.errors import ExerciseError, did_you_mean
from grader.marking.shape import FORMULA_FIELDS, Symbol
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError
from grader.notation.tree import Node

_FIELDS = (*FORMULA_FIELDS, "integer", "meaning")


def read_symbols(declared: Mapping[str, Mapping[str, object]]) -> tuple[Symbol, ...]:
    """Each name's fields hold numbers, or formulas in the other names."""
    for name, fields in declared.items():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            fix = "Use ASCII letters, digits and _, as in theta or mu_0."
            raise ExerciseError(f"'{name}' cannot be a symbol's name.", fix)
        if not isinstance(fields, Mapping):
            raise ExerciseError(f"The symbol '{name}' needs fields, such as min and max.")
        for key in fields.keys() - _FIELDS:
            fix = did_you_mean(key, _FIELDS, f"The fields are {', '.join(_FIELDS)}.")
            raise ExerciseError(f"The symbol '{name}' has an unknown field '{key}'.", fix)
    vectors = [name for name, fields in declared.items() if fields.get("length") is not None]

    def formula(name: str, key: str) -> Node:
        try:
            return read_formula(str(declared[name][key]), declared, (), vectors)
        except NotationError as error:
            raise ExerciseError(f"In the {key} of '{name}': {error}") from error

    return tuple(read_symbol(name, declared[name], partial(formula, name)) for name in declared)


def read_symbol(name: str, fields: Mapping[str, object], formula: Callable[[str], Node]) -> Symbol:
    """`formula` reads the field under a key, with whatever names the caller allows."""
    formulas = {key: formula(key) for key in FORMULA_FIELDS if fields.get(key) is not None}
    integer = str(fields.get("integer")).lower() in ("true", "yes")
    return Symbol(name, integer=integer, meaning=str(fields.get("meaning") or ""), **formulas)
