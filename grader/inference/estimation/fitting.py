"""The estimates for one set of data: by formula where that holds, and otherwise numerically."""

from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from grader.inference.estimation.derivation import Derivation
from grader.inference.model.model import Data, Method, Model, NoEstimate, compiled
from grader.inference.optimise.neighbours import is_local_maximum, whole_ties
from grader.inference.optimise.objective import Objective, Point, real
from grader.notation.edit import nodes
from grader.notation.figures import rational, to_exact
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Name, Node
from grader.notation.values import Value, members

_SAME = arb("1e-20")
_CLOSE = arb("1e-6")


@dataclass(frozen=True, slots=True)
class Fit:
    values: Data  # the data, with the names that the model derives
    maxima: tuple[Data, ...]  # none, the only one, or a few of several
    problem: str | None = None  # why there is not exactly one
    by_formula: bool = False
    objective: Objective | None = None  # None if there is no maximum

    @property
    def on_boundary(self) -> bool:
        if (objective := self.objective) is None:
            return False
        point = objective.point(self.maxima[0])
        return any(
            bound is not None and rational(x) == rational(bound)
            for x, *bounds in zip(point, objective.lows, objective.highs, strict=True)
            for bound in bounds
        )

    def estimate(self, of: Node) -> Value:
        """A parameter or a formula in them, at the maximum."""
        if not self.maxima:
            raise NoEstimate(self.problem or "")
        if len(self.maxima) == 1 and isinstance(of, Name) and of.name in self.maxima[0]:
            return self.maxima[0][of.name]
        first, *others = (compiled(of)({**self.values, **maximum}) for maximum in self.maxima)
        if not all(_same(first, other) for other in others):
            raise NoEstimate(self.problem or "", f"Ask for something other than {plain(of)}.")
        return first


def _same(first: Value, second: Value, within: arb = _SAME) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    if isinstance(first, (tuple, dict)):
        return all(map(_same, members(first), members(second)))
    a, b = rational(first), rational(real(second))
    return not arb(abs(a - b)) > within * abs(a) + within**2


class Fitter:
    """One set of data, with each objective and each fit to them made at most once.

    `thorough` searches for the maximum even where a quick route has found a peak.
    """

    def __init__(self, data: Data, thorough: bool = False) -> None:
        self.data = data
        self.sums: Any = {}  # A key and its wrong methods are mostly made of the same few.
        self._thorough = thorough
        self._objectives: dict[tuple[Model, Method], Objective] = {}
        self._fits: dict[Derivation, Fit] = {}

    def objective(self, model: Model, method: Method) -> Objective:
        if (model, method) not in self._objectives:
            self._objectives[model, method] = Objective(model, method, self.data, self.sums)
        return self._objectives[model, method]

    def fit(self, model: Model, derivation: Derivation) -> Fit:
        if derivation not in self._fits:
            try:
                objective = self.objective(model, derivation.method)
                self._fits[derivation] = _maximum_of(objective, derivation, self._thorough)
            except (NoEstimate, NoValueError) as error:
                self._fits[derivation] = Fit({}, (), f"{error.cause} {error.fix}".strip())
        return self._fits[derivation]


def _maximum_of(objective: Objective, derivation: Derivation, thorough: bool) -> Fit:
    """Raises NoEstimate or NoValueError if there is none."""
    formula = derivation.solution.point(objective) if derivation.solution else None
    quick = _quickly(objective, derivation, formula)
    enough = quick and (not thorough or _passes_pilot(objective, quick))
    points = quick if enough else _by_search(objective, formula)
    maxima = tuple(map(objective.named, points))
    problem = _not_unique(objective, maxima) if len(maxima) > 1 else None
    return Fit(objective.values, maxima, problem, points[0] is formula, objective)


def _quickly(
    objective: Objective, derivation: Derivation, formula: Point | None
) -> tuple[Point, ...]:
    if formula is not None:
        rivals = filter(None, (rival.point(objective) for rival in derivation.rivals))
        alone = not derivation.rivals or not any(objective.value(x).is_finite() for x in rivals)
        if alone and is_local_maximum(objective, formula):
            return (formula,)
        ties = whole_ties(objective, formula) if alone else []
        return (formula, *ties) if ties else ()
    if (top := derivation.newton_maximum(objective)) is None:
        return ()
    # The last figures are noise, which would turn 0.1 into 0.09999999999999999.
    point = tuple(to_exact(float(f"{x:.14g}")) for x in top)
    return (point, *(_shared(point, *pair) for pair in objective.non_identifiable))


def _shared(point: tuple[fmpq, ...], entry: int, holder: int) -> Point:
    """Another maximum: some of an entry's value given to one that the data cannot tell from it."""
    moved = list(point)
    moved[entry], moved[holder] = point[holder] * fmpq(3, 7), point[holder] * fmpq(4, 7)
    return tuple(moved)


def _passes_pilot(objective: Objective, points: tuple[Point, ...]) -> bool:
    """Whether a peak that is too costly to search for in full passes a light search."""
    from grader.inference.optimise.maximum import MAX_UNKNOWNS
    from grader.inference.optimise.pilot import pilot_search
    from grader.inference.optimise.search import BALLS_UP_TO

    has_kinks = any(isinstance(n, Call) and n.function == "abs" for n in nodes(objective.form.log))
    costly = len(objective.names) > MAX_UNKNOWNS or (
        has_kinks and objective.observations > BALLS_UP_TO
    )
    return costly and pilot_search(objective).is_matched(objective, points[0])


def _by_search(objective: Objective, formula: Point | None) -> tuple[Point, ...]:
    from grader.inference.optimise.maximum import is_as_high, maximise

    points = maximise(objective)
    if formula is None or not is_as_high(objective, formula, points[0]):
        return points
    close = all(_same(a, b, _CLOSE) for a, b in zip(formula, points[0], strict=True))
    is_higher = objective.value(formula) - objective.value(points[0], anywhere=True) > _SAME
    if (close and len(points) == 1) or is_higher:
        # The formula is exact, so it stands in for the point that the search found.
        return (formula,)
    return (formula, *points)


def _not_unique(objective: Objective, maxima: tuple[Data, ...]) -> str:
    first = maxima[0]
    varying = [name for name in first if not all(_same(first[name], m[name]) for m in maxima)]
    return (
        f"The maximum is not unique: the {objective.title} is equally high at different values "
        f"of {', '.join(varying or first)}."
    )
