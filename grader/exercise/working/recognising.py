"""Recognise a formula or an equation as a stage of the recipe, or as following from a line above.

A formula is known by its values, and its label only says which stage a wrong one belongs to.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from grader.exercise.working.equations import EquationSystem
from grader.exercise.working.findings import LineFinding, LineStatus, Stage
from grader.exercise.working.functions import Function
from grader.exercise.working.stages import TrueStages
from grader.exercise.working.trials import LineComparer
from grader.inference.symbolic.algebra import TWO
from grader.marking.reading.working.statements import Role, Statement
from grader.notation.budget import Budget
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    node_count,
    nodes,
    numeric,
    rename_index,
)
from grader.notation.tree import Call, Constant, Entry, Name, Node

_MOST_SOURCES = 8  # the latest of the student's functions, which a derivative may be of


@dataclass(frozen=True, slots=True)
class LineFormula:
    tree: Node
    function: Function
    compare: LineComparer
    unknowns: tuple[str, ...]  # those in it


class Recogniser:
    """Judges each formula against the true stages, and against the findings so far."""

    def __init__(
        self, stages: TrueStages, comparer: Callable[[Node], LineComparer], budget: Budget
    ) -> None:
        self._stages, self._comparer, self._budget = stages, comparer, budget
        self._functions: dict[Node, Function] = {}
        self._lagrangian = self.function(stages.lagrangian)
        self._system = EquationSystem(stages, self.function, budget)
        self.findings: list[LineFinding] = []

    def record(self, finding: LineFinding, is_final: bool) -> None:
        self._system.take(finding)
        finding.final = finding.final if is_final else None
        self.findings.append(finding)

    def function(self, tree: Node) -> Function:
        if tree not in self._functions:
            self._functions[tree] = Function.of(tree, self._budget)
        return self._functions[tree]

    def formula(self, tree: Node) -> LineFormula:
        unknowns = tuple(name for name in self._stages.unknowns if name in free_names(tree))
        return LineFormula(tree, self.function(tree), self._comparer(tree), unknowns)

    def recognised(self, formula: LineFormula, statement: Statement) -> LineFinding | None:
        stages = self._stages
        in_data = set(formula.unknowns) <= stages.usable and free_names(formula.tree)
        if in_data and formula.compare.equal_at_optimum(formula.function, self.function(stages.of)):
            return LineFinding(LineStatus.RIGHT, Stage.SOLUTION, stages.target, final=formula.tree)
        if not formula.unknowns:
            return None
        return self.objective(formula, statement) or self.slope(formula, statement)

    def seen(self, stage: Stage, unknown: str = "") -> list[LineFinding]:
        return [x for x in self.findings if x.stage is stage and unknown in ("", x.unknown)]

    # What is maximised.

    def objective(self, formula: LineFormula, statement: Statement) -> LineFinding | None:
        stages, theirs, compare = self._stages, formula.function, formula.compare
        varied = {*formula.unknowns, *stages.required}
        signed = [theirs, *[-theirs] * (statement.is_negated or statement.role is Role.NAMED)]
        for right in map(self.function, stages.objectives):
            if any(compare.up_to_constant(x, right, varied) for x in signed):
                return LineFinding(LineStatus.RIGHT, Stage.OBJECTIVE, "", True, theirs)
            if compare.up_to_constant(theirs.log, right, varied):
                return LineFinding(LineStatus.RIGHT, Stage.OBJECTIVE, "", False, theirs)
        # A sum of squares stands for it too, unless it is said to equal it.
        if statement.is_scaled or statement.role in (Role.NAMED, Role.NONE):
            either = signed if statement.is_scaled else [theirs, -theirs]
            rights = map(self.function, {stages.log_likelihood: 0, stages.lagrangian: 0})
            if any(compare.rises_with(x, y, stages.required) for y in rights for x in either):
                return LineFinding(LineStatus.RIGHT, Stage.OBJECTIVE, "", True, theirs)
        for piece in map(self.function, stages.pieces):
            if any(
                compare.up_to_constant(x, piece, formula.unknowns) for x in (*signed, theirs.log)
            ):
                return LineFinding(LineStatus.ASIDE, Stage.OBJECTIVE, function=theirs)
        for source in self._sources():
            if source.status in (LineStatus.WRONG, LineStatus.FOLLOWS) and (
                earlier := source.function
            ):
                pairs = (theirs, earlier), (theirs, earlier.log), (theirs.log, earlier.log)
                if any(compare.up_to_constant(*pair, formula.unknowns) for pair in pairs):
                    return LineFinding(LineStatus.FOLLOWS, Stage.OBJECTIVE, function=theirs)
        return None

    def _sources(self) -> list[LineFinding]:
        return self.seen(Stage.OBJECTIVE)[: -_MOST_SOURCES - 1 : -1]

    # Its derivatives.

    def slope(
        self,
        formula: LineFormula,
        statement: Statement,
        is_scaled: bool = False,
        operands: Sequence[LineFinding] = (),
    ) -> LineFinding | None:
        theirs, compare = formula.function, formula.compare
        for source, function in self._differentiable(statement, operands):
            for by in [statement.by] if statement.by else self._stages.variables:
                (unknown,) = free_names(by)
                is_multiplier = unknown in self._stages.multipliers
                if not (statement.by or is_multiplier or unknown in formula.unknowns):
                    continue
                slope = function.slope(by, self.function(by))
                if compare.equal(theirs, slope) or (
                    is_scaled and compare.up_to_factor(theirs, slope, [unknown])
                ):
                    is_right = source.status is LineStatus.RIGHT
                    status = (
                        LineStatus.FOLLOWS if source.status is LineStatus.WRONG else source.status
                    )
                    reaches = not is_multiplier and (is_right or self._takes_work(formula, unknown))
                    stated = source if source.function else None
                    return LineFinding(status, Stage.SLOPE, unknown, reaches, theirs, stated)
        return None

    def _differentiable(
        self, statement: Statement, operands: Sequence[LineFinding] = ()
    ) -> Iterator[tuple[LineFinding, Function]]:
        """What a derivative may be of, the best first."""
        stages = self._stages
        yield LineFinding(LineStatus.RIGHT), self._lagrangian
        if statement.is_negated:
            yield LineFinding(LineStatus.RIGHT), self.function(call("neg", stages.lagrangian))
        if stages.multipliers:
            yield LineFinding(LineStatus.ASIDE), self.function(stages.log_likelihood)
        for source in sorted((*operands, *self._sources()), key=lambda x: -x.status):
            if source.function:
                yield source, source.function
                if source.status is not LineStatus.RIGHT:
                    yield source, source.function.log
        yield from (
            (LineFinding(LineStatus.ASIDE), self.function(piece)) for piece in stages.pieces
        )

    def _takes_work(self, formula: LineFormula, unknown: str) -> bool:
        """Whether a slope that is not the true one leaves something to solve."""
        has_data = len(formula.compare.groups) > 1 and node_count(formula.tree) > 4
        has_data |= bool(free_names(formula.tree).difference(self._stages.unknowns))
        return has_data and formula.compare.varies(formula.function, [unknown])

    def about(self, formula: LineFormula, statement: Statement) -> str:
        """The unknown that a derivative or an equation is most likely to be for."""
        if statement.by:
            return min(free_names(statement.by))
        stages = self._stages
        slopes = [x.unknown for x in self.seen(Stage.SLOPE)]
        open_ones = [name for name in stages.required if name not in slopes]
        likely = (*open_ones, *reversed(slopes), *stages.unknowns)
        return next((name for name in likely if name in formula.unknowns), stages.target)

    def wrong_slope(self, formula: LineFormula, statement: Statement) -> LineFinding:
        about = self.about(formula, statement)
        wrong = (
            x.function for x in self.seen(Stage.SLOPE, about)[-2:] if x.status is LineStatus.WRONG
        )
        follows = any(x and formula.compare.equal(formula.function, x) for x in wrong)
        status = LineStatus.FOLLOWS if follows else LineStatus.WRONG
        return LineFinding(status, Stage.SLOPE, about, function=formula.function)

    def curvature(self, formula: LineFormula, statement: Statement) -> LineFinding:
        """Any second derivative, as a function or at the maximum."""
        theirs, compare, variables = formula.function, formula.compare, self._stages.variables
        if not free_names(formula.tree):
            return LineFinding(LineStatus.ASIDE)
        slopes = [
            (LineStatus.RIGHT, self._lagrangian.slope(x, self.function(x))) for x in variables
        ]
        for x in self.seen(Stage.SLOPE)[-_MOST_SOURCES:]:
            status = LineStatus.RIGHT if x.status is LineStatus.RIGHT else LineStatus.FOLLOWS
            slopes += [(status, x.function)] if x.function else []
        for (status, slope), by in product(slopes, variables):
            curvature = slope.slope(by, self.function(by))
            if compare.equal(theirs, curvature) or compare.equal_at_optimum(theirs, curvature):
                sign = {"< 0": -1, "> 0": 1}.get(statement.bound, 0) * (status is LineStatus.RIGHT)
                is_false = compare.at_each_optimum(lambda x, _: sign * (theirs(x) or 0) < 0)  # noqa: B023
                return LineFinding(LineStatus.WRONG if is_false else status, Stage.CURVATURE)
        return LineFinding(LineStatus.WRONG, Stage.CURVATURE)

    # Equations.

    def are_same(self, one: LineFormula, other: LineFormula) -> bool:
        both = self._comparer(call("-", one.tree, other.tree))
        return both.equal(one.function, other.function)

    def _is_asked(self, tree: Node) -> bool:
        of = self._stages.of
        is_alike = free_names(tree) == free_names(of)
        return is_alike and self.are_same(self.formula(tree), self.formula(of))

    def solved(self, side: LineFormula) -> str:
        """The unknown, if this side is just that, its square, or what is asked for."""
        tree = side.tree
        if isinstance(tree, Call) and tree.function == "^" and tree.arguments[1] == TWO:
            tree = tree.arguments[0]
        is_bare = isinstance(tree, Name | Entry) or self._is_asked(side.tree)
        return side.unknowns[0] if is_bare and side.unknowns else ""

    def equation(self, left: LineFormula, right: LineFormula, statement: Statement) -> LineFinding:
        if self.solved(right) and self.solved(left) in ("", *right.unknowns):
            left, right = right, left
        gap = self.formula(call("-", left.tree, right.tree))
        solved = "" if self.solved(left) in right.unknowns else self.solved(left)
        if solved and statement.has_words and _is_edge(right.tree):
            return LineFinding(LineStatus.ASIDE)
        may_be_slope = not solved or (solved in self._stages.multipliers and right.unknowns)
        slope = self.slope(gap, replace(statement, by=None), True) if may_be_slope else None
        is_true = gap.compare.is_zero_at_optimum(gap.function)
        if slope and not (is_true and slope.status is LineStatus.ASIDE):
            return slope
        about = solved or self.about(gap, statement)
        final = self._final(left, right) if solved else None
        status = (
            LineStatus.RIGHT if is_true else self._system.status(gap.function, about, gap.compare)
        )
        is_first = not (
            solved or self.seen(Stage.SLOPE, about) or about in self._stages.multipliers
        )
        stage = Stage.SLOPE if status is LineStatus.WRONG and is_first else Stage.SOLUTION
        has_data = final is not None and not isinstance(final, Name) and bool(free_names(final))
        reaches = status is LineStatus.FOLLOWS and has_data
        return LineFinding(status, stage, about, reaches, gap.function, final=final)

    def _final(self, left: LineFormula, right: LineFormula) -> Node | None:
        stages, side, tree = self._stages, left.tree, right.tree
        if not set(right.unknowns) <= stages.usable or not free_names(tree):
            return None
        for index in free_indices(side):
            side, tree = (rename_index(x, index, "i") for x in (side, tree))
        if self._is_asked(side):
            return tree
        return call("^", tree, TWO) if self._is_asked(call("^", side, TWO)) else None


def _is_edge(tree: Node) -> bool:
    """As in "the likelihood is 0 at θ = 1", which proposes no estimate."""
    return numeric(tree) in (0, 1) or Constant("inf") in nodes(tree)
