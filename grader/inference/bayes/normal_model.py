"""The posterior of a normal linear model: normal coefficients, with a variance known or not.

Its logarithm is `A*ln(v) - Q(coefficients)/v` for a quadratic Q, so a few of its values in ball
arithmetic give all of it, and a few more check it.
"""

from dataclasses import dataclass
from itertools import combinations

from flint import arb, arb_mat, fmpq

from grader.inference.bayes.conjugacy import functions_of
from grader.inference.bayes.named import NamedLaw, no_integral
from grader.inference.families.table import FAMILIES
from grader.inference.model.model import compiled
from grader.inference.optimise.objective import BITS, Objective, real
from grader.inference.symbolic.algebra import ZERO
from grader.notation.edit import call, number
from grader.notation.figures import round_figures
from grader.notation.functions import ARITHMETIC_OPERATORS
from grader.notation.precision import precision
from grader.notation.tree import Name, Node
from grader.notation.values import Real

MAX_COEFFICIENTS = 12
_MISMATCH = arb("1e-30")
_POWERS = (1, 2, -1, -2)  # the parameter is a variance, a standard deviation or a reciprocal


@dataclass(frozen=True, slots=True)
class NormalModel:
    positions: tuple[int, ...]  # of the coefficients among the unknowns
    mean: arb_mat
    covariance: arb_mat  # for a variance of 1
    variance: tuple[Node, NamedLaw] | None  # the formula that is the variance, and its distribution
    log_area: arb  # under the objective

    def combination(self, weights: list[Real], constant: Real) -> NamedLaw:
        """The distribution of a constant plus the coefficients with these weights."""
        with precision(BITS):
            row = arb_mat([[arb(weight) for weight in weights]])
            centre = _exact((row * self.mean)[0, 0] + constant)
            spread = (row * self.covariance * row.transpose())[0, 0]
            if self.variance is None:
                return NamedLaw(FAMILIES["normal"], (centre, _exact(spread.sqrt())))
            shape, scale = self.variance[1].arguments
            assert isinstance(shape, fmpq) and isinstance(scale, fmpq)
            width = _exact((spread * scale / shape).sqrt())
            return NamedLaw(FAMILIES["student_t"], (2 * shape, centre, width))


def _exact(ball: arb) -> fmpq:
    """A shape of 7 is then whole, and a mean of 0 is 0."""
    return fmpq(0) if ball.contains(0) else round_figures(ball, 30)


def normal_model(posterior: Objective, tilt: Node = ZERO) -> NormalModel | None:
    """`tilt` is added to the log-posterior."""
    bounds = list(zip(posterior.lows, posterior.highs, strict=True))
    free = [k for k, ends in enumerate(bounds) if ends == (None, None)]
    scales = [k for k, ends in enumerate(bounds) if ends == (0, None)]
    log = call("+", posterior.form.log, tilt)
    used = set[str]().union(*(functions_of(log, name) for name in posterior.model.names))
    if (
        posterior.whole
        or posterior.options
        or posterior.totals
        or posterior.form.joint
        or not used <= {*ARITHMETIC_OPERATORS, "ln", "sqrt"}
        or not 1 <= len(free) <= MAX_COEFFICIENTS
        or len(scales) > 1
        or len(free) + len(scales) != len(bounds)
    ):
        return None
    with precision(BITS):
        return _Quadratic(posterior, tilt, free, scales).result()


class _Quadratic:
    def __init__(
        self, posterior: Objective, tilt: Node, free: list[int], scales: list[int]
    ) -> None:
        self.posterior, self.free, self.scales = posterior, free, scales
        self.tilt, self.count = tilt, len(free)

    def _log(self, coefficients: list[arb], scale: int | fmpq = 1) -> arb:
        values = dict(zip(self.free, coefficients, strict=True))
        unknowns = range(len(self.posterior.names))
        point = tuple(values.get(k, arb(scale)) for k in unknowns)
        tilt = compiled(self.tilt)({**self.posterior.values, **self.posterior.named(point)})
        return self.posterior.value(point) + real(tilt)

    def _step(self, *positions: int) -> arb:
        return self._log([arb(positions.count(k)) for k in range(self.count)])

    def result(self) -> NormalModel | None:
        each = range(self.count)
        origin, ones = self._step(), [self._step(k) for k in each]
        curvature = arb_mat(self.count, self.count)
        for j, k in (*combinations(each, 2), *zip(each, each, strict=True)):
            curvature[j, k] = curvature[k, j] = ones[j] + ones[k] - origin - self._step(j, k)
        minors = (arb_mat([[curvature[j, k] for k in each[:n]] for j in each[:n]]) for n in each)
        if not curvature.det() > 0 or not all(minor.det() > 0 for minor in list(minors)[1:]):
            return None
        covariance = curvature.inv()
        mean = covariance * arb_mat([[ones[k] - origin + curvature[k, k] / 2] for k in each])
        centre = mean.entries()
        top = self._log(centre)
        log_area = top + (self.count * (2 * arb.pi()).log() - curvature.det().log()) / 2
        for power in _POWERS if self.scales else (0,):
            weight, scale = self._in_scale(centre, top, power)
            if not self._matches(centre, top, curvature, power, weight, scale):
                continue
            if not power:
                return NormalModel(tuple(self.free), mean, covariance, None, log_area)
            shape = -(weight + 1) / power - fmpq(self.count, 2)
            if not (shape > 0 and scale > 0):
                raise no_integral()
            log_area += scale + shape.lgamma() - shape * scale.log() - arb(abs(power)).log()
            variance: Node = Name(self.posterior.names[self.scales[0]])
            variance = variance if power == 1 else call("^", variance, number(power))
            law = NamedLaw(FAMILIES["inverse_gamma"], (_exact(shape), _exact(scale)))
            return NormalModel(tuple(self.free), mean, covariance, (variance, law), log_area)
        return None

    def _in_scale(self, centre: list[arb], top: arb, power: int) -> tuple[arb, arb]:
        """A and B, if at the mean the logarithm is `top + A*ln(s) - B*(s^-power - 1)`."""
        if not power:
            return arb(0), arb(0)
        twice, half = (self._log(centre, s) - top for s in (2, fmpq(1, 2)))
        shrunk = fmpq(2) ** -power
        scale = -(twice + half) / (shrunk + 1 / shrunk - 2)
        return (twice + scale * (shrunk - 1)) / arb(2).log(), scale

    def _matches(
        self, centre: list[arb], top: arb, curvature: arb_mat, power: int, weight: arb, scale: arb
    ) -> bool:
        for size, s in ((fmpq(7, 11), fmpq(13, 5)), (fmpq(-(10**6), 7), fmpq(3, 17))):
            step = arb_mat([[size * (k * k + 2) * (-1) ** k for k in range(self.count)]])
            drop = (step * curvature * step.transpose())[0, 0] / 2
            expected = top + weight * arb(s).log() + scale - (scale + drop) * s**-power
            point = [x + move for x, move in zip(centre, step.entries(), strict=True)]
            if not abs(self._log(point, s) - expected) < _MISMATCH:
                return False
        return True
