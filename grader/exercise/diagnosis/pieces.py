"""The pieces of a formula: finding them, replacing one, and naming one in a message."""

from collections.abc import Callable, Iterator, Sequence
from operator import is_

from grader.document.passage import listed
from grader.exercise.diagnosis.floats import is_open
from grader.exercise.spec.model_calls import is_estimate, is_model_call
from grader.inference.symbolic.algebra import (
    ONE,
    is_negated,
    negate,
    plain_factors,
    plain_product,
    plain_sum,
    terms,
)
from grader.notation.edit import children, free_names, map_children
from grader.notation.print.text import plain
from grader.notation.tree import Call, Constant, Entry, Name, Node, Number, Reduction

_MOST_SYMBOLS_NAMED = 3
FUNCTION_WORDS = {
    "ln": "logarithm",
    "log2": "logarithm",
    "log10": "logarithm",
    "exp": "exponential",
    "sqrt": "square root",
    "abs": "absolute value",
    "factorial": "factorial",
    "binomial": "binomial coefficient",
    "gamma": "gamma function",
    "^": "power",
}
REDUCTION_WORDS = {
    "sum": "sum",
    "mean": "mean",
    "prod": "product",
    "max": "largest value",
    "min": "smallest value",
    "median": "median",
}


def is_leaf(tree: Node) -> bool:
    return not isinstance(tree, Call | Reduction)


def pieces(tree: Node) -> tuple[Sequence[Node], Callable[[Sequence[Node]], Node]]:
    """The parts in which a slip can be made, and how to put them together again."""
    match tree:
        case Call("+" | "-"):
            # A term's sign belongs to the sum, whose slips deal with it.
            signs = [is_negated(x) for x in terms(tree)]

            def signed(parts: Sequence[Node]) -> list[Node]:
                return [negate(x) if sign else x for x, sign in zip(parts, signs, strict=True)]

            return signed(terms(tree)), lambda parts: plain_sum(signed(parts))
        case Call("*"):
            return plain_factors(tree), plain_product
        case Call(function, arguments) if is_open(tree):
            return arguments, lambda parts: Call(function, tuple(parts))
        case Reduction(function, index, body) if is_open(tree):
            return [body], lambda parts: Reduction(function, index, parts[0])
    return (), plain_product


def open_nodes(tree: Node) -> Iterator[Node]:
    """Every node, but for those inside one that is evaluated whole."""
    yield tree
    for child in children(tree) if is_open(tree) else ():
        yield from open_nodes(child)


def everywhere(tree: Node, changes: dict[Node, Node]) -> Node:
    """What does not change stays the same object, which a tape then records only once."""
    for old, new in changes.items():  # Comparing stops at a difference, and hashing does not.
        if tree == old:
            return new
    if not is_open(tree):
        return tree
    changed = map_children(tree, lambda child: everywhere(child, changes))
    return tree if all(map(is_, children(changed), children(tree))) else changed


def spliced(parts: Sequence[Node], position: int, *new: Node) -> list[Node]:
    """The parts, with the new ones in place of the one at this position."""
    return [*parts[:position], *new, *parts[position + 1 :]]


def called(tree: Node, noun: str = "part") -> str:
    """Words that point to a piece of a formula, and do not write it out."""
    tree = negate(tree) if is_negated(tree) else tree
    match tree:
        case Name(name) | Entry(name, str()):
            return f"«{name}»"
        case Entry() | Constant() | Number():
            return plain(tree)
        case Call() if is_model_call(tree):
            return "the estimate" if is_estimate(tree) else "a quantity from the model"
        case Call("len"):
            return "the number of values"
        case Call("^", (Name(name) | Entry(name, str()), _)):
            return f"the power of «{name}»"
        case Call("-", (one, rest)) if one == ONE and isinstance(rest, Name):
            return f"1 − «{rest.name}»"
        case Call(function) if function in FUNCTION_WORDS:
            noun = FUNCTION_WORDS[function]
        case Reduction(function):
            noun = REDUCTION_WORDS[function]
            if isinstance(tree.body, Entry):
                return f"the {noun} of «{tree.body.name}»"
    return f"the {noun} with {symbols}" if (symbols := _symbols(tree)) else f"one {noun}"


def _symbols(tree: Node) -> str:
    names = sorted(free_names(tree))
    return listed([f"«{name}»" for name in names]) if len(names) <= _MOST_SYMBOLS_NAMED else ""
