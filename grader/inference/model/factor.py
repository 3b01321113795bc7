"""One line of a likelihood or prior, turned into a density and the conditions it holds under."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from grader.errors import ExerciseError
from grader.inference.model.families import FAMILIES, Distribution, bind
from grader.inference.model.model import Factor
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    depends,
    divide,
    factors,
    is_negated,
    multiply,
    power,
    product,
    subtract,
    terms,
    tidy,
)
from grader.inference.text.functions import FUNCTIONS
from grader.notation.edit import call, free_indices, map_children, number, rename_index
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Reduction

ORDERINGS = ("<", "<=", ">", ">=")


@dataclass(frozen=True, slots=True)
class Scope:
    """What a line may refer to."""

    parameters: Collection[str]
    sizes: Mapping[str, int]  # the vectors, each with its length in one set of data
    # Gives a name to a formula in the data: takes the name preferred, the formula and its meaning.
    define: Callable[[str, Node, str], str]

    def per_entry(self, tree: Node, index: str) -> Node:
        """Whole vectors in arithmetic stand for their entries: `x` is `x_i`."""
        match tree:
            case Name(name) if name in self.sizes:
                return Entry(name, index)
            case Call(function) if function in FUNCTIONS or function in ("len", "at"):
                return tree
        return map_children(tree, lambda child: self.per_entry(child, index))

    def vector(self, tree: Node, name: str, meaning: str) -> Entry:
        """The entry `i` of a vector, which is named first if it is a formula."""
        if isinstance(tree, Name | Entry) and tree.name in self.sizes:
            return Entry(tree.name, "i")
        if depends(tree, self.parameters) or isinstance(tree, Name):
            raise ExerciseError(f"'{plain(tree)}' must be a vector here.", "Give a list.")
        return Entry(self.define(name, tree, meaning), "i")


def from_formula(formula: Node, scope: Scope) -> Factor:
    """A density given as a formula. A comparison among its factors marks its support."""
    coefficient, powers = factors(tidy(scope.per_entry(formula, _index_of(formula))))
    conditions: list[Node] = []
    kept = []
    for base, exponent in powers:
        if isinstance(base, Call) and base.function == "if" and base.arguments[2] == ZERO:
            conditions += _comparisons(base.arguments[0])
            kept.append((base.arguments[1], exponent))
        elif isinstance(base, Call) and base.function in (*ORDERINGS, "and"):
            conditions += _comparisons(base)
        else:
            kept.append((base, exponent))
    density = product(coefficient, kept)
    return Factor(
        density, conditions=tuple(conditions), hidden=_hidden([(e, base) for base, e in kept])
    )


def _comparisons(condition: Node) -> list[Node]:
    match condition:
        case Call("and", parts):
            return [comparison for part in parts for comparison in _comparisons(part)]
        case Call(function) if function in ORDERINGS:
            return [condition]
    return [call(">", condition, ZERO)]


def _index_of(*trees: Node) -> str:
    return next(iter(free_indices(Items(trees))), "i")


def _hidden(cells: list[tuple[Node, Node]]) -> tuple[tuple[Node, tuple[Node, ...]], ...]:
    """Each probability that is a sum of positive terms has one hidden state a term."""
    states = [
        (weight, (cell,) if is_negated(weight) else _summands(cell)) for weight, cell in cells
    ]
    return tuple(states) if any(len(parts) > 1 for _, parts in states) else ()


def _summands(cell: Node) -> tuple[Node, ...]:
    coefficient, powers = factors(cell)
    for pair in powers:
        parts = terms(pair[0])
        if pair[1] == ONE and len(parts) > 1 and not any(map(is_negated, parts)):
            rest = product(coefficient, [other for other in powers if other != pair])
            return tuple(multiply(rest, part) for part in parts)
    return (cell,)


def from_family(observed: Node, written: Call, scope: Scope) -> Factor:
    """A line `observed ~ family(…)`."""
    if written.function in _OF_VECTORS:
        factor = _OF_VECTORS[written.function](observed, bind(written), scope)
        return replace(factor, written=written)
    if isinstance(observed, Items):
        observed = scope.vector(observed, "x", "the observations")
    elif not isinstance(observed, Name) and not _has_entries(observed, scope):
        observed = Name(scope.define("x", observed, f"the value observed, {plain(observed)}"))
    index = _index_of(observed, written)
    x = tidy(scope.per_entry(observed, index))
    build = _mixture if written.function == "mixture" else _scalar
    return replace(build(x, written, index, scope), observed=x, written=written)


def _has_entries(tree: Node, scope: Scope) -> bool:
    return bool(free_indices(scope.per_entry(tree, "i"))) or depends(tree, scope.parameters)


def _scalar(x: Node, written: Call, index: str, scope: Scope) -> Factor:
    keywords = dict(written.keywords)
    censored = keywords.pop("censored", None)
    found = bind(replace(written, keywords=tuple(keywords.items())))
    family, arguments = found.family, found.arguments
    if not family.density:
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


def sides(comparison: Node) -> tuple[Node, Node]:
    """The greater side of a comparison, and the lesser."""
    assert isinstance(comparison, Call)
    left, right = comparison.arguments
    return (left, right) if comparison.function.startswith(">") else (right, left)


def slack(comparison: Node) -> Node:
    """What the comparison says is not negative."""
    return subtract(*sides(comparison))


def _mixture(x: Node, written: Call, index: str, scope: Scope) -> Factor:
    usage = "Write mixture([w, 1 - w], [normal(a, s), normal(b, s)])."
    match written:
        case Call(arguments=(shares, Items(components)), keywords=()):
            weights = _cells(shares, scope)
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
        conditions=(*dict.fromkeys(conditions), _adds_to_one(weights)),
        whole=tuple(tree for part in parts for tree in part.whole),
        hidden=((ONE, tuple(states)),),
    )


def _adds_to_one(cells: tuple[Node, ...]) -> Node:
    return call("=", add(*cells), ONE)


def _cells(tree: Node, scope: Scope) -> tuple[Node, ...]:
    """The entries of a list, of a vector, or of arithmetic on them such as `[1, 3]/4`."""
    match tree:
        case Items(items):
            return tuple(tidy(scope.per_entry(item, _index_of(tree))) for item in items)
        case Name(name) if name in scope.sizes:
            return tuple(Entry(name, k + 1) for k in range(scope.sizes[name]))
        case Call("/", (Items() as top, bottom)):
            return tuple(divide(cell, bottom) for cell in _cells(top, scope))
        case Call("*", (Items() as many, one) | (one, Items() as many)):
            return tuple(multiply(one, cell) for cell in _cells(many, scope))
    raise ExerciseError(f"'{plain(tree)}' is not a list of probabilities.", "Write [p, 1 - p].")


def _of_counts(counts: Entry, p: Node, scope: Scope) -> Factor:
    """The probability of one sequence with these counts."""
    counted = call(">=", counts, ZERO)
    each = tidy(scope.per_entry(rename_index(p, _index_of(p), "i"), "i"))
    if not isinstance(each, Items) and free_indices(each):
        total = call("=", Reduction("sum", "i", each), ONE)
        return Factor(
            Reduction("prod", "i", power(each, counts)),
            conditions=(counted, call(">=", each, ZERO), total),
            whole=(counts,),
        )
    cells = _cells(p, scope)
    if len(cells) != scope.sizes[counts.name]:
        cause = f"There are {scope.sizes[counts.name]} counts but {len(cells)} probabilities."
        raise ExerciseError(cause, "Give one probability for each count.")
    pairs: list[tuple[Node, Node]] = [(Entry(counts.name, k), c) for k, c in enumerate(cells, 1)]
    return Factor(
        multiply(*(power(cell, count) for count, cell in pairs)),
        conditions=(counted, *(call(">=", cell, ZERO) for cell in cells), _adds_to_one(cells)),
        whole=(counts,),
        hidden=_hidden(pairs),
    )


def _multinomial(observed: Node, distribution: Distribution, scope: Scope) -> Factor:
    counts = scope.vector(observed, "c", "the counts")
    sequence = _of_counts(counts, distribution.arguments[0], scope)
    orders = divide(
        apply("factorial", Reduction("sum", "i", counts)),
        Reduction("prod", "i", apply("factorial", counts)),
    )
    return replace(
        sequence,
        density=multiply(orders, sequence.density),
        observed=Name(counts.name),
        distribution=distribution,
    )


def _choice(observed: Node, distribution: Distribution, scope: Scope) -> Factor:
    if isinstance(observed, Name) and observed.name in scope.parameters:
        return _few_values(observed, distribution, scope)
    if len(distribution.arguments) < 2:
        raise ExerciseError("'choice' needs probabilities here.", "Write choice(labels, p).")
    labels, p = distribution.arguments
    x = scope.per_entry(observed, _index_of(observed))
    if isinstance(p, Items) and isinstance(labels, Items) and free_indices(p):
        # The probabilities differ between observations, so counts do not sum the data up.
        cells = _cells(p, scope)
        if len(cells) != len(labels.items):
            raise ExerciseError("'choice' needs one probability for each label.")
        hits = [call("=", x, label) for label in labels.items]
        listed = call(">=", add(*hits), ONE)
        conditions = (listed, *(call(">=", cell, ZERO) for cell in cells), _adds_to_one(cells))
        factor = Factor(multiply(*map(power, cells, hits)), conditions=conditions)
    else:
        seen = Name(x.name) if isinstance(x, Entry) and isinstance(x.index, str) else x
        tally = call(
            "counts", seen if free_indices(x) or isinstance(x, Items) else Items((x,)), labels
        )
        meaning = f"how often each label occurs in {plain(seen)}, in the order of {plain(labels)}"
        factor = _of_counts(scope.vector(call("entries", tally), "c", meaning), p, scope)
        x = seen
    return replace(factor, observed=x, distribution=distribution)


def _few_values(parameter: Name, distribution: Distribution, scope: Scope) -> Factor:
    """A prior such as `theta ~ choice([0.5, 0.9], [0.8, 0.2])`."""
    values, *given = (_cells(argument, scope) for argument in distribution.arguments)
    chances = given[0] if given else (divide(ONE, number(len(values))),) * len(values)
    if len(chances) != len(values):
        raise ExerciseError("'choice' needs one probability for each value.")
    density = add(*map(multiply, chances, (call("=", parameter, value) for value in values)))
    return Factor(density, observed=parameter, distribution=distribution, options=values)


def _dirichlet(observed: Node, distribution: Distribution, scope: Scope) -> Factor:
    p = scope.vector(observed, "p", "the proportions") if not isinstance(observed, Items) else None
    alpha = distribution.arguments[0]
    if p is None or (isinstance(alpha, Items) and depends(alpha, scope.parameters)):
        shares = _cells(observed, scope)
        alphas = _cells(alpha, scope) if isinstance(alpha, Items | Name) else (alpha,) * len(shares)
        if len(alphas) != len(shares):
            raise ExerciseError("'dirichlet' needs one alpha for each entry.")
        each = [dirichlet_term(*pair) for pair in zip(shares, alphas, strict=True)]
        density = multiply(apply("gamma", add(*alphas)), *each)
        total = _adds_to_one(shares)
    else:
        if isinstance(alpha, Items) and len(alpha.items) != scope.sizes[p.name]:
            raise ExerciseError("'dirichlet' needs one alpha for each entry.")
        if isinstance(alpha, Items) and len(set(alpha.items)) == 1:
            alpha = alpha.items[0]
        elif isinstance(alpha, Items):
            alpha = scope.vector(alpha, "alpha", "the parameters of the Dirichlet prior")
        alpha = tidy(scope.per_entry(rename_index(alpha, _index_of(alpha), "i"), "i"))
        shares, alphas = (p,), (alpha,)
        size = call("len", Name(p.name))
        weight = Reduction("sum", "i", alpha) if free_indices(alpha) else multiply(size, alpha)
        density = multiply(apply("gamma", weight), Reduction("prod", "i", dirichlet_term(p, alpha)))
        total = call("=", Reduction("sum", "i", p), ONE)
    signs = (*(call(">=", s, ZERO) for s in shares), *(call(">", a, ZERO) for a in alphas))
    whole = observed if p is None else Name(p.name)
    return Factor(density, conditions=(*signs, total), observed=whole, distribution=distribution)


def dirichlet_term(share: Node, alpha: Node) -> Node:
    return divide(power(share, add(alpha, number(-1))), apply("gamma", alpha))


_OF_VECTORS = {"multinomial": _multinomial, "choice": _choice, "dirichlet": _dirichlet}
