"""The parameter space: the bounds that the spec declares, and those that its densities imply."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.inference.families.factor import sides, slack
from grader.inference.model.model import Method, Model, cached_on_model
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    depends,
    distribute,
    divide,
    factors,
    is_negated,
    multiply,
    negate,
    split,
    subtract,
    terms,
    tidy,
)
from grader.inference.symbolic.calculus import NoDerivative, differentiate
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import (
    ANY,
    POSITIVE,
    Interval,
    Known,
    interval,
    never_negative,
    overlap,
)
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    nodes,
    numeric,
    substitute,
    uses_index,
)
from grader.notation.tree import Call, Entry, Name, Node, Reduction


@dataclass(frozen=True, slots=True)
class Region:
    facts: Facts
    # For each parameter, formulas in the data that it cannot be below, and cannot be above.
    lows: Mapping[str, tuple[Node, ...]]
    highs: Mapping[str, tuple[Node, ...]]
    joint: tuple[Node, ...]  # formulas in the parameters that must not be negative
    conditions: tuple[Node, ...]  # every comparison, those on the data alone included

    def bounds(self, name: str) -> tuple[Node | None, Node | None]:
        return extreme("max", self.lows[name]), extreme("min", self.highs[name])


def extreme(function: str, trees: Sequence[Node]) -> Node | None:
    return call(function, *trees) if len(trees) > 1 else next(iter(trees), None)


@cached_on_model
def region(model: Model, method: Method) -> Region:
    stated = [*_declared(model), *(c for f in model.factors(method) for c in f.conditions)]
    stated = list(dict.fromkeys(map(_simplified, stated)))
    first = Facts(_known(stated), model.lengths)
    formulas = [factor.density for factor in model.factors(method) if factor.written is None]
    implied = [
        condition
        for density in formulas
        for node in nodes(logarithm(density, first))
        for condition in _needed_by(node, real=set(model.names) - model.whole_names)
        if not never_negative(slack(condition), first.known)
    ]
    conditions = tuple(dict.fromkeys([*stated, *implied]))
    lows: dict[str, list[Node]] = {name: [] for name in model.names}
    highs: dict[str, list[Node]] = {name: [] for name in model.names}
    others = []
    for condition in conditions:
        match sorted(free_names(condition) & set(model.names)):
            case []:
                continue
            case [name] if (bound := bound_on(name, condition, name in model.lengths)) is not None:
                (lows if bound[0] else highs)[name].append(bound[1])
            case _:
                others.append(condition)
    simple = _known(condition for condition in conditions if condition not in others)
    on_data = _known(condition for condition in conditions if not depends(condition, model.names))
    return Region(
        Facts(_known(conditions), model.lengths),
        {name: tightest(trees, on_data, lower=True) for name, trees in lows.items()},
        {name: tightest(trees, on_data, lower=False) for name, trees in highs.items()},
        tuple(dict.fromkeys(slack(c) for c in others if not never_negative(slack(c), simple))),
        conditions,
    )


def _needed_by(node: Node, real: Collection[str]) -> list[Node]:
    """What a function in a log-density asks of its arguments."""
    # A factorial of a real number is a gamma function, which reaches down to -1.
    least = negate(ONE) if depends(node, real) else ZERO
    match node:
        case Call("ln" | "gamma", (u,)):
            return [call(">=", u, ZERO)]
        case Call("factorial", (n,)):
            return [call(">=", n, least)]
        case Call("binomial", (n, k)):
            return [call(">=", k, least), call(">=", subtract(n, k), least)]
    return []


def _declared(model: Model) -> Iterable[Node]:
    for parameter in model.parameters:
        own = model.variable(parameter.name)
        if parameter.min is not None:
            yield call(">=", own, parameter.min)
        if parameter.max is not None:
            yield call("<=", own, parameter.max)


def _simplified(condition: Node) -> Node:
    """`1/s > 0` and `sqrt(v) > 0` say only that `s` and `v` are positive."""
    greater, lesser = sides(condition)
    coefficient, powers = factors(greater)
    if lesser != ZERO or coefficient <= 0 or len(powers) != 1:
        return condition
    match powers[0]:
        case Call("sqrt", (inner,)), _:
            return _simplified(call(">", inner, ZERO))
        case base, exponent if numeric(exponent) == -1:
            return _simplified(call(">", base, ZERO))
    return condition


def _known(conditions: Iterable[Node]) -> Known:
    known: dict[Node, Interval] = {}

    def learn(tree: Node, within: Interval) -> None:
        key = Name(tree.name) if isinstance(tree, Entry) and isinstance(tree.index, str) else tree
        known[key] = overlap(known.get(key, ANY), within)

    # Twice, so that the order of `x >= 0` and `theta >= x` does not matter.
    for condition in 2 * list(conditions):
        greater, lesser = sides(condition)
        learn(greater, (interval(lesser, known)[0], ANY[1]))
        learn(lesser, (ANY[0], interval(greater, known)[1]))
        learn(slack(condition), POSITIVE)
    return known


def is_excluded(model: Model, name: str, bound: Node) -> bool:
    """Whether the model is no distribution with the parameter at this bound, as with sd = 0."""

    def vanishes(tree: Node) -> bool:
        if isinstance(tree, Call) and tree.function == "sqrt":
            return vanishes(tree.arguments[0])
        is_divided = any(isinstance(x, Call) and x.function == "/" for x in nodes(tree))
        return not is_divided and tidy(substitute(tree, {name: bound})) == ZERO

    for factor in model.likelihood:
        strict = (c for c in factor.conditions if isinstance(c, Call) and c.function in ("<", ">"))
        # The density of one observation cannot be 0 whatever is observed, nor be infinite.
        bases = [
            base
            for base, exponent in factors(factor.density)[1]
            if free_names(exponent) <= set(model.names) and (factor.index or is_negated(exponent))
        ]
        inner = (x for x in nodes(factor.density) if isinstance(x, Call) and x.function == "/")
        bases += (x.arguments[1] for x in inner if isinstance(x.arguments[1], Name))
        if any(map(vanishes, (*map(slack, strict), *bases))):
            return True
    return False


def bound_on(name: str, condition: Node, vector: bool) -> tuple[bool, Node] | None:
    """A comparison solved for a name: whether it is a lower bound, and the bound."""
    gap = slack(condition)
    indices = free_indices(gap)
    if vector and len(indices) != 1:
        return None
    own = Entry(name, indices[0]) if vector else Name(name)
    try:
        slope = differentiate(gap, own)
    except NoDerivative:
        return None
    rest = add(*_multiplied_out(gap), negate(multiply(slope, own)))
    if not (size := numeric(slope)) or depends(rest, [name]) or (vector and free_indices(rest)):
        return None
    bound = distribute(divide(negate(ONE), slope), rest)
    for index in free_indices(bound):
        bound = over_entries("max" if size > 0 else "min", index, bound)
    return size > 0, bound


def _multiplied_out(tree: Node) -> Iterable[Node]:
    for term in terms(tree):
        bracket, scale = split(term, lambda node: len(terms(node)) > 1)
        yield distribute(scale, bracket)


def over_entries(function: str, index: str, body: Node) -> Node:
    """The `min` or `max` of a body, with the terms and numbers that do not vary taken outside."""
    varying = add(*(term for term in terms(body) if uses_index(term, index)))
    fixed = [term for term in terms(body) if not uses_index(term, index)]
    inside, scale = split(varying, lambda node: bool(free_names(node)))
    if is_negated(scale):
        function = "min" if function == "max" else "max"
    return add(multiply(scale, Reduction(function, index, inside)), *fixed)


def tightest(bounds: Sequence[Node], known: Known, lower: bool) -> tuple[Node, ...]:
    """The bounds without those that another is sure to be stricter than."""
    kept = list(dict.fromkeys(bounds))
    for bound in tuple(kept):
        if lower and (both := _either_sign(bound, kept)) is not None:
            kept = [other for other in kept if other not in (bound, both[0])] + [both[1]]
    for bound in tuple(kept):
        low, high = interval(bound, known)
        others = [interval(other, known) for other in kept if other != bound]
        if any(other[0] >= high if lower else other[1] <= low for other in others):
            kept.remove(bound)
    return tuple(kept)


def _either_sign(bound: Node, others: Sequence[Node]) -> tuple[Node, Node] | None:
    """The bound that pairs with `max(u)` to make `max(abs(u))`, and that formula."""
    if isinstance(bound, Reduction) and bound.function == "max" and bound in others:
        mirror = over_entries("max", bound.index, add(negate(bound.body)))
        if mirror in others:
            # The way round that starts with the observation: y_i - b*x_i.
            body = min(
                bound.body, add(negate(bound.body)), key=lambda u: len([*nodes(terms(u)[0])])
            )
            return mirror, Reduction("max", bound.index, apply("abs", body))
    return None
