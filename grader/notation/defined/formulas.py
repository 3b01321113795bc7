"""Calls of defined functions: their arguments put in order, and their formulas as trees."""

from collections.abc import Callable, Sequence
from functools import cache

from grader.errors import did_you_mean
from grader.notation.defined.definition import FLAGS, LOG, LOG_P, LOWER_TAIL, Definition
from grader.notation.defined.table import DEFINITIONS, STATISTICS
from grader.notation.edit import (
    call,
    free_entries,
    map_children,
    nodes,
    number,
    numeric,
    replace_nodes,
    substitute,
)
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Constant, Name, Node

Keywords = Sequence[tuple[str, Node]]
# The t distribution with infinite degrees of freedom, as tables of it end.
_LIMITS = {"dt": "dnorm", "pt": "pnorm", "qt": "qnorm"}


@cache
def formula_tree(text: str) -> Node:
    """The tree of a formula that is written in our own source, and so is read once."""
    from grader.notation.parse.reader import read_formula  # which imports this module

    return read_formula(text)


def bound_call(function: str, arguments: Sequence[Node], keywords: Keywords, at: int) -> Call:
    """The call with its numbers in R's order, and as keywords only the flags that are changed."""
    definition = DEFINITIONS[function]
    defaults = definition.defaults
    usage = f"Write {function}({definition.arguments})."
    order = (*defaults, *(definition.flags if definition.flags_in_order else ()))
    if function in STATISTICS:
        order = order[: definition.vectors]  # R's var(x, y) is a covariance, and no ddof.
    named = _named(function, keywords, usage, at)
    unnamed = [name for name in order if name not in named]
    if len(arguments) > len(unnamed):
        raise NotationError(f"'{function}' is given too many arguments.", usage, at)
    given = dict(zip(unnamed, arguments, strict=False)) | named
    if function == "dmultinom" and "x" in given:
        given.setdefault("size", call("sum", given["x"]))
    for name, default in defaults.items():
        if default is None and name not in given:
            raise NotationError(f"'{function}' needs its argument '{name}'.", usage, at)
    names = list(defaults)
    while names[-1] not in given:
        names.pop()
    values = [given.get(name) or number(defaults[name] or 0) for name in names]
    for keyword in named.keys() & definition.alternatives.keys():
        name, formula = definition.alternatives[keyword]
        values[names.index(name)] = substitute(formula_tree(formula), given)
    flags = tuple(
        (flag, number(int(not FLAGS[flag])))
        for flag in definition.flags
        if flag in given and _truth(flag, given[flag], at) != FLAGS[flag]
    )
    if function in _LIMITS and values[1] == Constant("inf"):
        return Call(_LIMITS[function], (values[0],), flags, at)
    return Call(function, tuple(values), flags, at)


def _named(function: str, keywords: Keywords, usage: str, at: int) -> dict[str, Node]:
    """The keywords in full. One that stands for another argument takes that one's place too."""
    definition = DEFINITIONS[function]
    known = (*definition.defaults, *definition.flags, *definition.alternatives)
    named: dict[str, Node] = {}
    for typed, value in keywords:
        # R takes the start of a name for the name: lower=FALSE.
        start = typed.replace("_", ".")
        meant = [typed] if typed in known else [name for name in known if name.startswith(start)]
        if len(meant) != 1:
            fix = did_you_mean(typed, known, usage)
            raise NotationError(f"'{function}' has no argument '{typed}'.", fix, at)
        for name in (meant[0], *definition.alternatives.get(meant[0], ())[:1]):
            if name in named:
                raise NotationError(f"'{function}' is given its {name} twice.", usage, at)
            named[name] = value
    return named


def _truth(flag: str, value: Node, at: int) -> bool:
    if numeric(value) not in (0, 1):
        raise NotationError(f"'{flag}' is TRUE or FALSE.", f"Write {flag}=TRUE.", at)
    return numeric(value) == 1


def all_arguments(tree: Call) -> dict[str, Node]:
    """Each argument under its name in the formulas, with the defaults filled in."""
    definition = DEFINITIONS[tree.function]
    defaults = list(definition.defaults.values())[len(tree.arguments) :]
    values = (*tree.arguments, *(number(default or 0) for default in defaults))
    return dict(zip(definition.names, values, strict=True))


def formulas_of(tree: Call) -> tuple[list[tuple[Node, Node]], Node]:
    """For the tail that the call asks for: the edge cases, and the formula for all others."""
    definition = DEFINITIONS[tree.function]
    upper = LOWER_TAIL in dict(tree.keywords)
    edges = definition.upper_edges if upper else definition.edges
    formula = formula_tree(definition.upper if upper else definition.formula)
    return [(formula_tree(test), formula_tree(value)) for test, value in edges], formula


def without_log(tree: Call) -> Node:
    """A call with `log=TRUE` or `log.p=TRUE` as a formula that has neither."""
    others = tuple(pair for pair in tree.keywords if pair[0] not in (LOG, LOG_P))
    if others == tree.keywords:
        return tree
    first, *rest = tree.arguments
    if tree.function.startswith("q"):
        return Call(tree.function, (call("exp", first), *rest), others, tree.at)
    return call("ln", Call(tree.function, tree.arguments, others, tree.at))


def other_tail(tree: Node) -> Node | None:
    """1 minus a distribution function, as a formula that does not cancel far out."""
    match tree:
        case Call("Phi" | "sigmoid" as function, (x,)):
            return call(function, call("neg", x))
        case Call(function, arguments, keywords) if function[0] == "p" and function in DEFINITIONS:
            if LOG_P not in dict(keywords):
                return Call(function, arguments, () if keywords else ((LOWER_TAIL, number(0)),))
    return None


def expanded(tree: Node) -> Node:
    """The tree with each defined function's formula in its place, for algebra and calculus."""
    if not any(isinstance(node, Call) and node.function in DEFINITIONS for node in nodes(tree)):
        return tree
    tree = map_children(tree, expanded)
    if not isinstance(tree, Call) or not _has_formula(DEFINITIONS.get(tree.function)):
        return tree
    if (plain := without_log(tree)) is not tree:
        return expanded(plain)
    edges, formula = formulas_of(tree)
    for test, value in reversed(edges):
        # Algebra takes a value to be finite, and a count to be whole.
        assert isinstance(test, Call)
        if test.function in _OPPOSITES and Constant("inf") not in nodes(test):
            formula = call("if", call(_OPPOSITES[test.function], *test.arguments), formula, value)
    return substitute(expanded(formula), all_arguments(tree))


_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def _has_formula(definition: Definition | None) -> bool:
    return definition is not None and not definition.vectors and not definition.search_from


def as_sums(tree: Call, entry_of: Callable[[Node], Node]) -> Node:
    """`var`, `sd`, `cov` or `cor` as sums, if `entry_of` can write each list entry by entry."""
    definition = DEFINITIONS[tree.function]
    values = all_arguments(tree)
    values |= {name: entry_of(values[name]) for name in definition.names[: definition.vectors]}
    entries = [free_entries(values[name]) for name in definition.names[: definition.vectors]]
    if not all(entries):
        return tree
    size: Node = call("len", Name(entries[0][0].name))
    if values.get("ddof", number(0)) != number(0):
        size = call("-", size, values["ddof"])
    divisor = formula_tree("len(x) - ddof")
    formula = formula_tree(definition.formula)
    formula = replace_nodes(formula, lambda node: Name("size") if node == divisor else None)
    return substitute(formula, values | {"size": size})
