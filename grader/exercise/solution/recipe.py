"""The worked recipe for a model: likelihood, logarithm, derivative, solve, and the numbers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from flint import fmpq

from grader.document.passage import DataTable, Maths, Passage, joined, literal, slot
from grader.document.results import Section
from grader.exercise.asks.bayes.working import named_law, posterior_section
from grader.exercise.solution.recipe_plots import parameter_plots
from grader.inference.bayes.conjugacy import conjugate
from grader.inference.bayes.posterior import Posterior
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fit, Fitter
from grader.inference.model.formulas import (
    derivative,
    lagrangian,
    likelihood,
    log_likelihood,
    multipliers,
)
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.model.statement import statement, support_statement
from grader.inference.optimise.objective import Objective, real, value_at
from grader.inference.symbolic.algebra import add
from grader.inference.symbolic.calculus import NoDerivative
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    map_children,
    nodes,
    numeric,
    substitute,
)
from grader.notation.figures import read_number, show_exact
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex, latex_name
from grader.notation.print.text import unicode_text
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import Value, members

_LONGEST_LIST = 30


def recipe_sections(model: Model, derivation: Derivation, fitter: Fitter) -> tuple[Section, ...]:
    """The recipe for one method, with the numbers that the fitter's data give."""
    return _recipe(model, derivation).sections(fitter)


class _Recipe:
    """Holds what is the same for every student."""

    def __init__(self, model: Model, derivation: Derivation) -> None:
        self.model = model
        self.derivation = derivation
        self._opening = _opening(model, derivation.method)
        self._formulas = {n: tree for n, tree in derivation.sequential.items() if n in model.names}
        self._outlines = {name: _outline(tree) for name, tree in self._formulas.items()}

    def sections(self, fitter: Fitter) -> tuple[Section, ...]:
        found = fitter.fit(self.model, self.derivation)
        if self._is_a_table:
            largest = Passage("The MAP estimate is the value with the largest posterior.")
            table = posterior_section(Posterior(self.model, fitter.data))
            return table, Section("Pick the largest", joined([largest, *self._numbers(found)]))
        solve = self._by_formula if found.by_formula else self._by_search
        passages = list(self._numbers(found))
        if found.objective and not found.problem:
            passages += map(literal, parameter_plots(found.objective, found.maxima[0], fitter))
        numbers = Section("Put in the numbers", joined(passages))
        return (*self._opening, Section("Solve", solve), numbers)

    @cached_property
    def _is_a_table(self) -> bool:
        """Whether the prior lists every value of the parameters, so that no slope is needed."""
        listed = {f.observed for f in self.model.factors(self.derivation.method) if f.options}
        return listed >= {*map(Name, self.model.names)}

    @cached_property
    def _by_formula(self) -> Passage:
        return joined(_solving(self.model, self.derivation))

    @property
    def _by_search(self) -> Passage:
        fails = "The formula for a zero slope does not give the maximum for these data."
        return Passage(f"{self.derivation.note or fails} So the maximum is sought numerically.")

    def _numbers(self, found: Fit) -> Iterator[Passage]:
        if found.problem:
            yield literal(found.problem)
        if found.objective is None:
            return
        for name in self._formulas or self.model.names:
            with suppress(NoEstimate):
                yield self._estimate(name, found)
        if found.problem:
            yield from self._estimable_totals(found)
            return
        if not self._is_at_a_bound and found.on_boundary:
            yield Passage(
                "This is on the edge of what is allowed, where the slope need not be zero."
            )
        if self.derivation.method is Method.MAP:
            yield from _named_posterior(found.objective)

    def _estimate(self, name: str, found: Fit) -> Passage:
        estimate = found.estimate(Name(name))
        if isinstance(estimate, tuple):
            source = rf"The entries of $\hat{{{latex_name(name)}}}$ are, in order: {slot(0)}."
            return Passage(source, (_listed(estimate),))
        working = None
        if found.objective and found.by_formula:
            working = _working(*self._outlines[name], found.objective, found.maxima[0])
        return _chain(_hat(self.model, name), working, estimate)

    @cached_property
    def _is_at_a_bound(self) -> bool:
        """Whether the formula itself is a bound, which the section before has explained."""
        where = region(self.model, self.derivation.method)
        return any(tree in where.bounds(name) for name, tree in self._formulas.items())

    def _estimable_totals(self, found: Fit) -> Iterator[Passage]:
        """The probabilities of what is seen, which may be settled though their parts are not."""
        counted = (factor for factor in self.model.likelihood if factor.index is None)
        for cell in (add(*states) for factor in counted for _, states in factor.hidden):
            with suppress(NoEstimate):
                value = _number(found.estimate(cell))
                yield Passage(f"Every maximum has ${latex(cell)} \\approx {slot(0)}$.", (value,))


_recipe = cached_on_model(_Recipe)


def with_numbers(tree: Node, numerals: Mapping[str, str]) -> Maths:
    """The formula with each name replaced by a number as it is shown."""
    return Maths(substitute(tree, {name: read_formula(text) for name, text in numerals.items()}))


def _display(left: str, tree: Node) -> Passage:
    return Passage(f"$${left} {slot(0)}$$", (Maths(tree),))


def _unknown(model: Model, name: str) -> Name | Entry:
    return Entry(name, "i") if name in model.lengths else Name(name)


def _hat(model: Model, name: str) -> str:
    return rf"\hat{{{latex_name(name)}}}" + "_i" * (name in model.lengths)


def _opening(model: Model, method: Method) -> tuple[Section, ...]:
    """The three sections that are the same for everyone."""
    arguments = ", ".join(map(latex_name, model.names))
    if method is Method.MAP:
        title, lead = (
            "Write the posterior",
            "The posterior is proportional to the likelihood times the prior.",
        )
        left = rf"p({arguments} \mid \text{{data}}) \propto"
    else:
        title, lead = (
            "Write the likelihood",
            "The likelihood is the probability, or density, of the data.",
        )
        left = f"L({arguments}) ="
    written = [
        Passage(f"{statement(model, method)} {lead}"),
        _display(left, likelihood(model, method)),
    ]
    if support := support_statement(model):
        written.append(Passage(f"This holds where {support}. Elsewhere it is zero."))
    logged = [
        Passage("The logarithm has its maximum in the same place, and turns products into sums."),
        _display(rf"\ell({arguments}) =", log_likelihood(model, method)),
    ]
    return (
        Section(title, joined(written)),
        Section("Take the logarithm", joined(logged)),
        Section("Differentiate", joined(_derivatives(model, method))),
    )


def _derivatives(model: Model, method: Method) -> Iterator[Passage]:
    function = r"\ell"
    if multipliers(model):
        function = r"\mathcal{L}"
        yield Passage("The entries have a fixed total, so add a Lagrange multiplier.")
        yield _display(f"{function} =", lagrangian(model, method))
    for parameter in model.parameters:
        name = latex_name(parameter.name)
        if parameter.integer:
            yield Passage(f"${name}$ is a whole number, so compare each value with the one before.")
            continue
        try:
            partials = [
                (u, derivative(model, method, u)) for u in _entries(model, method, parameter.name)
            ]
        except NoDerivative:
            yield Passage(f"There is no derivative with respect to ${name}$.")
            continue
        for unknown, partial in partials:
            yield _display(rf"\frac{{\partial {function}}}{{\partial {latex(unknown)}}} =", partial)


def _entries(model: Model, method: Method, name: str) -> list[Name | Entry]:
    """The parameter; or its entries one by one, if the model treats them differently."""
    entries = (node for node in nodes(log_likelihood(model, method)) if isinstance(node, Entry))
    numbered = {e.index for e in entries if e.name == name and isinstance(e.index, int)}
    return [Entry(name, k) for k in sorted(numbered)] or [_unknown(model, name)]


def _solving(model: Model, derivation: Derivation) -> Iterator[Passage]:
    method, solved, estimators = derivation.method, derivation.sequential, derivation.estimators
    names = multipliers(model)
    for name, tree in solved.items():
        if name not in model.names:
            continue
        yield Passage(_reason(model, method, name, tree))
        yield _display(f"{_hat(model, name)} =", tree)
        if name in names:
            yield Passage("The total of these entries fixes the multiplier.")
            multiplier = latex_name(names[name])
            yield Passage(
                rf"$${multiplier} = {slot(0)}, \qquad {_hat(model, name)} = {slot(1)}$$",
                (Maths(solved[names[name]]), Maths(estimators[name])),
            )


def _reason(model: Model, method: Method, name: str, tree: Node) -> str:
    symbol = f"${latex(_unknown(model, name))}$"
    if tree in region(model, method).bounds(name):
        return f"The slope in {symbol} is never zero, so the maximum is at the end of its range:"
    match tree:
        case Call("floor"):
            return f"The ratio of each value to the one before is at least 1 until {symbol} is"
        case Call("min" | "max"):
            return f"Set the slope in {symbol} to zero, but stop at the bound:"
        case Reduction("median"):
            return f"The slope in {symbol} changes sign with as many values above as below:"
    if len(model.names) > 1:
        return f"Set the slopes to zero together, and solve for {symbol}:"
    return f"Set the slope in {symbol} to zero, and solve:"


def _listed(values: Sequence[Value]) -> str:
    shown = [show_exact(real(value)) for value in values[:_LONGEST_LIST]]
    return ", ".join(shown + ["…"] * (len(values) > _LONGEST_LIST))


def _number(value: Value) -> str:
    return show_exact(real(value))


def _working(
    outline: Node, quantities: Mapping[str, Node], objective: Objective, maximum: Data
) -> Maths | None:
    """Each symbol and each sum replaced by its value, unless that leaves nothing to evaluate."""
    if isinstance(outline, Name) or numeric(outline) is not None:
        return None
    numerals = {}
    for name, quantity in quantities.items():
        if free_names(quantity).isdisjoint(maximum):
            value = objective.statistic(quantity)
        else:
            value = compiled(quantity)({**objective.values, **maximum})
        if isinstance(value, tuple | dict | str):
            outline = substitute(outline, {name: quantity})
        else:
            numerals[name] = _number(value)
    return with_numbers(outline, numerals)


def _outline(formula: Node) -> tuple[Node, dict[str, Node]]:
    """The formula with a name for each symbol and each sum, and what those names stand for."""
    names: dict[Node, Name] = {}

    def named(tree: Node) -> Node:
        return names.setdefault(tree, Name(f"the quantity {len(names)}"))

    def outlined(tree: Node) -> Node:
        match tree:
            case Reduction("mean", index, Entry(name) as entry, None):
                total = outlined(Reduction("sum", index, entry))
                return call("/", total, named(call("len", Name(name))))
        if isinstance(tree, Name | Entry | Reduction) and not free_indices(tree):
            return named(tree)
        return map_children(tree, outlined)

    return outlined(formula), {name.name: tree for tree, name in names.items()}


def _chain(left: str, working: Maths | None, value: Value) -> Passage:
    """`left = working = value`, with ≈ if the value had to be rounded."""
    result = _number(value)
    exact = isinstance(value, int | fmpq) and numeric(read_number(result.lstrip("-"))) == abs(value)
    source, values = (f" = {slot(0)}", (working,)) if working else ("", ())
    last = "=" if exact else r"\approx"
    return Passage(f"$${left}{source} {last} {slot(len(values))}$$", (*values, result))


def _named_posterior(objective: Objective) -> Iterator[Passage]:
    name = objective.model.names[0]
    law = None if name in objective.model.lengths else conjugate(objective, Name(name))
    if law and law.is_proper:
        yield named_law(law, "The whole posterior is $", "$.")


def em_section(observed: Objective, path: Sequence[Data]) -> Section:
    """A table of the parameters and the log-likelihood, from the start to the last step."""
    model = observed.model
    header = ("step", *(unicode_text(Name(name)) for name in model.names), "log-likelihood")
    rows = tuple(
        (
            str(step),
            *(_listed(members(point[name])) for name in model.names),
            show_exact(value_at(observed, point, log=True)),
        )
        for step, point in enumerate(path)
    )
    lead = (
        "The E step shares each observation among its hidden states, in proportion to their "
        "probabilities. The M step maximises as if those shares had been counted."
    )
    return Section("EM steps", joined([Passage(lead), literal(DataTable(header, rows))]))
