"""An estimator's sampling distribution in numbers: exact where it can be, or else simulated."""

from collections.abc import Iterator

import numpy as np

from grader.errors import ExerciseError
from grader.inference.expectation.observation import NoExpectation, Observation, X, for_one
from grader.inference.expectation.quadrature import QuadratureRule, float_of, grid_of, in_floats
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.model.model import Data, compiled
from grader.inference.symbolic.algebra import depends
from grader.inference.tape import FLOATS, Numeric, Tape
from grader.notation.edit import children, free_entries, free_names, nodes, replace_nodes
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Name, Node, Reduction

_BATCH = 500_000  # numbers drawn at a time
_LONGEST_LATTICE = 2**22


def simulate(sampling: SamplingModel, statistic: Node, values: Data, draws: int) -> Numeric:
    """The statistic on this many samples. The seed is fixed, so that a key is always the same."""
    rng = np.random.default_rng(0)
    grids = {o: [grid_of(o, row) for row in o.rows(values)] for o in sampling.observations}
    batch = max(1, _BATCH // sum(o.count(values) for o in grids))
    found = []
    for first in range(0, draws, batch):
        drawn: dict[str, Numeric] = {}
        for observation, each in grids.items():
            shares = rng.random((min(batch, draws - first), observation.count(values)))
            columns = np.split(shares, len(each), axis=1)
            sample = np.hstack([*map(QuadratureRule.quantiles, each, columns)])
            drawn[observation.name] = sample
            if observation.counts:
                outcomes = [float_of(outcome, values) for outcome in observation.outcomes]
                drawn[observation.counts] = (sample[:, :, None] == outcomes).sum(axis=1) * 1.0
        found.append(_on_arrays(statistic, drawn, values).ravel())
    return _finite(np.concatenate(found))


def _finite(found: Numeric) -> Numeric:
    if not np.isfinite(found).all():
        cause = "The estimator has no finite value for some samples, so it has no expectation."
        raise NoExpectation(cause, "Ask about another estimator, or for a 'standard_error'.")
    return found


def _on_arrays(tree: Node, drawn: dict[str, Numeric], values: Data) -> Numeric:
    """Each array has a row for each sample."""
    drawn = dict(drawn)

    def as_input(node: Node) -> Node | None:
        match node:
            case Entry(name, int(position)) if name in drawn:
                found = drawn[name][:, [position - 1]]
            case Reduction("median", body=body) if depends(body, drawn):
                found = np.median(_on_arrays(body, drawn, values), axis=1, keepdims=True)
            case _:
                return None
        drawn[name := f"the input {len(drawn)}"] = found
        return Name(name)

    tree = replace_nodes(tree, as_input)
    inputs = [*{n: 0 for n in nodes(tree) if isinstance(n, Name | Entry) and n.name in drawn}]
    tape = Tape(inputs)
    try:
        slot = tape.record(tree)
    except ExerciseError:
        cause = f"The sampling distribution of '{plain(tree)}' cannot be found."
        raise NoExpectation(cause, "Write it with sum, mean, median, max, min and var.") from None
    run = tape.bind(lambda constant: compiled(constant)(values), FLOATS)
    with np.errstate(all="ignore"):
        return run([drawn[node.name] for node in inputs], [slot])[0]


def exact_law(
    sampling: SamplingModel, statistic: Node, values: Data
) -> tuple[QuadratureRule, Numeric] | None:
    """For a function of one observation, one sum of whole numbers or one order statistic.

    The law of that quantity, and the statistic's value at each of its nodes.
    """
    observed = {o.name: o for o in sampling.observations}
    parts = set(_random_parts(statistic, {*observed, *(o.counts for o in observed.values())}))
    if len(parts) != 1 or len(names := free_names(part := parts.pop()) & observed.keys()) != 1:
        return None
    observation = observed[min(names)]
    if observation.covariates or (grid := _law_of(part, observation, values)) is None:
        return None
    outer = replace_nodes(statistic, {part: X}.get)
    return grid, _finite(in_floats([outer], values)(grid.nodes)[0])


def _random_parts(tree: Node, names: set[str]) -> Iterator[Node]:
    if isinstance(tree, Name | Entry | Reduction):
        yield from [tree] * depends(tree, names)
    else:
        yield from (part for child in children(tree) for part in _random_parts(child, names))


def _law_of(part: Node, observation: Observation, values: Data) -> QuadratureRule | None:
    from scipy.special import betainc

    grid, n = grid_of(observation, values), observation.count(values)
    if not isinstance(part, Reduction):
        return None if observation.counts else grid
    body = for_one(part.body, part.index, observation.name)
    if part.limits or len(free_entries(part.body)) > 1 or observation.name in free_names(body):
        return None
    each = in_floats([body], values)(grid.nodes)[0]
    ranks = {"min": 1, "max": n} | ({"median": (n + 1) // 2} if n % 2 else {})
    if (rank := ranks.get(part.function)) and (np.diff(each) >= 0).all():
        below = np.clip(np.append(0, grid.weights.cumsum()), 0, 1)
        weights = np.diff(betainc(rank, n - rank + 1, below))
        return _kept(each, weights, grid)
    steps = each - each.min()
    is_lattice = not grid.is_continuous and not (steps % 1).any() and grid.is_exhaustive
    if part.function not in ("sum", "mean") or not is_lattice or n * steps.max() > _LONGEST_LATTICE:
        return None
    length = int(n * steps.max()) + 1
    one = np.fft.rfft(np.bincount(steps.astype(int), grid.weights), length)
    totals = n * each.min() + np.arange(length)
    weights = np.fft.irfft(one**n, length)
    # The transform's own noise would pass for a tail. An end is kept, where 1/mean(x) may fail.
    weights = np.where(weights > 1e-14, weights, 0)
    weights[0] = max(weights[0], 1e-200)
    return _kept(totals / n if part.function == "mean" else totals, weights, grid)


def _kept(nodes: Numeric, weights: Numeric, like: QuadratureRule) -> QuadratureRule:
    kept = weights > 0
    return QuadratureRule(nodes[kept], weights[kept], 1, not like.is_continuous, like.is_continuous)
