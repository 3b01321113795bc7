"""Recognise each statement of a derivation as a stage of the recipe, or as following from above.

A formula is known by its values, and its label only says which stage a wrong one belongs to.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from grader.exercise.working.equations import System
from grader.exercise.working.findings import LineFinding, LineStatus, Stage
from grader.exercise.working.functions import Function
from grader.exercise.working.recipe import TrueStages
from grader.exercise.working.trials import LineComparer
from grader.inference.symbolic.algebra import TWO, depends
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.reading.working.statements import Role, Statement, WorkingLine
from grader.notation.budget import Budget
from grader.notation.edit import call, free_indices, free_names, nodes, numeric, rename_index
from grader.notation.tree import Call, Constant, Entry, Name, Node

_MOST_READINGS = 8  # of one statement
_MOST_SOURCES = 8  # the latest of the student's functions, which a derivative may be of


@dataclass(frozen=True, slots=True)
class _Formula:
    tree: Node
    function: Function
    compare: LineComparer
    unknowns: tuple[str, ...]  # those in it


class Checker:
    """Goes through one answer from the top."""

    def __init__(
        self, recipe: TrueStages, comparer: Callable[[Node], LineComparer], budget: Budget
    ) -> None:
        self._recipe, self._comparer, self._budget = recipe, comparer, budget
        self._functions: dict[Node, Function] = {}
        self._lagrangian = self._function(recipe.lagrangian)
        self._system = System(recipe, self._function, budget)
        self.findings: list[LineFinding] = []

    def check(self, lines: Sequence[WorkingLine]) -> int | None:
        """Fills `findings`. If the budget runs out, gives the number of the line where it did."""
        chosen = max((line.number for line in lines if line.chooses), default=0)
        for line in lines:
            for statement in line.statements:
                try:
                    found = self._best_reading(statement)
                except OverworkedError:
                    return line.number
                if statement.is_remark and any(x.final for x in self.findings):
                    found = [x for x in found if x.status is not LineStatus.WRONG]
                for finding in found:
                    finding.line, finding.name = line.number, statement.name
                    self._system.take(finding)
                    if statement.is_alternative and chosen < line.number:
                        finding.final = None
                    self.findings.append(finding)
        self._blame_sources()
        return None

    def _best_reading(self, statement: Statement) -> list[LineFinding]:
        best: list[LineFinding] | None = None
        for trees in islice(product(*(x.readings for x in statement.links)), _MOST_READINGS):
            found = self._statement(statement, trees)
            if statement.is_guessed and _merit(found)[0] is LineStatus.WRONG:
                found = self._true_stages(statement, trees) or found
            if best is None or _merit(found) > _merit(best):
                best = found
            if _merit(best)[0] is LineStatus.RIGHT:
                break
        return best or []

    def _true_stages(self, statement: Statement, trees: Sequence[Node]) -> list[LineFinding]:
        """What the formulas are whatever their label, if all are exactly one true stage."""
        found = [self._recognised(self._formula(x), statement) for x in trees if numeric(x) != 0]
        right = [x for x in found if x and x.status is LineStatus.RIGHT]
        return right if len(right) == len(found) and len({x.stage for x in right}) == 1 else []

    def _statement(self, statement: Statement, trees: Sequence[Node]) -> list[LineFinding]:
        pairs = list(zip(statement.links, map(self._formula, trees), strict=True))
        formulas = [formula for link, formula in pairs if link.by is None]
        if operators := [(link.by, formula) for link, formula in pairs if link.by]:
            if statement.role is Role.CURVATURE:
                return [self._curvature(x, statement) for x in formulas]
            # d/dθ [f] states f, which need not be the whole of what is maximised.
            operands = [self._objective(x, statement) or self._own(x) for _, x in operators]
            return [
                *operands,
                *self._slopes(formulas, replace(statement, by=operators[0][0]), operands),
            ]
        if statement.role in (Role.LIKELIHOOD, Role.LOGARITHM, Role.LAGRANGIAN):
            varying = (x for x in formulas if x.unknowns)
            return [self._objective(x, statement) or self._wrong_objective(x) for x in varying]
        if statement.role is Role.SLOPE:
            return self._slopes(formulas, statement)
        if statement.role is Role.CURVATURE:
            return [self._curvature(x, statement) for x in formulas]
        if statement.role is Role.NAMED:
            return [self._recognised(x, statement) or self._own(x) for x in formulas]
        if statement.role is Role.ESTIMATE or len(formulas) == 1:
            return [self._alone(x, statement) for x in _without_values(formulas, True)]
        return self._chain(formulas, statement)

    def _function(self, tree: Node) -> Function:
        if tree not in self._functions:
            self._functions[tree] = Function.of(tree, self._budget)
        return self._functions[tree]

    def _formula(self, tree: Node) -> _Formula:
        unknowns = tuple(name for name in self._recipe.unknowns if name in free_names(tree))
        return _Formula(tree, self._function(tree), self._comparer(tree), unknowns)

    def _alone(self, formula: _Formula, statement: Statement) -> LineFinding:
        """A formula with no label, or called the estimate, is whichever stage it equals."""
        if found := self._recognised(formula, statement):
            return found
        hint = statement.hint if statement.role is Role.NONE else statement.role
        if statement.is_mention:
            return LineFinding(LineStatus.ASIDE)
        in_data = self._recipe.target not in formula.unknowns
        is_estimate = in_data and (hint is Role.ESTIMATE or not (hint.value or formula.unknowns))
        if hint is not Role.CURVATURE and not is_estimate and (in_data or hint is Role.ESTIMATE):
            return LineFinding(LineStatus.ASIDE)
        if is_estimate:
            others = map(self._function, self._recipe.variables)
            if any(formula.compare.equal_at_optimum(formula.function, x) for x in others):
                return LineFinding(LineStatus.ASIDE)
            return self._equation(self._formula(self._recipe.of), formula, statement)
        curvature = self._curvature(formula, statement)
        if curvature.status is not LineStatus.WRONG or hint is Role.CURVATURE:
            return curvature
        is_next = hint is Role.NONE and self._seen(Stage.OBJECTIVE)
        if hint is Role.SLOPE or (is_next and not _is_like_objective(formula)):
            return self._wrong_slope(formula, statement)
        return self._wrong_objective(formula)

    def _recognised(self, formula: _Formula, statement: Statement) -> LineFinding | None:
        recipe = self._recipe
        in_data = set(formula.unknowns) <= recipe.usable and free_names(formula.tree)
        if in_data and formula.compare.equal_at_optimum(
            formula.function, self._function(recipe.of)
        ):
            return LineFinding(LineStatus.RIGHT, Stage.SOLUTION, recipe.target, final=formula.tree)
        if not formula.unknowns:
            return None
        return self._objective(formula, statement) or self._slope(formula, statement)

    def _seen(self, stage: Stage, unknown: str = "") -> list[LineFinding]:
        return [x for x in self.findings if x.stage is stage and unknown in ("", x.unknown)]

    # What is maximised.

    def _objective(self, formula: _Formula, statement: Statement) -> LineFinding | None:
        recipe, theirs, compare = self._recipe, formula.function, formula.compare
        varied = {*formula.unknowns, *recipe.required}
        signed = [theirs, *[-theirs] * (statement.is_negated or statement.role is Role.NAMED)]
        for right in map(self._function, recipe.objectives):
            if any(compare.up_to_constant(x, right, varied) for x in signed):
                return LineFinding(LineStatus.RIGHT, Stage.OBJECTIVE, "", True, theirs)
            if compare.up_to_constant(theirs.log, right, varied):
                return LineFinding(LineStatus.RIGHT, Stage.OBJECTIVE, "", False, theirs)
        # A sum of squares will do to differentiate, but is not the log-likelihood.
        if statement.is_scaled or statement.role in (Role.NAMED, Role.NONE):
            either = signed if statement.is_scaled else [theirs, -theirs]
            rights = map(self._function, {recipe.log_likelihood: 0, recipe.lagrangian: 0})
            if any(compare.rises_with(x, y, recipe.required) for y in rights for x in either):
                return LineFinding(
                    LineStatus.RIGHT, Stage.OBJECTIVE, "", statement.is_scaled, theirs
                )
        for piece in map(self._function, recipe.pieces):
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

    def _wrong_objective(self, formula: _Formula) -> LineFinding:
        return LineFinding(LineStatus.WRONG, Stage.OBJECTIVE, function=formula.function)

    def _own(self, formula: _Formula) -> LineFinding:
        """A function of the student's own, which is at fault only if it is then maximised."""
        if not formula.unknowns:
            return LineFinding(LineStatus.ASIDE)
        return LineFinding(LineStatus.ASIDE, Stage.OBJECTIVE, function=formula.function)

    def _sources(self) -> list[LineFinding]:
        return self._seen(Stage.OBJECTIVE)[: -_MOST_SOURCES - 1 : -1]

    def _blame_sources(self) -> None:
        """A part of the objective may be differentiated, but not in place of the whole."""
        objectives = self._seen(Stage.OBJECTIVE)
        names = {x.name for x in objectives if x.reaches and x.name not in ("", "f", "p", "P")}
        for finding in objectives:
            if finding.status is LineStatus.ASIDE and finding.name in names:
                finding.status = LineStatus.WRONG
        slopes = self._seen(Stage.SLOPE)
        shown = {x.unknown for x in slopes if x.status is not LineStatus.ASIDE}
        used = {x.unknown for x in self._seen(Stage.SOLUTION) if x.status is LineStatus.FOLLOWS}
        for slope in slopes:
            if slope.source and slope.unknown in used - shown:
                slope.status = LineStatus.FOLLOWS
                if slope.source.status is LineStatus.ASIDE:
                    slope.source.status = LineStatus.WRONG

    # Its derivatives.

    def _slopes(
        self, formulas: list[_Formula], statement: Statement, operands: Sequence[LineFinding] = ()
    ) -> list[LineFinding]:
        multipliers = set(self._recipe.multipliers)
        if formulas[1:] and any(frozenset() < free_names(x.tree) <= multipliers for x in formulas):
            return self._chain(formulas, statement)  # the two gradients, set equal
        zero = next((x for x in formulas if numeric(x.tree) == 0), None)
        found: list[LineFinding] = []
        for formula in (x for x in formulas if x is not zero):
            finding = self._slope(formula, statement, statement.is_scaled, operands)
            about = self._about(formula, statement)
            is_shown = any(x.reaches for x in (*found, *self._seen(Stage.SLOPE, about)))
            if not finding and zero and is_shown:  # Once it is 0, it may be rescaled.
                finding = self._equation(formula, zero, statement)
            found.append(finding or self._wrong_slope(formula, statement))
        return found

    def _slope(
        self,
        formula: _Formula,
        statement: Statement,
        is_scaled: bool = False,
        operands: Sequence[LineFinding] = (),
    ) -> LineFinding | None:
        theirs, compare = formula.function, formula.compare
        for source, function in self._differentiable(statement, operands):
            for by in [statement.by] if statement.by else self._recipe.variables:
                (unknown,) = free_names(by)
                is_multiplier = unknown in self._recipe.multipliers
                if not (statement.by or is_multiplier or unknown in formula.unknowns):
                    continue
                slope = function.slope(by, self._function(by))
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
        recipe = self._recipe
        yield LineFinding(LineStatus.RIGHT), self._lagrangian
        if statement.is_negated:
            yield LineFinding(LineStatus.RIGHT), self._function(call("neg", recipe.lagrangian))
        if recipe.multipliers:
            yield LineFinding(LineStatus.ASIDE), self._function(recipe.log_likelihood)
        for source in sorted((*operands, *self._sources()), key=lambda x: -x.status):
            if source.function:
                yield source, source.function
                if source.status is not LineStatus.RIGHT:
                    yield source, source.function.log
        yield from (
            (LineFinding(LineStatus.ASIDE), self._function(piece)) for piece in recipe.pieces
        )

    def _takes_work(self, formula: _Formula, unknown: str) -> bool:
        """Whether a slope that is not the true one leaves something to solve."""
        has_data = len(formula.compare.groups) > 1 and len(list(nodes(formula.tree))) > 4
        has_data |= bool(free_names(formula.tree).difference(self._recipe.unknowns))
        return has_data and formula.compare.varies(formula.function, [unknown])

    def _about(self, formula: _Formula, statement: Statement) -> str:
        """The unknown that a derivative or an equation is most likely to be for."""
        if statement.by:
            return min(free_names(statement.by))
        recipe = self._recipe
        slopes = [x.unknown for x in self._seen(Stage.SLOPE)]
        open_ones = [name for name in recipe.required if name not in slopes]
        likely = (*open_ones, *reversed(slopes), *recipe.unknowns)
        return next((name for name in likely if name in formula.unknowns), recipe.target)

    def _wrong_slope(self, formula: _Formula, statement: Statement) -> LineFinding:
        about = self._about(formula, statement)
        wrong = (
            x.function for x in self._seen(Stage.SLOPE, about)[-2:] if x.status is LineStatus.WRONG
        )
        follows = any(x and formula.compare.equal(formula.function, x) for x in wrong)
        status = LineStatus.FOLLOWS if follows else LineStatus.WRONG
        return LineFinding(status, Stage.SLOPE, about, function=formula.function)

    def _curvature(self, formula: _Formula, statement: Statement) -> LineFinding:
        """Any second derivative, as a function or at the maximum."""
        theirs, compare, variables = formula.function, formula.compare, self._recipe.variables
        if not free_names(formula.tree):
            return LineFinding(LineStatus.ASIDE)
        slopes = [
            (LineStatus.RIGHT, self._lagrangian.slope(x, self._function(x))) for x in variables
        ]
        for x in self._seen(Stage.SLOPE)[-_MOST_SOURCES:]:
            status = LineStatus.RIGHT if x.status is LineStatus.RIGHT else LineStatus.FOLLOWS
            slopes += [(status, x.function)] if x.function else []
        for (status, slope), by in product(slopes, variables):
            curvature = slope.slope(by, self._function(by))
            if compare.equal(theirs, curvature) or compare.equal_at_optimum(theirs, curvature):
                sign = {"< 0": -1, "> 0": 1}.get(statement.bound, 0) * (status is LineStatus.RIGHT)
                is_false = compare.at_each_optimum(lambda x, _: sign * (theirs(x) or 0) < 0)  # noqa: B023
                return LineFinding(LineStatus.WRONG if is_false else status, Stage.CURVATURE)
        return LineFinding(LineStatus.WRONG, Stage.CURVATURE)

    # Equations.

    def _chain(self, formulas: list[_Formula], statement: Statement) -> list[LineFinding]:
        first = formulas[0]
        mention = replace(statement, is_mention=True)
        if not any(x.unknowns for x in formulas):
            is_true = statement.has_words or all(self._are_same(first, x) for x in formulas[1:])
            return (
                [self._alone(x, mention) for x in formulas]
                if is_true
                else [LineFinding(LineStatus.WRONG)]
            )
        if all(x.unknowns and _is_like_objective(x) for x in formulas):
            found = [y for x in formulas if (y := self._objective(x, statement))]
            if len(found) == len(formulas):
                return found
        if statement.is_scaled:
            return [self._alone(x, mention) for x in formulas]
        if not first.unknowns:  # as in `D/N = theta`, or `0 = …`
            first = next(x for x in formulas if x.unknowns)
        found = []
        for other in _without_values(
            [x for x in formulas if x is not first], bool(self._solved(first))
        ):
            if other.unknowns and self._are_same(first, other):
                found += [self._alone(x, mention) for x in (first, other)]
            else:
                found.append(self._equation(first, other, statement))
        return found

    def _are_same(self, one: _Formula, other: _Formula) -> bool:
        both = self._comparer(call("-", one.tree, other.tree))
        return both.equal(one.function, other.function)

    def _is_asked(self, tree: Node) -> bool:
        of = self._recipe.of
        is_alike = free_names(tree) == free_names(of)
        return is_alike and self._are_same(self._formula(tree), self._formula(of))

    def _solved(self, side: _Formula) -> str:
        """The unknown, if this side is just that, its square, or what is asked for."""
        tree = side.tree
        if isinstance(tree, Call) and tree.function == "^" and tree.arguments[1] == TWO:
            tree = tree.arguments[0]
        is_bare = isinstance(tree, Name | Entry) or self._is_asked(side.tree)
        return side.unknowns[0] if is_bare and side.unknowns else ""

    def _equation(self, left: _Formula, right: _Formula, statement: Statement) -> LineFinding:
        if self._solved(right) and self._solved(left) in ("", *right.unknowns):
            left, right = right, left
        gap = self._formula(call("-", left.tree, right.tree))
        solved = "" if self._solved(left) in right.unknowns else self._solved(left)
        if solved and statement.has_words and _is_edge(right.tree):
            return LineFinding(LineStatus.ASIDE)
        may_be_slope = not solved or (solved in self._recipe.multipliers and right.unknowns)
        slope = self._slope(gap, replace(statement, by=None), True) if may_be_slope else None
        is_true = gap.compare.is_zero_at_optimum(gap.function)
        if slope and not (is_true and slope.status is LineStatus.ASIDE):
            return slope
        about = solved or self._about(gap, statement)
        final = self._final(left, right) if solved else None
        status = (
            LineStatus.RIGHT if is_true else self._system.status(gap.function, about, gap.compare)
        )
        is_first = not (
            solved or self._seen(Stage.SLOPE, about) or about in self._recipe.multipliers
        )
        stage = Stage.SLOPE if status is LineStatus.WRONG and is_first else Stage.SOLUTION
        has_data = final is not None and not isinstance(final, Name) and bool(free_names(final))
        reaches = status is LineStatus.FOLLOWS and has_data
        return LineFinding(status, stage, about, reaches, gap.function, final=final)

    def _final(self, left: _Formula, right: _Formula) -> Node | None:
        recipe, side, tree = self._recipe, left.tree, right.tree
        if not set(right.unknowns) <= recipe.usable or not free_names(tree):
            return None
        for index in free_indices(side):
            side, tree = (rename_index(x, index, "i") for x in (side, tree))
        if self._is_asked(side):
            return tree
        return call("^", tree, TWO) if self._is_asked(call("^", side, TWO)) else None


def _merit(findings: list[LineFinding]) -> tuple[LineStatus, int]:
    worst = min((x.status for x in findings), default=LineStatus.ASIDE)
    return worst, sum(x.status for x in findings)


def _without_values(formulas: list[_Formula], is_solved: bool) -> list[_Formula]:
    """A formula that is followed by its value is marked on the formula."""
    in_symbols = [x for x in formulas if free_names(x.tree)]
    return in_symbols if in_symbols and is_solved else formulas


def _is_edge(tree: Node) -> bool:
    """As in "the likelihood is 0 at θ = 1", which proposes no estimate."""
    return numeric(tree) in (0, 1) or Constant("inf") in nodes(tree)


def _is_like_objective(formula: _Formula) -> bool:
    """Whether an unknown is under a logarithm or a product, or in a power."""
    for node in nodes(formula.tree):
        function = getattr(node, "function", "")
        is_power = function == "^" and isinstance(node, Call) and free_names(node.arguments[1])
        if (is_power or function in ("ln", "exp", "prod")) and depends(node, formula.unknowns):
            return True
    return False
