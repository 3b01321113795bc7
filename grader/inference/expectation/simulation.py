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

_BATCH = 200_000  # numbers drawn at a time
_FEWEST_BATCHES = 40  # whose spread gives the standard error
_THINNED = 8
_LIVE_TAIL = 4e-5  # an integral whose last node holds this share of it does not converge
_BINS = 8192  # for a continuous term of a sum
_FEWEST_BINS_PER_SD = 20
_MOST_BINS = 2**20  # for the sum
_LONGEST_LATTICE = 2**22


def simulate(sampling: SamplingModel, statistic: Node, values: Data, draws: int) -> Numeric:
    """The statistic on about this many samples, with a row for each independent batch.

    A batch is a Latin hypercube, which takes out the noise of all that is a sum over the
    observations. The seed is fixed, so that a key is always the same.
    """
    rng = np.random.default_rng(0)
    grids = {o: [grid_of(o, row) for row in o.rows(values)] for o in sampling.observations}
    batch = max(1, min(draws // _FEWEST_BATCHES, _BATCH // sum(o.count(values) for o in grids)))
    found = []
    for _ in range(max(_FEWEST_BATCHES, draws // batch)):
        drawn: dict[str, Numeric] = {}
        for observation, each in grids.items():
            shares = (rng.random((observation.count(values), batch)) + np.arange(batch)) / batch
            ordered = np.vstack([*map(QuadratureRule.quantiles, each, np.split(shares, len(each)))])
            drawn |= _named(observation, rng.permuted(ordered, axis=1, out=ordered).T, values)
        found.append(_on_arrays(statistic, drawn, values).ravel())
    return _finite(np.array(found))


def _named(observation: Observation, sample: Numeric, values: Data) -> dict[str, Numeric]:
    if not observation.counts:
        return {observation.name: sample}
    outcomes = [float_of(outcome, values) for outcome in observation.outcomes]
    counts = (sample[:, :, None] == outcomes).sum(axis=1) * 1.0
    return {observation.name: sample, observation.counts: counts}


def finite_moments(sampling: SamplingModel, statistic: Node, values: Data) -> int:
    """How many of the statistic's first two moments survive the tails of one observation.

    If a moment is infinite with the other observations held at usual values, it is infinite.
    """
    grids = {o: grid_of(o, next(o.rows(values))) for o in sampling.observations}
    usual = {
        o: grid.quantiles((np.arange(o.count(values)) + 0.5) / o.count(values))
        for o, grid in grids.items()
    }
    orders = 2
    for free, grid in grids.items():
        if not grid.is_continuous:
            continue
        step = max(_THINNED, len(grid.nodes) * sum(map(len, usual.values())) // _BATCH)
        nodes, weights = grid.nodes[::step], grid.weights[::step]
        drawn: dict[str, Numeric] = {}
        for observation, row in usual.items():
            drawn |= _named(observation, np.tile(row, (len(nodes), 1)), values)
        drawn[free.name][:, 0] = nodes
        found = _on_arrays(statistic, drawn, values).ravel()
        sizes = np.abs(found - found[weights.argmax()])
        for order in (2, 1):
            with np.errstate(all="ignore"):
                # In logarithms: the square of a heavy tail overflows.
                logs = order * np.log(sizes) + np.log(weights)
                terms = np.exp(logs - logs.max())
                if terms[0] + terms[-1] > _LIVE_TAIL * step * terms.sum():
                    orders = min(orders, order - 1)
    return orders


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
    sampling: SamplingModel, statistic: Node, values: Data, coarseness: int = 1
) -> tuple[QuadratureRule, Numeric] | None:
    """For a function of one observation, one sum or one order statistic.

    The law of that quantity, and the statistic's value at each of its nodes. A continuous sum
    is put on a lattice, and one with `coarseness` times the spacing shows the error of that.
    """
    observed = {o.name: o for o in sampling.observations}
    parts = set(_random_parts(statistic, {*observed, *(o.counts for o in observed.values())}))
    if len(parts) != 1 or len(names := free_names(part := parts.pop()) & observed.keys()) != 1:
        return None
    observation = observed[min(names)]
    if observation.covariates or (grid := _law_of(part, observation, values, coarseness)) is None:
        return None
    outer = replace_nodes(statistic, {part: X}.get)
    return grid, _finite(in_floats([outer], values)(grid.nodes)[0])


def _random_parts(tree: Node, names: set[str]) -> Iterator[Node]:
    if isinstance(tree, Name | Entry | Reduction):
        yield from [tree] * depends(tree, names)
    else:
        yield from (part for child in children(tree) for part in _random_parts(child, names))


def _law_of(
    part: Node, observation: Observation, values: Data, coarseness: int
) -> QuadratureRule | None:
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
    if grid.is_continuous and part.function in ("sum", "mean", "prod"):
        return _continuous_sum(part.function, each, grid.weights, n, coarseness)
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


def _continuous_sum(
    function: str, each: Numeric, weights: Numeric, n: int, coarseness: int
) -> QuadratureRule | None:
    """By convolution, unless the tails are too long for a lattice to hold them and the middle."""
    from scipy.fft import next_fast_len

    with np.errstate(all="ignore"):
        each = np.log(each) if function == "prod" else each
        if not np.isfinite(each).all():
            return None
        squares = weights * (each - weights @ each) ** 2
        kept = (weights > 1e-14) | (squares > 1e-14 * squares.sum())
    each, weights, bins = each[kept], weights[kept], min(_BINS, _MOST_BINS // n)
    low, width = each.min(), np.ptp(each)
    if not 0 < width * _FEWEST_BINS_PER_SD < bins * np.sqrt(squares.sum()) < np.inf:
        return None
    bins //= coarseness
    # Each weight is shared between its two neighbours on the lattice, so the mean stays exact.
    above, below = np.modf((each - low) / width * bins)
    one = np.bincount(below.astype(int), weights * (1 - above), bins + 2)
    one += np.bincount(below.astype(int) + 1, weights * above, bins + 2)
    length = next_fast_len(n * bins + 2, real=True)
    chances = np.fft.irfft(np.fft.rfft(one, length) ** n, length)
    (places,) = np.nonzero(chances > 1e-13 * chances.max())
    # No sum is at the very end of its range, where 1/mean(x) has no value.
    inner = np.clip(places, 0.5, n * bins - 0.5)
    totals = (n * low + inner * width / bins) / (n if function == "mean" else 1)
    nodes = np.exp(totals) if function == "prod" else totals
    return QuadratureRule(nodes, chances[places] / chances[places].sum(), 1, True, True)


def _kept(nodes: Numeric, weights: Numeric, like: QuadratureRule) -> QuadratureRule:
    kept = weights > 0
    return QuadratureRule(nodes[kept], weights[kept], 1, not like.is_continuous, like.is_continuous)
