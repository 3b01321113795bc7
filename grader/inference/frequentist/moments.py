"""The method of moments: the lowest moments that fix the parameters, set equal to the sample's."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from grader.errors import ExerciseError
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fit
from grader.inference.estimation.solution import Solution, substituted
from grader.inference.expectation.formulas import Formulas
from grader.inference.expectation.observation import NoExpectation, Observation, X
from grader.inference.expectation.quadrature import expectations, float_of
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.model.model import Data, Method, NoEstimate, compiled
from grader.inference.optimise.objective import check_data
from grader.inference.symbolic.algebra import TWO, power
from grader.inference.tape import Numeric
from grader.notation.edit import call, free_names, number, numeric
from grader.notation.figures import to_exact
from grader.notation.problems import NoValueError
from grader.notation.tree import Entry, Items, Name, Node, Reduction
from grader.notation.values import Value

_HIGHEST_ORDER = 4
_STEP = 0.01  # of a parameter, to see whether it moves a moment
_MOVED = 1e-4  # in standard deviations

_Moment = tuple[Observation, int]


@dataclass(frozen=True, slots=True, eq=False)
class MomentDerivation(Derivation):
    sampling: SamplingModel = field(kw_only=True)
    orders: tuple[tuple[int, int], ...] = ()  # for each equation: the line of the model, the power
    sample: tuple[Node, ...] = ()  # the sample's moments
    population: tuple[Node, ...] = ()  # the model's, if they have formulas
    conditions: tuple[Node, ...] = ()  # under which those are finite

    @staticmethod
    def of(found: Formulas, sampling: SamplingModel) -> MomentDerivation:
        listed = found.listed

        def wholes(name: str) -> list[int]:
            return [int(numeric(tree) or 0) for tree in listed(name)]

        estimators = dict(zip(sampling.model.names, listed("estimators"), strict=False))
        return MomentDerivation(
            Method.MOMENTS,
            Solution(estimators, estimators) if estimators else None,
            "" if estimators else "The moment equations have no closed form.",
            sampling=sampling,
            orders=tuple(zip(wholes("lines"), wholes("powers"), strict=True)),
            sample=listed("sample"),
            population=listed("population"),
            conditions=listed("where"),
        )

    def fit(self, data: Data) -> Fit:
        model = self.sampling.model
        values = model.values(data)
        try:
            check_data(model, Method.MLE, values)
            point = {name: compiled(tree)(values) for name, tree in self.estimators.items()}
            point = point or self._solved(values)
        except (NoEstimate, NoValueError) as error:
            return Fit({}, (), f"The moment equations have no solution here. {error.cause}")
        if not self.sampling.allows({**values, **point}):
            return Fit(
                {}, (), "The moment equations are solved only outside the parameters' range."
            )
        return Fit(values, (point,), by_formula=bool(self.solution))

    def _solved(self, values: Data) -> dict[str, Value]:
        from scipy.optimize import root

        sampling, names = self.sampling, self.sampling.model.names
        moments = [(sampling.observations[line], k) for line, k in self.orders]
        wanted = np.array([float_of(tree, values) for tree in self.sample])
        sizes = np.where(wanted, abs(wanted), 1)

        def misses(x: Numeric) -> Numeric:
            with suppress(NoExpectation, NoValueError):
                if np.isfinite(x).all() and sampling.allows(at := {**values, **_point(names, x)}):
                    found = [float_of(tree, at) for tree in self.population]
                    return (np.array(found or _in_numbers(moments, at)) - wanted) / sizes
            return np.full(len(x), 1e6)

        for trial in sampling.trials:
            start = [float_of(Name(name), trial) for name in names]
            found = root(misses, start, tol=1e-13, options={"factor": 0.5})
            if abs(found.fun).max() < 1e-9:
                # What is left of a root at 0 is noise, as are the last figures of any other.
                roots = np.where(abs(found.x) > 1e-10 * np.abs(start), found.x, 0)
                return _point(names, [float(f"{x:.10g}") for x in roots])
        raise NoEstimate("None was found numerically.")


def _point(names: Sequence[str], x: Sequence[float]) -> dict[str, Value]:
    return dict(zip(names, map(to_exact, x), strict=True))


def _in_numbers(moments: Sequence[_Moment], values: Data, x: Node = X) -> list[float]:
    return [
        expectations(o, [call("^", x, number(k))], values)[0] / o.count(values) for o, k in moments
    ]


def derive_moments(sampling: SamplingModel) -> Formulas:
    from grader.inference.expectation.translation import NoFormula

    moments = _lowest_moments(sampling)
    found: dict[str, Node] = {
        "lines": Items(tuple(number(sampling.observations.index(o)) for o, _ in moments)),
        "powers": Items(tuple(number(k) for _, k in moments)),
        "sample": Items(tuple(_sample_moment(*moment) for moment in moments)),
    }
    with suppress(NoFormula):
        _solve(sampling, moments, found)
    return Formulas(found)


def _sample_moment(observation: Observation, k: int) -> Node:
    if not observation.is_vector:
        return Name(observation.name)
    return Reduction("mean", "i", power(Entry(observation.name, "i"), number(k)))


def _lowest_moments(sampling: SamplingModel) -> list[_Moment]:
    model, chosen = sampling.model, list[_Moment]()
    fix = "Use maximum likelihood."
    if vectors := [parameter.name for parameter in model.parameters if parameter.length]:
        raise ExerciseError(
            f"The method of moments cannot estimate the vector '{vectors[0]}'.", fix
        )
    for observation in sampling.observations:
        if observation.name == observation.counts:
            raise ExerciseError("The categories are not numbers, so they have no moments.", fix)
        if observation.covariates and len(model.names) > 1:
            cause = "The observations have different laws, so there is no one set of moments."
            raise ExerciseError(cause, fix)
    for k in range(1, _HIGHEST_ORDER + 1):
        for observation in (o for o in sampling.observations if k == 1 or o.is_vector):
            ranks = []
            for values in sampling.trials:
                with suppress(NoExpectation, NoValueError):
                    ranks.append(_rank(sampling, [*chosen, (observation, k)], values))
            if not ranks:
                cause = f"The model's moment of order {k} is not finite, and the method needs it."
                raise NoExpectation(cause, fix)
            chosen += [(observation, k)] * (max(ranks) > len(chosen))
            if len(chosen) == len(model.names):
                return chosen
    raise ExerciseError(f"The first {_HIGHEST_ORDER} moments do not fix the parameters.", fix)


def _rank(sampling: SamplingModel, moments: Sequence[_Moment], values: Data) -> int:
    """How many directions of the parameters these moments tell apart."""
    rows = []
    for observation, k in moments:
        centre = number(to_exact(_in_numbers([(observation, 1)], values)[0]))
        (spread,) = _in_numbers([(observation, 1)], values, call("abs", call("-", X, centre)))
        standard = call("/", call("-", X, centre), number(to_exact(spread or 1)))
        row = []
        for name in sampling.model.names:
            here = float_of(Name(name), values)
            step = 1 if name in sampling.model.whole_names else _STEP * (abs(here) or 1)
            ends = ({**values, name: to_exact(x)} for x in (here + step, here - step))
            above, below = (_in_numbers([(observation, k)], end, standard)[0] for end in ends)
            row.append(above - below)
        rows.append(row)
    matrix = np.array(rows)
    return int(np.linalg.matrix_rank(matrix / np.maximum(abs(matrix).max(axis=0), 1), _MOVED))


def _solve(sampling: SamplingModel, moments: Sequence[_Moment], found: dict[str, Node]) -> None:
    """Add the `population` moments, and then the `estimators`, as far as they have formulas."""
    import sympy

    from grader.inference.expectation.conditions import conditions
    from grader.inference.expectation.sums import Sums
    from grader.inference.expectation.translation import NoFormula

    sums, names = Sums(sampling), sampling.model.names
    algebra = sums.algebra
    exact = [
        sums.total(o, sums.laws[o].expectation(sums.laws[o].x ** k)) / sums.size(o)
        for o, k in moments
    ]
    population = [*map(algebra.neatest, exact)]

    def are_right(values: Data) -> bool:
        sizes = _in_numbers(moments, values, call("abs", X))
        numbers = zip(population, _in_numbers(moments, values), sizes, strict=True)
        return all(abs(float_of(tree, values) - x) <= 1e-4 * size for tree, x, size in numbers)

    if not sampling.agrees(are_right):
        raise NoFormula
    found["population"] = Items(tuple(population))
    for values in sampling.trials:
        with suppress(NoExpectation, NoValueError):
            _in_numbers(moments, values)
            found["where"] = conditions(algebra, sampling, exact, values)
            break
    # Books write the estimators with the sample's variance, and not its second moment.
    meanings = {f"moment {k}": _sample_moment(*moment) for k, moment in enumerate(moments)}
    for k, (observation, order) in enumerate(moments):
        if order == 2 and (observation, 1) in moments:
            exact[k] = sympy.factor(exact[k] - exact[moments.index((observation, 1))] ** 2)
            mean = Reduction("mean", "j", Entry(observation.name, "j"))
            gap = call("-", Entry(observation.name, "i"), mean)
            meanings[f"moment {k}"] = Reduction("mean", "i", call("^", gap, TWO))
    stands = [
        algebra.symbol(Name(name), positive=o.is_never_negative or k % 2 == 0)
        for name, (o, k) in zip(meanings, moments, strict=True)
    ]
    unknowns = [algebra.symbol(Name(name)) for name in names]
    equations = [left - right for left, right in zip(exact, stands, strict=True)]
    roots = algebra.attempt(sympy.solve, equations, unknowns, dict=True, check=False) or []
    truths = dict(zip(meanings, map(algebra.tree, exact), strict=True))
    recovered = []
    for root in (root for root in roots if root.keys() == set(unknowns)):
        with suppress(NoFormula):
            trees = [algebra.neatest(root[unknown]) for unknown in unknowns]
            recovered.append([_recovers(trees, names, truths, v) for v in sampling.trials])
            if True in recovered[-1] and False not in recovered[-1]:
                found["estimators"] = Items(tuple(substituted(tree, meanings) for tree in trees))
                return
    if sum(True in verdicts for verdicts in recovered) > 1:
        cause = "The moment equations have several solutions, and the model allows each of them."
        raise ExerciseError(cause, "Give the parameters a 'min' or a 'max' that leaves one.")


def _recovers(
    trees: Sequence[Node], names: Sequence[str], truths: dict[str, Node], values: Data
) -> bool | None:
    """Whether the estimators give back the parameters from the model's own moments."""
    try:
        known = {**values, **{name: compiled(tree)(values) for name, tree in truths.items()}}
        pairs = zip(trees, map(Name, names), strict=True)
        return all(
            free_names(tree).isdisjoint(names)
            and np.isclose(float_of(tree, known), float_of(name, values), rtol=1e-9, atol=1e-12)
            for tree, name in pairs
        )
    except NoValueError:
        return None
