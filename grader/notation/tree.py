"""The one tree that holds answers, references, data formulas, likelihoods and priors.

`at` is the offset in the text as typed. It is for messages, and never affects equality.
No node ever changes. Some say so with `Final`, as frozen ones are slow to make, and `free` is
filled in when it is first needed.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, TypeAlias

from flint import fmpq


@dataclass(slots=True)
class Number:
    value: Final[fmpq]
    # The decimal as typed ("0.6930", "2.7e-5"), which alone knows its significant figures.
    decimal: Final[str | None] = field(default=None, compare=False)

    def __hash__(self) -> int:
        # An fmpq hashes by way of a Fraction, which is slow.
        return hash((self.value.p, self.value.q))


@dataclass(frozen=True, slots=True)
class Constant:
    name: str  # "pi", "e" or "inf"


@dataclass(frozen=True, slots=True)
class Name:
    """A declared scalar or a whole vector, in ASCII (`theta`); also a sum's index as a value."""

    name: str
    at: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Entry:
    """`x_i`, or `x_2`: one entry of a vector, counted from 1."""

    name: str
    index: str | int
    at: int = field(default=0, compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Call:
    """An operator or a function.

    Operators are `+ - * / ^`, `neg`, `= != < <= > >=`, `and or not`, and `at` for `table["a"]`.
    `+` and `*` take two or more arguments. `min` and `max` here take scalars.
    """

    function: Final[str]
    arguments: Final[tuple[Node, ...]]
    keywords: Final[tuple[tuple[str, Node], ...]] = ()
    at: Final[int] = field(default=0, compare=False)
    free: Free | None = field(default=None, compare=False, repr=False, init=False)


@dataclass(slots=True, unsafe_hash=True)
class Reduction:
    """`sum`, `prod`, `mean`, `min` or `max` of a body over an index; `mean(x)` is `mean(x_i)`."""

    function: Final[str]
    index: Final[str]
    body: Final[Node]
    # First and last index, where given. Otherwise the vectors in the body set the range.
    limits: Final[tuple[Node, Node] | None] = None
    at: Final[int] = field(default=0, compare=False)
    free: Free | None = field(default=None, compare=False, repr=False, init=False)


@dataclass(frozen=True, slots=True)
class Label:
    text: str


@dataclass(frozen=True, slots=True)
class Items:
    """A list, a vector, a pair, the members of a set, or the options chosen."""

    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[str, Node], ...]


# The names that a tree needs values for, and the entries whose index no sum in it binds.
Free: TypeAlias = tuple[frozenset[str], tuple[Entry, ...]]
Node: TypeAlias = Number | Constant | Name | Entry | Call | Reduction | Label | Items | Table
