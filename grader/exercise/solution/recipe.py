"""The recipe for a maximum, worked: likelihood, logarithm, derivative, solve, and the numbers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from grader.document.passage import Passage, joined, listed, literal, maths, slot
from grader.document.results import Section
from grader.exercise.asks.bayes.working import named_law, posterior_section
from grader.exercise.asks.passages import numeral
from grader.exercise.asks.prompts import with_hats
from grader.exercise.solution.arithmetic import Calculation, result_line
from grader.exercise.solution.maximum import is_stationary, why_a_maximum, with_exact_zeros
from grader.exercise.solution.recipe_plots import parameter_plots
from grader.inference.bayes.conjugacy import conjugate
from grader.inference.bayes.posterior import Posterior
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fit, Fitter
from grader.inference.estimation.isolation import Line
from grader.inference.estimation.solving_steps import SolvingSteps
from grader.inference.model.formulas import (
    constraints,
    derivative,
    lagrangian,
    likelihood,
    log_likelihood,
    multipliers,
)
from grader.inference.model.lags import lag_symbols, source_of
from grader.inference.model.model import Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.model.statement import density_letter, statement, support_statement
from grader.inference.optimise.objective import Objective
from grader.inference.symbolic.algebra import ONE, add, depends, terms
from grader.inference.symbolic.calculus import NoDerivative, has_jumps
from grader.notation.edit import call, free_names, map_children, nodes
from grader.notation.print.latex import latex, latex_hat, latex_name
from grader.notation.tree import Call, Entry, Name, Node
from grader.notation.values import Value

SOLVE = "Solve"


def recipe_sections(
    model: Model, derivation: Derivation, steps: SolvingSteps, fitter: Fitter
) -> tuple[Section, ...]:
    """The recipe for one method, with the numbers that the fitter's data give."""
    sections = _recipe(model, derivation, steps).sections(fitter)
    return tuple(Section(section.title, with_lags(section.body, model)) for section in sections)


def with_lags(passage: Passage, model: Model) -> Passage:
    """With x_i and x_{i-1} for the shifted copies of x that a lagged model is calculated from."""
    for copy, shifted in lag_symbols(model).items():
        passage = Passage(passage.source.replace(copy, shifted), passage.values)
    return passage


class _Recipe:
    """Holds what is the same for every student."""

    def __init__(self, model: Model, derivation: Derivation, steps: SolvingSteps) -> None:
        self.model, self.derivation, self.steps = model, derivation, steps
        self._opening = _opening(model, derivation.method)
        self._algebra = Passage("\n\n".join(line_text(line, model) for line in steps.lines))
        self._formulas = {
            name: Calculation(
                derivation.estimators[name] if depends(tree, constraints(model)) else tree,
                model.names,
            )
            for name, tree in derivation.sequential.items()
            if name in model.names and not steps.shares
        }

    def sections(self, fitter: Fitter) -> tuple[Section, ...]:
        found = fitter.fit(self.model, self.derivation)
        if self._is_a_table:
            largest = Passage("The MAP estimate is the value with the largest posterior.")
            table = posterior_section(Posterior(self.model, fitter.data))
            return table, Section("Pick the largest", joined([largest, *self._numbers(found)]))
        is_solved = found.by_formula or bool(self.steps.shares)
        numbers, plots = list(self._numbers(found)), list[Passage]()
        if found.objective and not found.problem:
            maximum = with_exact_zeros(found.objective, found)
            plots += map(literal, parameter_plots(found.objective, maximum, fitter))
            if plots and len(self.model.names) > 1:
                lead = "Each plot varies one parameter, and holds the rest at their estimates."
                plots.insert(0, Passage(lead))
        check = list(why_a_maximum(found))
        sections = (
            Section(SOLVE, self._algebra if is_solved else self._by_search(found)),
            Section("Put in the numbers", joined(numbers if check else numbers + plots)),
            *[Section("Check that it is a maximum", joined(check + plots))] * bool(check),
        )
        return (*self._opening, *sections)

    @cached_property
    def _is_a_table(self) -> bool:
        """Whether the prior lists every value of the parameters, so that no slope is needed."""
        tabled = {f.observed for f in self.model.factors(self.derivation.method) if f.options}
        return tabled >= {*map(Name, self.model.names)}

    def _by_search(self, found: Fit) -> Passage:
        """That no formula was found does not show that there is none, so that is not said."""
        if self.derivation.solution:
            fails = "The usual formula does not give the maximum for these data"
            return Passage(f"{fails}, so it is sought numerically.")
        if not is_stationary(found):
            return Passage("The maximum is sought numerically.")
        if self.steps.lines:
            return joined([self._algebra, Passage("The other equations are solved numerically.")])
        if len(self.model.names) > 1 or self.model.lengths.keys() & self.model.names:
            return Passage("Set the derivatives to zero, and solve the equations numerically.")
        return Passage("Set the derivative to zero, and solve the equation numerically.")

    def _numbers(self, found: Fit) -> Iterator[Passage]:
        if found.objective is None:
            yield literal(found.problem or "")
            return
        if self.steps.shares:
            yield from self._shares(found.objective, found)
            return
        if found.problem:
            yield literal(found.problem)
        said: set[Node] = set()
        # A formula may use the estimates before it.
        order = self._formulas if found.by_formula and not constraints(self.model) else ()
        for name in order or self.model.names:
            with suppress(NoEstimate):
                yield from self._estimate(name, found, said)
        if found.problem:
            yield from self._estimable_totals(found)
            return
        yield from self._other_roots(found.objective) if found.by_formula else ()
        if not self._is_at_a_bound and found.on_boundary:
            yield Passage(
                "This is on the edge of the range, where the derivative need not be zero."
            )
        if self.derivation.method is Method.MAP:
            yield from _named_posterior(found.objective)

    def _estimate(self, name: str, found: Fit, said: set[Node]) -> Iterator[Passage]:
        estimate, left = found.estimate(Name(name)), latex_hat(Name(name))
        if not (objective := found.objective) or not found.by_formula:
            is_zero = objective and with_exact_zeros(objective, found).get(name) == 0
            yield result_line(left, 0 if is_zero and not found.problem else estimate)
            return

        def value_of(tree: Node) -> Value:
            if free_names(tree).isdisjoint(found.maxima[0]):
                return objective.statistic(tree)
            return compiled(tree)({**objective.values, **found.maxima[0]})

        yield from self._formulas[name].statistics(value_of, said)
        yield self._formulas[name].line(left, value_of, estimate, in_symbols=False)

    def _other_roots(self, objective: Objective) -> Iterator[Passage]:
        for rival in self.derivation.rivals if len(objective.names) == 1 else ():
            if point := rival.point(objective):
                why = "is no higher" if objective.value(point).is_finite() else "is out of range"
                yield Passage(f"The root at about ${slot(0)}$ {why}.", (numeral(point[0]),))

    def _shares(self, objective: Objective, found: Fit) -> Iterator[Passage]:
        for share, formula in self.steps.shares.items():
            left, value = with_hats(share, self.model.names), objective.statistic(formula)
            yield Calculation(formula).line(left, objective.statistic, value, in_symbols=False)
        if found.problem:
            groups = [maths(share) for share in self.steps.shares if len(terms(share)) > 1]
            yield Passage(
                f"The data fix only the {'totals' if groups[1:] else 'total'} {listed(groups)}."
                " Every way of splitting a total fits equally well, so the maximum is not unique."
                if groups
                else "The maximum is not unique."
            )

    @cached_property
    def _is_at_a_bound(self) -> bool:
        """Whether the formula itself is a bound, which the section before has explained."""
        where = region(self.model, self.derivation.method)
        formulas = self.derivation.sequential
        return any(formulas.get(name, ()) in where.bounds(name) for name in self.model.names)

    def _estimable_totals(self, found: Fit) -> Iterator[Passage]:
        """The probabilities of what is seen, which may be settled though their parts are not."""
        counted = (factor for factor in self.model.likelihood if factor.index is None)
        for cell in (add(*states) for factor in counted for _, states in factor.hidden):
            with suppress(NoEstimate):
                value = numeral(found.estimate(cell))
                yield Passage(f"Every maximum has ${latex(cell)} \\approx {slot(0)}$.", (value,))


_recipe = cached_on_model(_Recipe)


def _display(left: str, tree: Node) -> Passage:
    return Passage(f"$${left} {latex(tree)}$$")


def _constant_first(tree: Node) -> Node:
    """(1/c) exp(…), as books write a density, and not a fraction with the exponential on top."""
    match tree:
        case Call("/", (Call("exp") as top, bottom)):
            return call("*", call("/", ONE, bottom), top)
    return map_children(tree, _constant_first)


def line_text(line: Line, model: Model) -> str:
    hats = model.names if line.is_result else ()
    return "\n\n".join([line.words, *(f"$${with_hats(x, hats)}$$" for x in line.equations)])


def _measure(model: Model) -> str:
    counted = (
        f.observed in f.whole or (f.whole and f.distribution and f.distribution.family.factor)
        for f in model.likelihood
    )
    return "probability" if all(counted) else "probability, or density,"


def _added_names(model: Model, method: Method) -> Iterator[Passage]:
    """The names that the model has brought in, which the sheet may never mention."""
    used = free_names(log_likelihood(model, method))
    for factor in (factor for factor in model.likelihood if lag_symbols(model) and factor.lag):
        if factor.size:
            used -= free_names(factor.size)
            start = f"The sums start at value {factor.lag + 1}"
            yield Passage(f"{start}, and have {maths(factor.size)} terms.")
    glosses = [
        f"{maths(model.variable(symbol.name))} is {symbol.meaning.rstrip('.')}"
        for symbol in model.derived
        if symbol.name in used and symbol.meaning and not source_of(symbol)
    ]
    if glosses:
        yield Passage(f"Here {'; '.join(glosses)}.")


def _opening(model: Model, method: Method) -> tuple[Section, ...]:
    """The three sections that are the same for everyone."""
    arguments = ", ".join(map(latex_name, model.names))
    if method is Method.MAP:
        title, lead = (
            "Write the posterior",
            "The posterior is proportional to the likelihood times the prior.",
        )
        left = rf"{density_letter(model)}({arguments} \mid \text{{data}}) \propto"
    else:
        title, lead = (
            "Write the likelihood",
            f"The likelihood is the {_measure(model)} of the data.",
        )
        left = f"L({arguments}) ="
    written = [
        Passage(f"{statement(model, method)} {lead}"),
        _display(left, _constant_first(likelihood(model, method))),
    ]
    if support := support_statement(model):
        written.append(Passage(f"This holds where {support}. Elsewhere it is zero."))
    logarithm = "The logarithm has its maximum in the same place, and turns products into sums."
    if method is Method.MAP:
        logarithm += r" Write $\ell$ for that of the right-hand side."
    logged = [Passage(logarithm), _display(rf"\ell({arguments}) =", log_likelihood(model, method))]
    logged += _added_names(model, method)
    sections = [Section(title, joined(written))]
    # A whole number is compared with its neighbours, or stopped by a bound.
    if model.whole_names != set(model.names):
        sections.append(Section("Take the logarithm", joined(logged)))
        if derivatives := list(_derivatives(model, method)):
            sections.append(Section("Differentiate", joined(derivatives)))
    return tuple(sections)


def _derivatives(model: Model, method: Method) -> Iterator[Passage]:
    function = r"\ell"
    if has_jumps(log_likelihood(model, method), model.names):
        return
    if multipliers(model):
        function = r"\mathcal{L}"
        each = " for each total" * (len(multipliers(model)) > 1)
        yield Passage(f"The entries have a fixed total, so add a Lagrange multiplier{each}.")
        yield _display(f"{function} =", lagrangian(model, method))
    for name in (name for name in model.names if name not in model.whole_names):
        with suppress(NoDerivative):
            for unknown in _entries(model, method, name):
                left = rf"\frac{{\partial {function}}}{{\partial {latex(unknown)}}} ="
                yield _display(left, derivative(model, method, unknown))


def _entries(model: Model, method: Method, name: str) -> list[Name | Entry]:
    """The parameter; or its entries one by one, if the model treats them differently."""
    entries = (node for node in nodes(log_likelihood(model, method)) if isinstance(node, Entry))
    numbered = {e.index for e in entries if e.name == name and isinstance(e.index, int)}
    return [Entry(name, k) for k in sorted(numbered)] or [model.variable(name)]


def _named_posterior(objective: Objective) -> Iterator[Passage]:
    name = objective.model.names[0]
    law = None if name in objective.model.lengths else conjugate(objective, Name(name))
    if law and law.is_proper:
        yield named_law(law, "The whole posterior is $", "$.")
