"""The public side of a question: all that is needed to read an answer, and nothing of the key."""

from dataclasses import dataclass
from enum import StrEnum

from grader.notation.tree import Node


class Kind(StrEnum):
    NUMBER = "number"
    EXPRESSION = "expression"
    EQUATION = "equation"
    VECTOR = "vector"
    TABLE = "table"
    SET = "set"
    CHOICE = "choice"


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


@dataclass(frozen=True, slots=True)
class Shape:
    kind: Kind
    symbols: tuple[Symbol, ...] = ()
    wrt: tuple[str, ...] = ()  # an equation's unknown, or what `up_to` must be free of
    up_to: str | None = None  # "constant" or "factor"
    length: int | None = None  # of a vector
    labels: tuple[str, ...] = ()  # of a table, or a choice's letters
    several: bool = False  # a choice may take more than one letter
    expanded_log: bool = False  # ln( the likelihood ) is invalid: the logarithm must be taken
