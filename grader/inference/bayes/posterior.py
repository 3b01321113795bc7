"""The posterior for one set of data: its family, moments, quantiles and marginal likelihood.

Each is exact where the posterior is of a known family or has a few values, and otherwise numerical.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, product
from math import prod, sqrt
from typing import TypeAlias

from flint import arb, fmpq

from grader.inference.bayes.conjugacy import conjugate, inner_points
from grader.inference.bayes.named import NamedLaw, no_integral
from grader.inference.bayes.normal_model import NormalModel, normal_model
from grader.inference.bayes.numerical import NumericalPosterior, zero_posterior
from grader.inference.bayes.prediction import Integrand, chance_of
from grader.inference.bayes.submodels import (
    absolute_slope,
    argument_name,
    believed,
    independent_groups,
    prior_alone,
    prior_as_written,
    restricted,
    with_jacobians,
)
from grader.inference.families.factor import sides
from grader.inference.families.table import FAMILIES
from grader.inference.model.formulas import is_linear, likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import BITS, Objective, Point, real, value_at
from grader.inference.symbolic.algebra import ONE, TWO, ZERO, depends, subtract, tidy
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.logarithm import logarithm
from grader.notation.edit import call, free_indices, free_names, nodes, rename_index
from grader.notation.figures import rational, to_exact, to_float
from grader.notation.functions import ORDERINGS
from grader.notation.precision import precision
from grader.notation.tree import Call, Entry, Items, Name, Node
from grader.notation.values import Real, Value, members

MAX_TABLE = 200
_LARGEST_EXACT = 2000

# Each value of the parameters, with its probability.
Masses: TypeAlias = Sequence[tuple[Data, Real]]

_LEVEL = Name("the level")
_CHANCE = Name("its chance")


class Posterior:
    def __init__(self, model: Model, data: Data, source: Model | None = None) -> None:
        """`source` is the model that says how new data arise, if this one does not."""
        self.model, self.data = with_jacobians(model), data
        self.source = source or model
        self._parts: dict[Model, Posterior] = {}
        self._laws: dict[Node, NamedLaw | None] = {}
        self._means: dict[Node, Value] = {}
        self._marginals: dict[Name, Posterior] = {}

    @cached_property
    def objective(self) -> Objective:
        return Objective(self.model, Method.MAP, self.data)

    @cached_property
    def _numerical(self) -> NumericalPosterior:
        return NumericalPosterior(self.objective)

    def under(self, model: Model) -> Posterior:
        """The posterior of another model, for the same data."""
        if model is not self.model and model not in self._parts:
            self._parts[model] = Posterior(model, self.data, self.source)
        return self._parts.get(model, self)

    @property
    def prior(self) -> Posterior:
        return self.under(prior_alone(self.model))

    def linked_to(self, of: Node) -> Posterior:
        """The posterior without the parameters that are independent of a formula."""
        return self.under(restricted(self.model, free_names(of)))

    def part(self, of: Node) -> Posterior:
        """The same, and in a normal model one parameter's own, with the rest integrated out."""
        part = self.linked_to(of)
        names = free_names(of) & set(part.model.names)
        if len(part.model.names) > 1 and len(names) == 1 and not names & part.model.lengths.keys():
            return part._marginal(Name(min(names))) or part
        return part

    def _marginal(self, name: Name) -> Posterior | None:
        if self._normal and name not in self._marginals:
            variance = self._normal.variance
            if variance and depends(variance[0], [name.name]):
                self._marginals[name] = self.believing(*variance)
            elif law := self._law(name):
                self._marginals[name] = self.believing(name, law)
        return self._marginals.get(name)

    @cached_property
    def _normal(self) -> NormalModel | None:
        return normal_model(self.objective) if len(self.objective.names) > 1 else None

    def believing(self, of: Node, law: NamedLaw) -> Posterior:
        """The posterior of someone who holds that `of` has this distribution."""
        if not law.is_proper:
            raise no_integral()
        names = free_names(of) & set(self.model.names)
        if absolute_slope(self.model, of) or (isinstance(of, Name) and law.family.on_simplex):
            arguments = zip(map(argument_name, law.family.arguments), law.arguments, strict=True)
            model = believed(self.model, of, law.family)
            own = Posterior(model, {**self.data, **dict(arguments)}, self.source)
        else:
            own = _OneLaw(restricted(self.model, names), self.data)
        own._laws[of] = law
        return own

    def weighing(self, of: Name, chances: Sequence[tuple[Real, Real]]) -> Posterior:
        """The posterior of someone who gives a parameter's values these probabilities."""
        own = _OneLaw(restricted(self.model, free_names(of)), self.data, self.source)
        own.masses = [({of.name: value}, chance) for value, chance in chances if chance != 0]
        return own

    # The distribution itself

    def law(self, of: Node) -> NamedLaw | None:
        """The distribution of a formula in the parameters, if it is of a known family."""
        if of not in self._laws:
            part = self.part(of)
            self._laws[of] = self._law(of) if part is self else part.law(of)
        if (law := self._laws[of]) and not law.is_proper:
            raise no_integral()
        return law

    def _law(self, of: Node) -> NamedLaw | None:
        if law := conjugate(self.objective, of):
            return law
        if len(self.objective.names) < 2 or (line := self._line(of)) is None:
            return None
        constant, weights = line
        if self._normal:
            chosen = [weights[k] for k in self._normal.positions]
            alone = sum(weight != 0 for weight in chosen) == sum(w != 0 for w in weights) > 0
            return self._normal.combination(chosen, constant) if alone else None
        # Some of a Dirichlet's entries, added up, have a beta distribution.
        whole = self._whole_law
        shares = [constant + weight for weight in weights]
        if whole is None or not all(s in (0, 1) for s in shares) or sum(shares) in (0, len(shares)):
            return None
        alpha = [*map(real, members(whole.arguments[0]))]
        inside = sum(a for a, share in zip(alpha, shares, strict=True) if share == 1)
        return NamedLaw(FAMILIES["beta"], (inside, sum(alpha) - inside))

    @property
    def _whole_law(self) -> NamedLaw | None:
        """That of the parameter, if there is only one."""
        return self.law(Name(self.model.names[0])) if len(self.model.names) == 1 else None

    def _line(self, of: Node) -> tuple[Real, list[Real]] | None:
        """The constant, and the weight of each unknown, of a formula for one number if linear."""
        if not is_linear(self.model, of) or self._entries(of):
            return None
        count = len(self.objective.names)
        origin, *units = (
            real(self._at(of, self.objective.named(tuple(int(j == k) for j in range(count)))))
            for k in range(-1, count)
        )
        return origin, [unit - origin for unit in units]

    def _entries(self, of: Node) -> list[Node]:
        """The formula for each entry, if it is one for a vector."""
        vectors = {p.name: p.length for p in self.model.parameters if p.length}
        if isinstance(of, Name) and of.name in vectors:
            of = Entry(of.name, "i")
        for entry in nodes(of) if free_indices(of) else ():
            if isinstance(entry, Entry) and entry.name in vectors and isinstance(entry.index, str):
                size = self.objective.names.count(entry.name)
                return [rename_index(of, entry.index, k + 1) for k in range(size)]
        return []

    @cached_property
    def _values(self) -> Data:
        return self.model.values(self.data)

    def _at(self, of: Node, point: Data) -> Value:
        value = compiled(of)({**self._values, **point})
        return int(value) if isinstance(value, bool) else value

    @cached_property
    def _points(self) -> list[Point] | None:
        """Every value that the parameters can take, if there are few."""
        objective = self.objective
        ranges: list[Sequence[Real]] = []
        for k, (low, high) in enumerate(zip(objective.lows, objective.highs, strict=True)):
            if k in objective.options:
                ranges.append(list({to_float(x): x for x in objective.options[k]}.values()))
            elif k in objective.whole and isinstance(low, int) and isinstance(high, int):
                ranges.append(range(low, high + 1)[: MAX_TABLE + 1])
            else:
                return None
        few = prod(map(len, ranges)) <= MAX_TABLE and not objective.totals
        return list(product(*ranges)) if few else None

    @cached_property
    def _weights(self) -> Masses:
        """The likelihood times the prior at each of the few points."""
        objective, joint = self.objective, likelihood(self.model, Method.MAP)
        possible = (point for point in self._points or () if objective.value(point).is_finite())
        return [(at, real(self._at(joint, at))) for at in map(objective.named, possible)]

    @cached_property
    def masses(self) -> Masses | None:
        if self._points is None:
            return None
        if not self._weights:
            raise zero_posterior()
        with precision(BITS):
            total = fmpq(0) + sum(weight for _, weight in self._weights)
            return [(point, weight / total) for point, weight in self._weights]

    def table(self, of: Node) -> list[tuple[Real, Real]]:
        """Each value that the prior allows, in order, with its probability."""
        part = self.part(of)
        chances = {to_float(value): (value, chance) for value, chance in part._chances(of)}
        try:
            allowed = part.prior._chances(of)
        except NoEstimate:
            allowed = []
        impossible: dict[float, tuple[Real, Real]] = {to_float(x): (x, 0) for x, _ in allowed}
        return [row for _, row in sorted((impossible | chances).items())]

    def _chances(self, of: Node) -> list[tuple[Real, Real]]:
        if self.masses is None:
            return self._marginal_chances(of)
        found: dict[float, tuple[Real, Real]] = {}
        with precision(BITS):
            for point, chance in self.masses:
                value = real(self._at(of, point))
                found[to_float(value)] = value, chance + found.get(to_float(value), (0, 0))[1]
        return [row for _, row in sorted(found.items())]

    def _marginal_chances(self, of: Node) -> list[tuple[Real, Real]]:
        """For a parameter with a few values, beside real ones."""
        unknowns = self.objective.form.unknowns
        if of in unknowns:
            k = unknowns.index(of)
            exact = {to_float(x): x for x in self.objective.options.get(k, ())}
            if 0 < len(rows := self._numerical.marginal(k).atoms()) <= MAX_TABLE:
                return [(exact.get(x, to_exact(x)), arb(chance)) for x, chance in rows]
        cause = f"This posterior has more than {MAX_TABLE} values, which is too many for a table."
        raise NoEstimate(cause, "Ask for a probability, as in posterior_mean(n > 100).")

    # Averages

    def mean(self, of: Node) -> Value:
        if of not in self._means:
            part = self.part(of)
            self._means[of] = self._mean(of) if part is self else part.mean(of)
        return self._means[of]

    def _mean(self, of: Node) -> Value:
        if self.masses is None and is_linear(self.model, of):
            if law := self._laws.get(of):
                return law.moment(law.family.mean)
            if (means := self._means_for(of)) is not None:
                return self._at(of, means)
        if self.masses is None and (entries := self._entries(of)):
            return tuple(map(self.mean, entries))
        if self.masses is None and (law := self.law(of)):
            return law.moment(law.family.mean)
        if self.masses is None and (tail := self._tail(of)) is not None:
            return tail
        return self._average(Integrand(of), {})

    def _tail(self, of: Node) -> Value | None:
        """The probability of a comparison, from a family's distribution function."""
        if not isinstance(of, Call) or of.function not in ORDERINGS:
            return None
        greater, lesser = sides(of)
        if not depends(greater, self.model.names):
            above = self._tail(call(">", lesser, greater))
            return None if above is None else self._at(call("-", ONE, _LEVEL), {_LEVEL.name: above})
        if depends(lesser, self.model.names):
            greater, lesser = subtract(greater, lesser), ZERO
        law, x = self.law(greater), self._at(lesser, {})
        if law is None or not law.family.survival:
            return None
        return law.value(law.family.survival, x) if law.supports(x) else None

    def _means_for(self, of: Node) -> Data | None:
        """The mean of each parameter in a linear formula, if that is the quicker way to its own."""
        if law := self._whole_law:
            return {self.model.names[0]: law.moment(law.family.mean)}
        names = [name for name in self.model.names if depends(of, [name])]
        return {name: self.mean(Name(name)) for name in names} if len(names) > 1 else None

    def variance(self, of: Node) -> Value:
        if (part := self.part(of)) is not self:
            return part.variance(of)
        if self.masses is None:
            if law := self.law(of):
                return law.moment(law.family.variance)
            if entries := self._entries(of):
                return tuple(map(self.variance, entries))
            if (spread := self._variance_of_sum(of)) is not None:
                return spread
        squared_error = Integrand(call("^", call("-", of, _LEVEL), TWO))
        return self._average(squared_error, {_LEVEL.name: self.mean(of)})

    def _variance_of_sum(self, of: Node) -> Value | None:
        """Of a linear formula in a Dirichlet's entries, or in independent parameters."""
        if (line := self._line(of)) is None:
            return None
        _, weights = line
        with precision(BITS):
            if (law := self._whole_law) and law.family.on_simplex:
                pairs = list(zip(weights, map(real, members(law.arguments[0])), strict=True))
                total = fmpq(0) + sum(alpha for _, alpha in pairs)
                first, second = (sum(w**k * alpha for w, alpha in pairs) / total for k in (1, 2))
                return (second - first**2) / (total + 1)
            if len(independent_groups(self.model)) < len(weights) or isinstance(of, Name | Entry):
                return None
            each = zip(weights, self.objective.form.unknowns, strict=True)
            return sum(w**2 * real(self.variance(unknown)) for w, unknown in each if w != 0)

    def mode(self, of: Node) -> Value:
        """Of one parameter; a formula is taken at the parameter's mode, as `map` takes it."""
        name = Name(self.model.names[0])
        if len(self.model.names) > 1:
            raise NoEstimate("The mode of several parameters is found by maximising.")
        if self.masses is not None:
            peak: Value = max(self._chances(name), key=lambda row: rational(row[1]))[0]
        elif law := self.law(name):
            peak = law.moment(law.family.mode)
        elif self.objective.whole or len(self.objective.names) > 1:
            raise NoEstimate("This mode is found by maximising.")
        else:
            peak = to_exact(self._numerical.marginal(0).mode())
        return self._at(of, {name.name: peak})

    def predictive(self, outcome: Value) -> Real:
        """The probability, or density, of new data."""
        chance, extra = chance_of(self.source, self.data, outcome)
        return real(self.part(Items((chance.of, *chance.conditions)))._average(chance, extra))

    def _average(self, integrand: Integrand, extra: Data) -> Value:
        if self.masses is not None:
            return self._by_summing(integrand, extra)
        if laws := self.tilted(integrand, extra):
            return self._by_tilting(integrand.of, *laws, extra)
        tilt = _tilt(self.model, integrand)
        if self._normal and tilt and (after := normal_model(self.objective.knowing(extra), tilt)):
            with precision(BITS):
                return (after.log_area - self._normal.log_area).exp()
        return self._numerical.average(integrand, extra)

    def tilted(self, integrand: Integrand, extra: Data) -> tuple[NamedLaw, NamedLaw] | None:
        """The posterior, and it times the formula, if both are of a known family."""
        if (law := self._whole_law) and (tilt := _tilt(self.model, integrand)):
            after = conjugate(self.objective.knowing(extra), Name(self.model.names[0]), tilt)
            return (law, after) if after else None
        return None

    def _by_summing(self, integrand: Integrand, extra: Data) -> Value:
        terms: list[Value] = []
        term = call("*", _CHANCE, integrand.of)
        for point, chance in self.masses or ():
            values = {**extra, **point, _CHANCE.name: chance}
            if all(all(members(self._at(test, values))) for test in integrand.conditions):
                terms.append(self._at(term, values))
        with precision(BITS):
            if terms and isinstance(terms[0], tuple):
                return tuple(sum(map(real, row)) for row in zip(*map(members, terms), strict=True))
            return sum(map(real, terms))

    def _inside(self, law: NamedLaw) -> Value:
        if law.family.on_simplex:
            return law.value(law.family.mean)
        x = inner_points(self.objective)[1]
        # Exact powers and factorials of large counts take long.
        is_small = all(abs(to_float(real(number))) < _LARGEST_EXACT for number in law.answer[1:])
        return x if is_small else arb(x)

    def _by_tilting(self, of: Node, law: NamedLaw, tilted: NamedLaw, extra: Data) -> Real:
        """The formula times one density is a multiple of the other: that multiple is its mean."""
        if not tilted.is_proper:
            raise no_integral()
        x = self._inside(law)
        height = real(self._at(of, {**extra, self.model.names[0]: x}))
        before, after = (real(each.value(each.family.density, x)) for each in (law, tilted))
        with precision(BITS):
            return fmpq(1) * height * before / after

    # Quantiles

    def quantile(self, of: Node, share: Real) -> Real:
        """The least value with this probability at or below it."""
        if (part := self.part(of)) is not self:
            return part.quantile(of, share)
        if self.masses is not None:
            values, chances = zip(*self._chances(of), strict=True)
            below = zip(values, accumulate(chances), strict=True)
            return real(next((x for x, total in below if not total < share), values[-1]))
        if (law := self.law(of)) and law.family.quantile:
            return real(law.value(law.family.quantile, share))
        if of not in self.objective.form.unknowns and (slope := absolute_slope(self.model, of)):
            (name,) = free_names(of) & set(self.model.names)
            rises = slope == differentiate(of, Name(name))
            end = self.quantile(Name(name), share if rises else 1 - share)
            return real(self._at(of, {name: end}))
        return self._numerical.quantile(of, to_float(share), lambda: self._centre_and_spread(of))

    def _centre_and_spread(self, of: Node) -> tuple[float, float]:
        try:
            return to_float(real(self.mean(of))), sqrt(to_float(real(self.variance(of))))
        except NoEstimate:
            centre = to_float(real(self._at(of, self.objective.named(self._numerical.high_point))))
            return centre, abs(centre) or 1.0

    # The marginal likelihood

    def marginal_likelihood(self) -> Real:
        """The probability, or density, of the data, with the prior scaled to an area of 1."""
        if not self.model.names:
            return value_at(Objective(self.model, Method.MLE, self.data), {}, log=False)
        with precision(BITS):
            areas = (part._whole_area for part in self._independent_parts())
            return fmpq(1) / self.prior_area() * prod(areas)

    def prior_area(self) -> Real:
        with precision(BITS):
            return prod(part._prior_area for part in self._independent_parts())

    def _independent_parts(self) -> list[Posterior]:
        groups = independent_groups(self.model)
        return [self.under(restricted(self.model, group)) for group in groups]

    @cached_property
    def _prior_area(self) -> Real:
        if (written := prior_as_written(self.model)) is not None:
            bare, bounded = self.under(written).objective, self.prior.objective
            same = zip(bare.float_bounds, bounded.float_bounds, strict=True)
            if all((a == b).all() for a, b in same) and bare.form.joint == bounded.form.joint:
                return 1
        try:
            return self.prior._whole_area
        except NoEstimate:
            cause = "The prior is improper, so there is no marginal likelihood."
            fix = "Give every parameter a prior whose area is finite."
            raise NoEstimate(cause, fix) from None

    @cached_property
    def _whole_area(self) -> Real:
        """Under the likelihood times the prior, with every constant."""
        objective = self.objective
        with precision(BITS):
            if self.masses is not None:
                return sum(weight for _, weight in self._weights)
            if law := self._whole_law:
                x = self._inside(law)
                joint = self._at(likelihood(self.model, Method.MAP), {self.model.names[0]: x})
                return fmpq(1) * real(joint) / real(law.value(law.family.density, x))
            point: Point
            if self._normal:
                point, log_area = (arb(1),) * len(objective.names), self._normal.log_area
            else:
                point, log_area = self._numerical.high_point, arb(self._numerical.log_area)
                exact = {to_float(x): x for each in objective.options.values() for x in each}
                point = tuple(exact.get(to_float(x), x) for x in point)
            joint = self._at(likelihood(self.model, Method.MAP), objective.named(point))
            return real(joint) * (log_area - objective.value(point)).exp()


class _OneLaw(Posterior):
    """Knows one distribution, and nothing that does not follow from it at once."""

    masses: Masses | None = None
    _normal = None

    @property
    def objective(self) -> Objective:
        raise NoEstimate("This does not follow from that distribution alone.")

    def part(self, of: Node) -> Posterior:
        return self

    def _mean(self, of: Node) -> Value:
        law = self._laws.get(of)
        return law.moment(law.family.mean) if law else super()._mean(of)


@cached_on_model
def _tilt(model: Model, integrand: Integrand) -> Node | None:
    """The formula's logarithm, if it has one throughout."""
    facts = region(model, Method.MAP).facts
    if more := integrand.facts:
        facts = Facts({**more.known, **facts.known}, {**more.lengths, **facts.lengths})
    of = integrand.of
    if integrand.conditions or free_indices(of) or not never_negative(of, facts.known):
        return None
    return tidy(logarithm(of, facts))
