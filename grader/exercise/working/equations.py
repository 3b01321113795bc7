"""The equations that a student has reached, and whether a false one follows from them."""

from collections.abc import Callable, Iterator

from grader.exercise.working.findings import LineFinding, LineStatus, Stage
from grader.exercise.working.functions import Function, root
from grader.exercise.working.recipe import TrueStages
from grader.exercise.working.trials import LineComparer, vanishes
from grader.notation.budget import Budget
from grader.notation.evaluate.walk import Scope
from grader.notation.tree import Node

# Of the budget. Past it nothing more follows, so that the true lines can still be checked.
_SHARE_FOR_ROOTS = 0.6
# Where a wrong equation's root may lie, as multiples of the true one.
_STARTS = (1, -1.3, 4.1)


class System:
    """One equation for each unknown: the latest that the student has written, or the true one."""

    def __init__(
        self, recipe: TrueStages, function: Callable[[Node], Function], budget: Budget
    ) -> None:
        self._recipe, self._budget = recipe, budget
        self._true = {name: function(tree) for name, tree in recipe.slopes.items()}
        self._own: dict[str, Function] = {}
        self._false: set[str] = set()  # the unknowns whose equation is

    def take(self, finding: LineFinding) -> None:
        name, function = finding.unknown, finding.function
        if not function or finding.stage not in (Stage.SLOPE, Stage.SOLUTION):
            return
        if finding.status is LineStatus.RIGHT:
            # Of several unknowns, a true equation may only repeat another's.
            if finding.stage is Stage.SLOPE or (len(self._true) == 1 and not finding.final):
                self._own[name] = function
                self._false.discard(name)
        elif finding.status is not LineStatus.ASIDE or (finding.source and name not in self._own):
            is_repeated = finding.status is LineStatus.FOLLOWS and name not in self._false
            if finding.stage is Stage.SLOPE or not is_repeated:
                self._own[name] = function
                self._false.add(name)

    def status(self, gap: Function, about: str, compare: LineComparer) -> LineStatus:
        """Of an equation that does not hold at the maximum. It may give another root."""
        if not self._follows(gap, about, compare):
            return LineStatus.WRONG
        return LineStatus.FOLLOWS if self._false else LineStatus.ASIDE

    def _follows(self, gap: Function, about: str, compare: LineComparer) -> bool:
        recipe = self._recipe
        involved = {about, *recipe.required, *recipe.multipliers, *self._false, *gap.names}
        system = {x: self._own.get(x, true) for x, true in self._true.items() if x in involved}
        if compare.up_to_factor(gap, system[about], [about]):
            return True
        # The new equation is usually the simpler to solve.
        ways = [({**system, about: gap}, system[about]), *[(system, gap)] * bool(self._false)]

        def holds(optimum: Scope, tolerance: float) -> bool:
            return any(
                vanishes(tested, point, list(system), tolerance)
                for equations, tested in ways
                for point in self._roots(equations, optimum)
            )

        return compare.at_each_optimum(holds)

    def _roots(self, equations: dict[str, Function], optimum: Scope) -> Iterator[Scope]:
        for scale in _STARTS[: 1 if len(equations) > 2 else None]:
            if self._budget.spent > _SHARE_FOR_ROOTS * self._budget.limit:
                return
            if point := root(equations, optimum, scale):
                yield point
                return
