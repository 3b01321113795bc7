"""Turn one line of a likelihood or a prior into a factor: a density and its conditions."""

from dataclasses import replace

from grader.errors import ExerciseError
from grader.inference.families.factor import (
    Factor,
    LineScope,
    adds_to_one,
    cells_of,
    hidden_states,
    index_of,
    sides,
    slack,
)
from grader.inference.families.family import Distribution
from grader.inference.families.table import FAMILIES, bind
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    depends,
    factors,
    multiply,
    power,
    product,
    subtract,
    tidy,
)
from grader.notation.edit import call, children, free_indices, nodes
from grader.notation.functions import INCOMPLETE, ORDERINGS
from grader.notation.print.text import plain
from grader.notation.tree import Call, Items, Label, Name, Node


def from_formula(formula: Node, scope: LineScope) -> Factor:
    """A density given as a formula. A comparison among its factors marks its support."""
    coefficient, powers = factors(tidy(scope.per_entry(formula, index_of(formula))))
    conditions: list[Node] = []
    kept = []
    for base, exponent in powers:
        if isinstance(base, Call) and base.function == "if" and base.arguments[2] == ZERO:
            inner = from_formula(base.arguments[1], scope)
            conditions += (*_comparisons(base.arguments[0]), *inner.conditions)
            kept.append((inner.density if inner.conditions else base.arguments[1], exponent))
        elif isinstance(base, Call) and base.function in (*ORDERINGS, "and"):
            conditions += _comparisons(base)
        else:
            kept.append((base, exponent))
    density = product(coefficient, kept)
    return Factor(
        density, conditions=tuple(conditions), hidden=hidden_states([(e, base) for base, e in kept])
    )


def _comparisons(condition: Node) -> list[Node]:
    match condition:
        case Call("and", parts):
            return [comparison for part in parts for comparison in _comparisons(part)]
        case Call(function) if function in ORDERINGS:
            return [condition]
    return [call(">", condition, ZERO)]


def from_family(observed: Node, written: Call, scope: LineScope) -> Factor:
    """A line `observed ~ family(…)`."""
    if (family := FAMILIES.get(written.function)) and family.factor:
        return family.factor(observed, bind(written), scope)
    if isinstance(observed, Items):
        observed = scope.vector(observed, "x", "the observations")
    elif not isinstance(observed, Name) and not _has_entries(observed, scope):
        observed = Name(scope.define("x", observed, f"the value observed, {plain(observed)}"))
    index = index_of(observed, written)
    x = tidy(scope.per_entry(observed, index))
    build = _mixture if written.function == "mixture" else _scalar
    return replace(build(x, written, index, scope), observed=x)


def _has_entries(tree: Node, scope: LineScope) -> bool:
    return bool(free_indices(scope.per_entry(tree, "i"))) or depends(tree, scope.parameters)


def _scalar(x: Node, written: Call, index: str, scope: LineScope) -> Factor:
    keywords = dict(written.keywords)
    censored = keywords.pop("censored", None)
    found = bind(replace(written, keywords=tuple(keywords.items())))
    family, arguments = found.family, found.arguments
    if family.factor:
        raise ExerciseError(f"'{family.name}' cannot be part of a mixture.", "Write its formula.")
    distribution = Distribution(family, tuple(scope.per_entry(part, index) for part in arguments))

    def formulas(texts: tuple[str, ...]) -> tuple[Node, ...]:
        return tuple(distribution.formula(text, x) for text in texts)

    density = distribution.formula(family.density, x)
    support, requires = formulas(family.support), formulas(family.requires)
    if censored is None:
        return Factor(
            density,
            conditions=support + requires,
            whole=formulas(family.whole),
            distribution=distribution,
        )
    if not family.survival:
        able = ", ".join(name for name, other in FAMILIES.items() if other.survival)
        raise ExerciseError(f"'{family.name}' cannot be censored.", f"These can: {able}.")
    survival = distribution.formula(family.survival, x)
    for node in nodes(survival):
        is_tail = isinstance(node, Call) and node.function in INCOMPLETE
        if is_tail and depends(Items(children(node)[:-1]), scope.parameters):
            cause = f"'{family.name}' cannot be censored while its shape is unknown."
            raise ExerciseError(cause, "Fix the shape, or use weibull or lognormal.")
    # A censored value need not lie where an observed one must.
    fixed = tuple(condition for condition in support if not depends(condition, scope.parameters))
    if isinstance(censored, Label):
        sides = {"right": survival, "left": subtract(ONE, survival)}
        if censored.text not in sides:
            raise ExerciseError(f"Censoring cannot be '{censored.text}'.", 'Use "right" or "left".')
        return Factor(sides[censored.text], conditions=fixed + requires)
    flag = scope.per_entry(censored, index)
    moving = (call("if", flag, ONE, slack(c)) for c in support if c not in fixed)
    flag_range = (call(">=", flag, ZERO), call("<=", flag, ONE))
    return Factor(
        multiply(power(density, subtract(ONE, flag)), power(survival, flag)),
        conditions=(*fixed, *(call(">=", c, ZERO) for c in moving), *requires, *flag_range),
        whole=(flag,),
    )


def _mixture(x: Node, written: Call, index: str, scope: LineScope) -> Factor:
    usage = "Write mixture([w, 1 - w], [normal(a, s), normal(b, s)])."
    match written:
        case Call(arguments=(shares, Items(components)), keywords=()):
            weights = cells_of(shares, scope)
        case _:
            raise ExerciseError("'mixture' takes a list of weights and a list of families.", usage)
    calls = [component for component in components if isinstance(component, Call)]
    if not len(weights) == len(calls) == len(components):
        raise ExerciseError("'mixture' needs one family for each weight.", usage)
    parts = [_scalar(x, component, index, scope) for component in calls]
    conditions: list[Node] = [call(">=", weight, ZERO) for weight in weights]
    states = []
    for weight, part in zip(weights, parts, strict=True):
        # Outside one component's support another may still explain the value.
        own = [
            condition
            for condition in part.conditions
            if x in sides(condition) and not all(condition in other.conditions for other in parts)
        ]
        conditions += [condition for condition in part.conditions if condition not in own]
        states.append(multiply(weight, *own, part.density))
    return Factor(
        add(*states),
        conditions=(*dict.fromkeys(conditions), adds_to_one(weights)),
        whole=tuple(tree for part in parts for tree in part.whole),
        hidden=((ONE, tuple(states)),),
    )
