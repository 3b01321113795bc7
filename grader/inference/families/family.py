"""The record that describes a family, and a distribution: a family with its arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from grader.inference.symbolic.algebra import tidy
from grader.inference.tape import FLOATS, Numeric, Tape
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import substitute
from grader.notation.evaluate.exact import evaluate
from grader.notation.tree import Name, Node
from grader.notation.values import Value

if TYPE_CHECKING:
    from grader.inference.families.factor import Factor, LineScope

Drawn: TypeAlias = "Value | float | tuple[float, ...] | tuple[tuple[float, ...], ...]"


@dataclass(frozen=True, eq=False)
class Family:
    """Its formulas are in the notation of specs, in the arguments and `x`, the value observed."""

    name: str
    arguments: tuple[str, ...]
    density: str = ""
    support: tuple[str, ...] = ()  # comparisons that x must meet
    requires: tuple[str, ...] = ()  # comparisons that the arguments must meet
    whole: tuple[str, ...] = ()  # which of x and the arguments are whole numbers
    survival: str = ""  # the probability of a value above x
    # For the families that a posterior is recognised as. A moment that does not exist is inf.
    mean: str = ""
    variance: str = ""
    mode: str = ""
    quantile: str = ""  # the value that has the probability x below it
    note: str = ""  # for a prompt, where books differ
    optional: tuple[str, ...] = ()  # the last arguments, if they may be left out
    defaults: Mapping[str, int] = field(default_factory=dict)  # of arguments that are left out
    # Another keyword for an argument: that argument, and its formula in the keyword.
    alternatives: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    size_keyword: str = "size"  # another keyword for the size of a draw
    # Takes a NumPy generator, the size, and the arguments as floats or arrays. For a family with
    # a `factor`, they are the spec's own values.
    draw: Callable[..., Numeric] = field(kw_only=True)
    # Where the value is a vector or a label: the factor for a line `observed ~ family(…)`.
    factor: Callable[[Node, Distribution, LineScope], Factor] | None = None
    # Where the value is a point: takes the arguments, and gives each coordinate's spread.
    spreads: Callable[..., Sequence[float]] | None = None
    on_simplex: bool = False  # a value's entries are positive and add up to 1

    def broken_requirement(self, arguments: Sequence[Numeric]) -> str | None:
        """The first of `requires` that these floats, or arrays of them, do not meet."""
        verdicts = zip(self.requires, self._requirements(arguments), strict=True)
        return next((text for text, met in verdicts if not met.all()), None)

    @cached_property
    def _requirements(self) -> Callable[[Sequence[Numeric]], list[Numeric]]:
        tape = Tape([*map(Name, self.arguments)])
        slots = [tape.record(formula_tree(text)) for text in self.requires]
        run = tape.bind(evaluate, FLOATS)
        return lambda arguments: run([*map(np.asarray, arguments)], slots)


@dataclass(frozen=True, slots=True)
class Distribution:
    family: Family
    arguments: tuple[Node, ...]

    def formula(self, text: str, x: Node) -> Node:
        """One of the family's formulas, for these arguments and the value `x`."""
        names = dict(zip(self.family.arguments, self.arguments, strict=False))
        return tidy(substitute(formula_tree(text), {**names, "x": x}))
