"""The public side of a question: all that is needed to read an answer, and nothing of the key."""

from dataclasses import dataclass, fields
from typing import Any

from grader.notation.storage import tree_from_json, tree_to_json
from grader.notation.tree import Node

FORMULA_FIELDS = ("min", "max", "length", "total", "definition")


@dataclass(frozen=True, slots=True)
class Symbol:
    """A name that an answer may use. Real bounds are open and integer bounds closed."""

    name: str
    min: Node | None = None
    max: Node | None = None
    integer: bool = False
    length: Node | None = None
    total: Node | None = None
    definition: Node | None = None  # N = sum(c_i): its value follows from other symbols
    meaning: str = ""

    @property
    def is_estimate(self) -> bool:
        """Whether the sheet says that it stands for an estimate, so that it may wear a hat."""
        return self.length is None and ("estimat" in self.meaning or "fitted" in self.meaning)

    def formulas(self) -> dict[str, Node]:
        """The fields that are given as formulas."""
        return {key: tree for key in FORMULA_FIELDS if (tree := getattr(self, key))}


@dataclass(frozen=True, slots=True)
class Shape:
    kind: str  # one of kinds.KIND_NAMES
    symbols: tuple[Symbol, ...] = ()
    wrt: tuple[str, ...] = ()  # an equation's unknown, or what `up_to` must be free of
    up_to: str | None = None  # "constant" or "factor"
    length: int | None = None  # of a vector, or a matrix's rows
    labels: tuple[str, ...] = ()  # of a table, or a choice's letters
    several: bool = False  # a choice may take more than one letter
    expanded_log: bool = False  # ln( the likelihood ) is invalid: the logarithm must be taken
    may_end_in_zero: bool = False  # of `dL/dx = 2x - 1 = 0`, the formula before the 0 is read
    option_texts: tuple[str, ...] = ()  # of a choice: what may be typed in place of each letter
    cancelled: tuple[str, ...] = ()  # symbols whose factorials must have been cancelled
    unit: str = ""  # any spelling of it is dropped from an answer, and another unit is invalid
    words: str = ""  # of the exercise's wording, with spaces between: these may follow a number
    prompt: str = ""  # the words of the question, in lower case: an answer may echo them
    entry_names: tuple[str, ...] = ()  # of a vector, where its entries are named parameters
    entrywise: bool = False  # a formula for entry i is asked for, so a whole vector stands for that
    written_out: bool = False  # a density is to be written out, so its name, as dnorm, is invalid
    columns: int | None = None  # of a matrix
    multiline: bool = False  # its lines are kept apart, so it gets a tall box


def shape_to_json(shape: Shape) -> dict[str, Any]:
    data = {field.name: getattr(shape, field.name) for field in fields(shape)}
    return data | {"symbols": [_symbol_to_json(symbol) for symbol in shape.symbols]}


def _symbol_to_json(symbol: Symbol) -> dict[str, Any]:
    formulas = {key: tree_to_json(tree) for key, tree in symbol.formulas().items()}
    return {"name": symbol.name, "integer": symbol.integer, "meaning": symbol.meaning} | formulas


def shape_from_json(data: dict[str, Any]) -> Shape:
    """Raises ValueError, KeyError or TypeError for data that `shape_to_json` did not make."""
    symbols = (
        Symbol(
            **symbol | {key: tree_from_json(symbol[key]) for key in FORMULA_FIELDS if key in symbol}
        )
        for symbol in data["symbols"]
    )
    lists: dict[str, Any] = {key: tuple(x) for key, x in data.items() if isinstance(x, list)}
    lists["symbols"] = tuple(symbols)
    return Shape(**data | lists)
