"""Tell a lone point without a value, which is passed over, from a whole region of them."""

from collections.abc import Iterator

from grader.marking.equivalence.domain import Domain, Point
from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.space import Space
from grader.notation.evaluate.walk import Scope
from grader.notation.problems import Failure, NoValueError

_NUDGE = 2.0**-20
_MOST_MOVED = 8


def failure_at(formula: MeteredFormula, scope: Scope) -> Failure | None:
    try:
        formula.settled(scope)
    except NoValueError as error:
        return error.reason
    return None


def is_lone(
    failure: Failure, formula: MeteredFormula, space: Space, point: Point, scope: Scope
) -> bool:
    """`1/(N/D)` at D = 0 is lone, and so is `ln(x^2)` at a real x = 0, but not `ln(D)` at D = 0."""
    divides = failure is Failure.DIVISION_BY_ZERO
    if divides and not space.prover.has_kinks(formula.tree):
        return True  # An analytic divisor has only lone zeros.
    if not divides and failure is not Failure.LOG_OF_ZERO:
        return False
    nearby = _neighbours(space.domain, point, (1, -1) if divides else ())
    return any(not failure_at(formula, {**scope, **near.values}) for near in nearby)


def _neighbours(domain: Domain, point: Point, steps: tuple[int, ...]) -> Iterator[Point]:
    """Points with the reals nudged apart, and with integers kept or moved by one of the steps."""
    integers = [name for name, symbol in domain.symbols.items() if symbol.integer]
    kept = {name: point.values[name] for name in [*integers, *domain.sizes]}
    nudged = {
        key: x + (_NUDGE if x < 0.5 else -_NUDGE) * n
        for n, (key, x) in enumerate(point.coordinates.items(), 1)
    }
    moves: list[Scope] = [{}]
    for step in steps:
        singles = [move for name in integers for move in _moves(name, kept[name], step)]
        moves += [*singles, {name: value for move in singles for name, value in move.items()}]
        # A bound such as `D <= N` may need its other symbol to follow.
        moves += [{**a, **b} for a in singles[:_MOST_MOVED] for b in singles[:_MOST_MOVED]]
    for move in moves:
        if near := domain.point(lambda *key: nudged.get(key, 0.5), kept={**kept, **move}):
            yield near


def _moves(name: str, value: int | tuple[int, ...], step: int) -> list[Scope]:
    if not isinstance(value, tuple):
        return [{name: value + step}]
    each = [(*value[:n], x + step, *value[n + 1 :]) for n, x in enumerate(value[:_MOST_MOVED])]
    return [{name: moved} for moved in (*each, tuple(x + step for x in value))]
