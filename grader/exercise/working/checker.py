"""Go through a derivation statement by statement, choosing what to take each formula for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, product

from grader.exercise.working.findings import LineFinding, LineStatus, Stage
from grader.exercise.working.recognising import LineFormula, Recogniser
from grader.exercise.working.stages import TrueStages
from grader.exercise.working.trials import LineComparer
from grader.inference.symbolic.algebra import depends
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.reading.working.statements import Role, Statement, WorkingLine
from grader.notation.budget import Budget
from grader.notation.edit import free_names, nodes, numeric
from grader.notation.tree import Call, Node

_MOST_READINGS = 8  # of one statement


class Checker:
    """Goes through one answer from the top."""

    def __init__(
        self, stages: TrueStages, comparer: Callable[[Node], LineComparer], budget: Budget
    ) -> None:
        self._stages, self._recogniser = stages, Recogniser(stages, comparer, budget)
        self.findings = self._recogniser.findings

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
                    is_one_of_several = statement.is_alternative and chosen < line.number
                    self._recogniser.record(finding, is_final=not is_one_of_several)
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
        found = [
            self._recogniser.recognised(self._recogniser.formula(x), statement)
            for x in trees
            if numeric(x) != 0
        ]
        right = [x for x in found if x and x.status is LineStatus.RIGHT]
        return right if len(right) == len(found) and len({x.stage for x in right}) == 1 else []

    def _statement(self, statement: Statement, trees: Sequence[Node]) -> list[LineFinding]:
        recogniser = self._recogniser
        pairs = list(zip(statement.links, map(recogniser.formula, trees), strict=True))
        formulas = [formula for link, formula in pairs if link.by is None]
        if statement.role is Role.CURVATURE:
            return [recogniser.curvature(x, statement) for x in formulas]
        if operators := [(link.by, formula) for link, formula in pairs if link.by]:
            # d/dθ [f] states f, which need not be the whole of what is maximised.
            operands = [recogniser.objective(x, statement) or _own(x) for _, x in operators]
            return [
                *operands,
                *self._slopes(formulas, replace(statement, by=operators[0][0]), operands),
            ]
        if statement.role in (Role.LIKELIHOOD, Role.LOGARITHM, Role.LAGRANGIAN):
            varying = (x for x in formulas if x.unknowns)
            return [recogniser.objective(x, statement) or _wrong_objective(x) for x in varying]
        if statement.role is Role.SLOPE:
            return self._slopes(formulas, statement)
        if statement.role is Role.NAMED:
            return [recogniser.recognised(x, statement) or _own(x) for x in formulas]
        if statement.role is Role.ESTIMATE or len(formulas) == 1:
            return [self._alone(x, statement) for x in _without_values(formulas, True)]
        return self._chain(formulas, statement)

    def _alone(self, formula: LineFormula, statement: Statement) -> LineFinding:
        """A formula with no label, or called the estimate, is whichever stage it equals."""
        recogniser = self._recogniser
        if found := recogniser.recognised(formula, statement):
            return found
        hint = statement.hint if statement.role is Role.NONE else statement.role
        if statement.is_mention:
            return LineFinding(LineStatus.ASIDE)
        in_data = self._stages.target not in formula.unknowns
        is_estimate = in_data and (hint is Role.ESTIMATE or not (hint.value or formula.unknowns))
        if hint is not Role.CURVATURE and not is_estimate and (in_data or hint is Role.ESTIMATE):
            return LineFinding(LineStatus.ASIDE)
        if is_estimate:
            others = map(recogniser.function, self._stages.variables)
            if any(formula.compare.equal_at_optimum(formula.function, x) for x in others):
                return LineFinding(LineStatus.ASIDE)
            return recogniser.equation(recogniser.formula(self._stages.of), formula, statement)
        curvature = recogniser.curvature(formula, statement)
        if curvature.status is not LineStatus.WRONG or hint is Role.CURVATURE:
            return curvature
        is_next = hint is Role.NONE and recogniser.seen(Stage.OBJECTIVE)
        if hint is Role.SLOPE or (is_next and not _is_like_objective(formula)):
            return recogniser.wrong_slope(formula, statement)
        return _wrong_objective(formula)

    def _blame_sources(self) -> None:
        """A part of the objective may be differentiated, but not in place of the whole."""
        objectives = self._recogniser.seen(Stage.OBJECTIVE)
        names = {x.name for x in objectives if x.reaches and x.name not in ("", "f", "p", "P")}
        for finding in objectives:
            if finding.status is LineStatus.ASIDE and finding.name in names:
                finding.status = LineStatus.WRONG
        slopes = self._recogniser.seen(Stage.SLOPE)
        shown = {x.unknown for x in slopes if x.status is not LineStatus.ASIDE}
        used = {
            x.unknown
            for x in self._recogniser.seen(Stage.SOLUTION)
            if x.status is LineStatus.FOLLOWS
        }
        for slope in slopes:
            if slope.source and slope.unknown in used - shown:
                slope.status = LineStatus.FOLLOWS
                if slope.source.status is LineStatus.ASIDE:
                    slope.source.status = LineStatus.WRONG

    def _slopes(
        self,
        formulas: list[LineFormula],
        statement: Statement,
        operands: Sequence[LineFinding] = (),
    ) -> list[LineFinding]:
        recogniser = self._recogniser
        multipliers = set(self._stages.multipliers)
        if formulas[1:] and any(frozenset() < free_names(x.tree) <= multipliers for x in formulas):
            return self._chain(formulas, statement)  # the two gradients, set equal
        zero = next((x for x in formulas if numeric(x.tree) == 0), None)
        found: list[LineFinding] = []
        for formula in (x for x in formulas if x is not zero):
            finding = recogniser.slope(formula, statement, statement.is_scaled, operands)
            about = recogniser.about(formula, statement)
            is_shown = any(x.reaches for x in (*found, *recogniser.seen(Stage.SLOPE, about)))
            if not finding and zero and is_shown:  # Once it is 0, it may be rescaled.
                finding = recogniser.equation(formula, zero, statement)
            found.append(finding or recogniser.wrong_slope(formula, statement))
        return found

    def _chain(self, formulas: list[LineFormula], statement: Statement) -> list[LineFinding]:
        recogniser = self._recogniser
        first = formulas[0]
        mention = replace(statement, is_mention=True)
        if not any(x.unknowns for x in formulas):
            is_true = statement.has_words or all(
                recogniser.are_same(first, x) for x in formulas[1:]
            )
            return (
                [self._alone(x, mention) for x in formulas]
                if is_true
                else [LineFinding(LineStatus.WRONG)]
            )
        if all(x.unknowns and _is_like_objective(x) for x in formulas):
            found = [y for x in formulas if (y := recogniser.objective(x, statement))]
            if len(found) == len(formulas):
                return found
        if statement.is_scaled:
            return [self._alone(x, mention) for x in formulas]
        if not first.unknowns:  # as in `D/N = theta`, or `0 = …`
            first = next(x for x in formulas if x.unknowns)
        found = []
        for other in _without_values(
            [x for x in formulas if x is not first], bool(recogniser.solved(first))
        ):
            if other.unknowns and recogniser.are_same(first, other):
                found += [self._alone(x, mention) for x in (first, other)]
            else:
                found.append(recogniser.equation(first, other, statement))
        return found


def _wrong_objective(formula: LineFormula) -> LineFinding:
    return LineFinding(LineStatus.WRONG, Stage.OBJECTIVE, function=formula.function)


def _own(formula: LineFormula) -> LineFinding:
    """A function of the student's own, which is at fault only if it is then maximised."""
    if not formula.unknowns:
        return LineFinding(LineStatus.ASIDE)
    return LineFinding(LineStatus.ASIDE, Stage.OBJECTIVE, function=formula.function)


def _merit(findings: list[LineFinding]) -> tuple[LineStatus, int]:
    worst = min((x.status for x in findings), default=LineStatus.ASIDE)
    return worst, sum(x.status for x in findings)


def _without_values(formulas: list[LineFormula], is_solved: bool) -> list[LineFormula]:
    """A formula that is followed by its value is marked on the formula."""
    in_symbols = [x for x in formulas if free_names(x.tree)]
    return in_symbols if in_symbols and is_solved else formulas


def _is_like_objective(formula: LineFormula) -> bool:
    """Whether an unknown is under a logarithm or a product, or in a power."""
    for node in nodes(formula.tree):
        function = getattr(node, "function", "")
        is_power = function == "^" and isinstance(node, Call) and free_names(node.arguments[1])
        if (is_power or function in ("ln", "exp", "prod")) and depends(node, formula.unknowns):
            return True
    return False
