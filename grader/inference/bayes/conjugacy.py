"""Recognise the family of one parameter's posterior from its kernel.

In each of these families the slope of the log-density, times some `scale(x)`, is `c + d*term(x)`.
The slope at two points therefore gives the arguments as formulas in the data, however the author
wrote the model. They are accepted once the density that they give matches the posterior.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import inf

import numpy as np
from flint import arb, fmpq

from grader.inference.bayes.named import NamedLaw
from grader.inference.bayes.quadrature import ParameterRange
from grader.inference.bayes.submodels import absolute_slope
from grader.inference.families.table import FAMILIES
from grader.inference.model.formulas import log_likelihood, slope_of
from grader.inference.model.model import Method, Model, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import BITS, Objective, real
from grader.inference.symbolic.algebra import (
    ONE,
    ZERO,
    add,
    depends,
    distribute,
    divide,
    factors,
    multiply,
    negate,
    product,
    rewrite,
    subtract,
    terms,
    tidy,
)
from grader.inference.symbolic.calculus import NoDerivative, has_jumps
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.unrolling import unrolled
from grader.inference.tape import FLOATS, Tape
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import call, nodes, substitute
from grader.notation.figures import to_exact
from grader.notation.functions import ARITHMETIC_OPERATORS
from grader.notation.precision import precision
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction
from grader.notation.values import Real, Value, members

_MISMATCH = arb("1e-30")  # between log-densities that are equal
_FRACTIONS = (fmpq(21, 101), fmpq(47, 101), fmpq(83, 101), fmpq(100, 101))
_DISTANCES = (fmpq(37, 101), fmpq(191, 101), fmpq(733, 101), fmpq(10**11, 101))


@dataclass(frozen=True, slots=True)
class _Kernel:
    family: str
    support: tuple[float | None, float | None]  # None: any finite end, which is an argument
    scale: str
    term: str
    arguments: tuple[str, ...]  # in c, d, and the ends low and high
    points: tuple[str, ...] = ("1/7", "2/7", "3/7", "5/7")  # two to fit, and two to confirm


_KERNELS = (
    _Kernel("beta", (0, 1), "x*(1 - x)", "x", ("c + 1", "1 - c - d")),
    _Kernel("gamma", (0, inf), "x", "x", ("c + 1", "-d")),
    _Kernel("inverse_gamma", (0, inf), "x^2", "x", ("-d - 1", "c")),
    _Kernel("normal", (-inf, inf), "1", "x", ("c/(-d)", "sqrt(1/(-d))")),
    _Kernel(
        "lognormal",
        (0, inf),
        "x",
        "ln(x)",
        ("(c + 1)/(-d)", "sqrt(1/(-d))"),
        ("1", "exp(1)", "exp(2)", "exp(3)"),
    ),
    _Kernel("pareto", (None, inf), "x", "x", ("low", "-c - 1")),
    _Kernel("uniform", (None, None), "1", "x", ("low", "high")),
)


def conjugate(posterior: Objective, of: Node, tilt: Node = ZERO) -> NamedLaw | None:
    """The distribution of `of`, with `tilt` added to the log-posterior. It may be improper."""
    recogniser = _recogniser(posterior.model, of, tilt)
    return recogniser.law(posterior) if recogniser else None


@cached_on_model
def _recogniser(model: Model, of: Node, tilt: Node) -> "_Scalar | _Proportions | None":
    if len(model.parameters) != 1 or model.whole_names or any(f.options for f in model.prior):
        return None
    (parameter,) = model.parameters
    log = _without_abs(add(log_likelihood(model, Method.MAP), tilt), model)
    if has_jumps(log, model.names):
        return None
    if parameter.length is not None:
        fits = of == Name(parameter.name) and parameter.total == ONE
        return _Proportions(model, log, tilt) if fits else None
    if (stretch := absolute_slope(model, of)) is None:
        return None
    try:
        return _Scalar(model, log, tilt, of, stretch)
    except NoDerivative:
        return None


def _without_abs(tree: Node, model: Model) -> Node:
    known = region(model, Method.MAP).facts.known

    def rule(node: Node) -> Node:
        match node:
            case Call("abs", (inner,)) if never_negative(inner, known):
                return inner
        return node

    return rewrite(tree, rule)


def _multiplied_out(tree: Node, model: Model) -> Node:
    facts = region(model, Method.MAP).facts

    def rule(node: Node) -> Node:
        match node:
            case Reduction("sum", index, body, None):
                return facts.total(index, body, body)
            case Call("*" | "/" | "neg"):
                coefficient, powers = factors(node)
                for pair in powers:
                    if pair[1] == ONE and len(terms(pair[0])) > 1:
                        rest = product(coefficient, [other for other in powers if other != pair])
                        return add(*(rule(multiply(rest, term)) for term in terms(pair[0])))
        return node

    return rewrite(tree, rule)


def functions_of(tree: Node, name: str) -> set[str]:
    """The functions that the parameter goes through, where a power of anything is `exp`."""
    calls = [node for node in nodes(tree) if isinstance(node, Call) and depends(node, [name])]
    raised = any(c.function == "^" and depends(c.arguments[1], [name]) for c in calls)
    return {c.function for c in calls} | ({"exp"} if raised else set())


class _Scalar:
    """Tries each kernel on a monotonic formula in a model's one parameter."""

    def __init__(self, model: Model, log: Node, tilt: Node, of: Node, stretch: Node) -> None:
        self.model, self.of, self.stretch = model, of, stretch
        self.name = model.names[0]
        self.tilt = tilt
        unknown = Name(self.name)
        rate = slope_of(model, of, unknown)
        self.rises = rate == stretch
        bend = divide(slope_of(model, rate, unknown), rate)
        self.slope = distribute(divide(ONE, rate), subtract(slope_of(model, log, unknown), bend))
        # A kink, or a mixture's far component, would not show at a few points.
        smooth = {*ARITHMETIC_OPERATORS, "ln", "sqrt", *functions_of(of, self.name)}
        kernels = _KERNELS if functions_of(self.slope, self.name) <= smooth - {"abs"} else ()
        self.candidates = [_KernelMatch(self, kernel) for kernel in kernels]
        self.tape = Tape([unknown])
        self.slot = self.tape.record(of)

    def law(self, posterior: Objective) -> NamedLaw | None:
        if not self.candidates or not _is_unbroken(posterior):
            return None
        bounds = np.concatenate(posterior.float_bounds)
        with np.errstate(all="ignore"):
            (ends,) = posterior.bind(self.tape, FLOATS)([bounds], [self.slot])
        if not bounds[0] < bounds[1] or np.shape(ends) != (2,):
            return None
        low, high = sorted(ends.tolist())
        suitable = [each for each in self.candidates if each.suits(low, high)]
        proved = (each for each in suitable if each.is_identity)
        return next(filter(None, (each.law(posterior) for each in chain(proved, suitable))), None)

    def at(self, tree: Node, point: Node) -> Node:
        """A formula in x, which stands for `of`, and the parameter, with the parameter set."""
        filled = substitute(substitute(tree, {"kernel x": self.of}), {self.name: point})
        return _multiplied_out(filled, self.model)


def _is_unbroken(posterior: Objective) -> bool:
    """Whether conditions such as `rate*t_i >= 0` hold throughout the parameter's bounds."""
    if not posterior.form.joint:
        return True
    (low,), (high,) = posterior.float_bounds
    with np.errstate(all="ignore"):
        grid, _ = ParameterRange(0, np.empty(0), low, high).value(np.sinh(np.linspace(-4, 4, 400)))
        return bool((posterior.float_values(grid[:, None]) > -inf).all())


def inner_points(posterior: Objective) -> list[Real]:
    """Values of a model's one parameter, spread over its range."""
    (low,), (high,) = posterior.float_bounds
    if low > -inf and high < inf:
        return [to_exact(low) + (to_exact(high) - to_exact(low)) * share for share in _FRACTIONS]
    if low > -inf or high < inf:
        return [to_exact(low) + x if low > -inf else to_exact(high) - x for x in _DISTANCES]
    return [(-1) ** k * x for k, x in enumerate(_DISTANCES)]


class _KernelMatch:
    """One family's arguments, as they would be if the posterior were of that family."""

    def __init__(self, scalar: _Scalar, kernel: _Kernel) -> None:
        self.scalar, self.kernel = scalar, kernel
        self.family = FAMILIES[kernel.family]
        self.is_checked = False

    def suits(self, low: float, high: float) -> bool:
        return all(
            abs(end) < inf if wanted is None else end == wanted
            for end, wanted in zip((low, high), self.kernel.support, strict=True)
        )

    @cached_property
    def _line(self) -> list[tuple[Node, Node]]:
        """The term and the scaled slope at each point."""
        scale, term = (
            substitute(formula_tree(text), {"x": Name("kernel x")})
            for text in (self.kernel.scale, self.kernel.term)
        )
        scaled, at = call("*", scale, self.scalar.slope), self.scalar.at
        return [(at(term, x), at(scaled, x)) for x in map(formula_tree, self.kernel.points)]

    @cached_property
    def _coefficients(self) -> tuple[Node, Node]:
        (h1, q1), (h2, q2), *_ = self._line
        d = _multiplied_out(divide(subtract(q2, q1), subtract(h2, h1)), self.scalar.model)
        return _multiplied_out(subtract(q1, multiply(d, h1)), self.scalar.model), d

    @cached_property
    def is_identity(self) -> bool:
        """Whether algebra alone shows the fit, so that it holds for any data."""
        c, d = self._coefficients
        gaps = (add(c, multiply(d, h), negate(q)) for h, q in self._line[2:])
        unused = [x for name, x in (("c", c), ("d", d)) if not depends(self._texts, [name])]
        return all(_multiplied_out(gap, self.scalar.model) == ZERO for gap in (*gaps, *unused))

    @cached_property
    def _texts(self) -> Node:
        return Items(tuple(map(formula_tree, self.kernel.arguments)))

    @cached_property
    def formulas(self) -> tuple[Node, ...]:
        scalar = self.scalar
        bounds = region(scalar.model, Method.MAP).bounds(scalar.name)
        ends = [substitute(scalar.of, {scalar.name: bound or ONE}) for bound in bounds]
        low, high = ends if scalar.rises else ends[::-1]
        c, d = self._coefficients
        names = {"c": c, "d": d, "low": low, "high": high}
        return tuple(tidy(substitute(formula_tree(t), names)) for t in self.kernel.arguments)

    def law(self, posterior: Objective) -> NamedLaw | None:
        try:
            law = NamedLaw(
                self.family, tuple(map(posterior.statistic, self.formulas)), self.formulas
            )
            if self.is_identity and (self.is_checked or not law.is_proper):
                return law
            if not law.is_proper or not self._matches(law, posterior):
                return None
        except NoValueError:
            return None
        self.is_checked = True
        return law

    def _matches(self, law: NamedLaw, posterior: Objective) -> bool:
        """Whether the two log-densities differ by a constant."""
        scalar, gaps = self.scalar, []
        with precision(BITS):
            for point in map(arb, inner_points(posterior)):
                values = {**posterior.values, scalar.name: point}
                x, stretch, tilt = (
                    arb(real(compiled(tree)(values)))
                    for tree in (scalar.of, scalar.stretch, scalar.tilt)
                )
                density = arb(real(law.value(self.family.density, x)))
                gaps.append(posterior.value((point,)) + tilt - (density * stretch).log())
                if len(gaps) > 1 and not abs(gaps[-1] - gaps[0]) < _MISMATCH:
                    return False
        return True


class _Proportions:
    """Recognises a Dirichlet kernel, in which each entry times its slope is a constant."""

    def __init__(self, model: Model, log: Node, tilt: Node) -> None:
        self.model, self.log, self.tilt = model, log, tilt
        self.name = model.names[0]
        self._by_size: dict[int, Node | None] = {}
        self._is_checked = False

    def _alpha(self, log: Node, index: str | int) -> Node:
        entry = Entry(self.name, index)
        return add(distribute(entry, slope_of(self.model, log, entry)), ONE)

    def _formula(self, size: int) -> Node | None:
        try:
            alpha = self._alpha(self.log, "i")
        except NoDerivative:
            log = unrolled(self.log, {self.name: size})
            try:
                alpha = Items(tuple(self._alpha(log, k + 1) for k in range(size)))
            except NoDerivative:
                return None
        return None if depends(alpha, [self.name]) else alpha

    def law(self, posterior: Objective) -> NamedLaw | None:
        size, (lows, highs) = len(posterior.names), posterior.float_bounds
        if size not in self._by_size:
            self._by_size[size] = self._formula(size)
        formula = self._by_size[size]
        if formula is None or posterior.form.joint or lows.any() or (highs < 1).any():
            return None
        alpha = members(posterior.statistic(formula))
        law = NamedLaw(FAMILIES["dirichlet"], (alpha * (size // len(alpha)),), (formula,))
        if law.is_proper and not self._is_checked:
            self._is_checked = self._matches(law, posterior)
        return law if self._is_checked or not law.is_proper else None

    def _matches(self, law: NamedLaw, posterior: Objective) -> bool:
        size, gaps = len(posterior.names), []
        with precision(BITS):
            for power in range(3):
                weights = [(k + 1) ** power for k in range(size)]
                point = tuple(arb(fmpq(weight, sum(weights))) for weight in weights)
                tilt: Value = compiled(self.tilt)({**posterior.values, self.name: point})
                density = arb(real(law.value(law.family.density, point)))
                gaps.append(posterior.value(point) + real(tilt) - density.log())
            return all(abs(gap - gaps[0]) < _MISMATCH for gap in gaps[1:])
