"""The law of one observation: what is random in a line of the likelihood, and over what range."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor, slack
from grader.inference.families.family import Distribution
from grader.inference.model.model import Data, Method, Model, compiled
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import ONE, is_negated, rewrite, terms
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import ANY, POSITIVE, never_negative
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import call, free_entries, free_names, map_children
from grader.notation.figures import rational
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction
from grader.notation.values import Value, members

# A space keeps these apart from any name in a spec.
X = Name("the observation")
_OWN = "its own "


class NoExpectation(ExerciseError):
    """The model does not say enough to average over the data, or the average is not finite."""


@dataclass(frozen=True, eq=False)
class Observation:
    """Its formulas are in `X`, and in `own(name)` for its entry of each covariate."""

    name: str  # of the data that it is an entry of
    density: Node
    size: Node = ONE  # how many there are
    low: Node | None = None
    high: Node | None = None
    is_whole: bool = False
    is_vector: bool = True
    outcomes: tuple[Node, ...] = ()  # the values of a categorical one
    counts: str = ""  # the vector that counts those
    distribution: Distribution | None = None  # if `density` is that of a family
    known: Facts = field(kw_only=True)

    @cached_property
    def covariates(self) -> tuple[str, ...]:
        trees = Items((self.density, *filter(None, (self.low, self.high))))
        return tuple(sorted(filter(None, map(vector_of, free_names(trees)))))

    @property
    def is_never_negative(self) -> bool:
        return self.low is not None and never_negative(self.low, self.known.known)

    @cached_property
    def log_density(self) -> Node:
        """Safe from overflow in floats."""
        known = {**self.known.known, X: POSITIVE if self.is_never_negative else ANY}
        return rewrite(logarithm(self.density, Facts(known, self.known.lengths)), _by_lgamma)

    def count(self, values: Data) -> int:
        size = compiled(self.size)(values)
        assert not isinstance(size, str | tuple | dict)
        return int(rational(size))

    def rows(self, values: Data) -> Iterator[dict[str, Value]]:
        """The values for each observation in turn, or once for all if they have one law."""
        for row in range(self.count(values) if self.covariates else 1):
            entries = {own(name).name: members(values[name])[row] for name in self.covariates}
            yield {**values, **entries}


def own(vector: str) -> Name:
    return Name(_OWN + vector)


def vector_of(name: str) -> str:
    """The inverse of `own`; empty for any other name."""
    return name.removeprefix(_OWN) if name.startswith(_OWN) else ""


def for_one(tree: Node, index: str | None, variable: str) -> Node:
    """A formula in the entries at a free index, as one in `X` and the covariates."""
    if isinstance(tree, Entry) and tree.index == index:
        return X if tree.name == variable else own(tree.name)
    if index is None and tree == Name(variable):
        return X
    if isinstance(tree, Reduction) and tree.index == index:
        return tree
    return map_children(tree, lambda child: for_one(child, index, variable))


def as_entries(observation: Observation) -> Mapping[str, Node]:
    """The substitution that undoes `for_one`."""
    name = observation.name
    entries: dict[str, Node] = {own(v).name: Entry(v, "i") for v in observation.covariates}
    return {X.name: Entry(name, "i") if observation.is_vector else Name(name), **entries}


def sources(model: Model, tree: Node) -> frozenset[str]:
    """The names in a formula, and the data that the model's own names are made from."""
    names = free_names(tree)
    for symbol in reversed(model.derived):
        is_length = Name(symbol.name) in model.lengths.values()
        if symbol.name in names and symbol.definition is not None and not is_length:
            names |= free_names(symbol.definition)
    return names


def implied_ends(model: Model, factor: Factor) -> Iterator[Node]:
    """A typed density such as 2(θ − x)/θ² is 0 beyond θ, whether or not its author says so."""
    for condition in region(model, Method.MLE).conditions if factor.written is None else ():
        match sorted(terms(slack(condition)), key=is_negated):
            case [Name(name), Call("neg", (Entry() as seen,))] | [
                Entry() as seen,
                Call("neg", (Name(name),)),
            ] if name in model.names and seen in free_entries(factor.density):
                yield condition


def _by_lgamma(node: Node) -> Node:
    def log_factorial(n: Node) -> Node:
        return call("lgamma", call("+", n, ONE))

    match node:
        case Call("ln", (Call("gamma", (u,)),)):
            return call("lgamma", u)
        case Call("ln", (Call("factorial", (n,)),)):
            return log_factorial(n)
        case Call("ln", (Call("binomial", (n, k)),)):
            below = call("+", log_factorial(k), log_factorial(call("-", n, k)))
            return call("-", log_factorial(n), below)
    return node
