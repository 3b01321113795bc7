"""The families of labels and of their counts: `choice` and `multinomial`."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from grader.errors import ExerciseError
from grader.inference.families.factor import (
    Factor,
    LineScope,
    adds_to_one,
    cells_of,
    hidden_states,
    index_of,
)
from grader.inference.families.family import Distribution, Drawn, Family
from grader.inference.families.sampling import as_floats, positions
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    apply,
    divide,
    multiply,
    power,
    tidy,
)
from grader.notation.edit import call, free_indices, number, rename_index
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction
from grader.notation.values import Value, members

# Probabilities rounded for a sheet may miss 1 by this much.
_ROUNDING = 1e-3


def of_counts(counts: Entry, p: Node, scope: LineScope) -> Factor:
    """The probability of one sequence with these counts."""
    counted = call(">=", counts, ZERO)
    each = tidy(scope.per_entry(rename_index(p, index_of(p), "i"), "i"))
    if not isinstance(each, Items) and free_indices(each):
        total = call("=", Reduction("sum", "i", each), ONE)
        return Factor(
            Reduction("prod", "i", power(each, counts)),
            conditions=(counted, call(">=", each, ZERO), total),
            whole=(counts,),
        )
    cells = cells_of(p, scope)
    if len(cells) != scope.sizes[counts.name]:
        cause = f"There are {scope.sizes[counts.name]} counts but {len(cells)} probabilities."
        raise ExerciseError(cause, "Give one probability for each count.")
    pairs: list[tuple[Node, Node]] = [(Entry(counts.name, k), c) for k, c in enumerate(cells, 1)]
    return Factor(
        multiply(*(power(cell, count) for count, cell in pairs)),
        conditions=(counted, *(call(">=", cell, ZERO) for cell in cells), adds_to_one(cells)),
        whole=(counts,),
        hidden=hidden_states(pairs),
    )


def _multinomial(observed: Node, distribution: Distribution, scope: LineScope) -> Factor:
    counts = scope.vector(observed, "c", "the counts")
    sequence = of_counts(counts, distribution.arguments[0], scope)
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


def _choice(observed: Node, distribution: Distribution, scope: LineScope) -> Factor:
    if isinstance(observed, Name) and observed.name in scope.parameters:
        return _few_values(observed, distribution, scope)
    if len(distribution.arguments) < 2:
        raise ExerciseError("'choice' needs probabilities here.", "Write choice(labels, p).")
    labels, p = distribution.arguments
    x = scope.per_entry(observed, index_of(observed))
    if isinstance(p, Call) and p.function == "if":
        p = Items(cells_of(p, scope))
    if isinstance(p, Items) and isinstance(labels, Name) and free_indices(p):
        labels = Items(
            tuple(Entry(labels.name, k + 1) for k in range(scope.sizes.get(labels.name, 0)))
        )
    if isinstance(p, Items) and isinstance(labels, Items) and free_indices(p):
        # The probabilities differ between observations, so counts do not sum the data up.
        cells = cells_of(p, scope)
        if len(cells) != len(labels.items):
            raise ExerciseError("'choice' needs one probability for each label.")
        hits = [call("=", x, label) for label in labels.items]
        listed = call(">=", add(*hits), ONE)
        conditions = (listed, *(call(">=", cell, ZERO) for cell in cells), adds_to_one(cells))
        factor = Factor(multiply(*map(power, cells, hits)), conditions=conditions)
    else:
        seen = Name(x.name) if isinstance(x, Entry) and isinstance(x.index, str) else x
        tally = call(
            "counts", seen if free_indices(x) or isinstance(x, Items) else Items((x,)), labels
        )
        meaning = f"how often each label occurs in {plain(seen)}, in the order of {plain(labels)}"
        factor = of_counts(scope.vector(call("entries", tally), "c", meaning), p, scope)
        x = seen
    return replace(factor, observed=x, distribution=distribution)


def _few_values(parameter: Name, distribution: Distribution, scope: LineScope) -> Factor:
    """A prior such as `theta ~ choice([0.5, 0.9], [0.8, 0.2])`."""
    values, *given = (cells_of(argument, scope) for argument in distribution.arguments)
    chances = given[0] if given else (divide(ONE, number(len(values))),) * len(values)
    if len(chances) != len(values):
        raise ExerciseError("'choice' needs one probability for each value.")
    density = add(*map(multiply, chances, (call("=", parameter, value) for value in values)))
    return Factor(density, observed=parameter, distribution=distribution, options=values)


def _probabilities(value: Value) -> NDArray[np.float64]:
    p = as_floats(members(value), "p").tolist()
    total = sum(p)
    if not isinstance(value, tuple | dict) or abs(total - 1) > _ROUNDING or min(p) < 0:
        raise ExerciseError(
            "The probabilities must be a list, none negative, that adds up to 1.",
            "Divide them by their sum.",
        )
    return np.array([share / total for share in p])


def _draw_choice(
    rng: Generator, size: int | None, labels: Value, chances: Value | None = None
) -> Drawn:
    if not isinstance(labels, tuple) or not labels:
        raise ExerciseError("'choice' needs a list to choose from.", 'Write choice(["a", "b"]).')
    p = None if chances is None else _probabilities(chances)
    if p is not None and len(p) != len(labels):
        cause = f"'choice' has {len(labels)} labels but {len(p)} probabilities."
        raise ExerciseError(cause, "Give one probability for each label.")
    count = 1 if size is None else size
    picks = (
        positions(rng, [len(labels)] * count)
        if p is None
        else p.cumsum()[:-1].searchsorted(rng.random(count), "right").tolist()
    )
    return labels[picks[0]] if size is None else tuple(labels[pick] for pick in picks)


def _draw_multinomial(rng: Generator, size: int | None, p: Value) -> Drawn:
    if size is None:
        cause = "'multinomial' needs the number of trials."
        raise ExerciseError(cause, "Write multinomial(p, size=N).")
    return tuple(rng.multinomial(size, _probabilities(p)).tolist())


MULTINOMIAL = Family(
    "multinomial", ("p",), size_keyword="n", draw=_draw_multinomial, factor=_multinomial
)
# Without probabilities, a choice is uniform.
CHOICE = Family("choice", ("labels", "p"), optional=("p",), draw=_draw_choice, factor=_choice)
