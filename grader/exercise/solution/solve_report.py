"""A model solved by every method for one set of data, as `grader solve` reports it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.document.passage import DataTable, Passage, joined, literal
from grader.document.results import Section
from grader.exercise.asks.passages import ENTRIES_SHOWN, numerals
from grader.exercise.data.formulas import placed
from grader.exercise.solution.recipe import recipe_sections
from grader.inference.estimation.derivation import Derivation, derive
from grader.inference.estimation.em import em_steps
from grader.inference.estimation.fitting import Fit, Fitter
from grader.inference.estimation.solution import substituted
from grader.inference.estimation.solving_steps import solving_steps
from grader.inference.model.lags import unshifted
from grader.inference.model.model import Data, Method, Model, compiled
from grader.inference.optimise.objective import Objective, real, value_at
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.unrolling import entry_by_entry, unrolled
from grader.notation.edit import free_indices, free_names, number, substitute
from grader.notation.figures import show_exact, to_float
from grader.notation.print.text import plain, unicode_text
from grader.notation.tree import Items, Name, Node
from grader.notation.values import Value, members

_FORMULA_FIGURES = 15
_SEARCH_FIGURES = 8


@dataclass(frozen=True, slots=True)
class Solved:
    model: Model
    fitter: Fitter
    fits: dict[Method, tuple[Derivation, Fit]]
    em_path: tuple[Data, ...]  # the start and each step, if the model asks for EM

    @property
    def problems(self) -> dict[str, str]:
        return {m.value: found.problem for m, (_, found) in self.fits.items() if found.problem}

    @property
    def has_estimate(self) -> bool:
        return len(self.problems) < len(self.fits)


def solve_model(model: Model, data: Data) -> Solved:
    fits = {}
    path: tuple[Data, ...] = ()
    fitter = Fitter(data, thorough=True)
    with placed(model.place):
        for method in model.methods:
            derivation = derive(model, method, [data])
            fits[method] = derivation, fitter.fit(model, derivation)
        if model.em is not None:
            start = {name: compiled(tree)(data) for name, tree in model.em.start.items()}
            path = (start, *em_steps(fitter.objective(model, Method.MLE), start, model.em.steps))
    return Solved(model, fitter, fits, path)


def solved_sections(solved: Solved) -> tuple[Section, ...]:
    sections = [
        Section(f"{method.upper()}: {s.title}", s.body) if len(solved.fits) > 1 else s
        for method, (derivation, _) in solved.fits.items()
        for steps in [solving_steps(solved.model, derivation, [solved.fitter.data])]
        for s in recipe_sections(solved.model, derivation, steps, solved.fitter)
    ]
    if solved.em_path:
        observed = solved.fitter.objective(solved.model, Method.MLE)
        sections.append(_em_section(observed, solved.em_path))
    if solved.has_estimate:
        table = DataTable(("method", "parameter", "estimate"), tuple(_in_full(solved)))
        sections.append(Section("The estimates in full", literal(table)))
    return tuple(sections)


def _em_section(observed: Objective, path: Sequence[Data]) -> Section:
    """A table of the parameters and the log-likelihood, from the start to the last step."""
    model = observed.model
    header = ("step", *(unicode_text(Name(name)) for name in model.names), "log-likelihood")
    rows = tuple(
        (
            str(step),
            *(numerals(point[name]) for name in model.names),
            show_exact(value_at(observed, point, log=True)),
        )
        for step, point in enumerate(path)
    )
    lead = (
        "The E step shares each observation among its hidden states, in proportion to their "
        "probabilities. The M step maximises as if those shares had been counted."
    )
    return Section("EM steps", joined([Passage(lead), literal(DataTable(header, rows))]))


def _in_full(solved: Solved) -> Iterator[tuple[str, str, str]]:
    for method, (_, found) in solved.fits.items():
        figures = _FORMULA_FIGURES if found.by_formula else _SEARCH_FIGURES
        for name, value in () if found.problem else found.maxima[0].items():
            for position, entry in enumerate(members(value)[:ENTRIES_SHOWN], 1):
                label = f"{name}_{position}" if isinstance(value, tuple) else name
                yield method.upper(), label, show_exact(real(entry), figures)


def solved_json(solved: Solved) -> dict[str, object]:
    """A method that has no single maximum, or no prior, is null."""
    model = solved.model
    estimates: dict[str, object] = dict.fromkeys(method.value for method in Method)
    estimators = estimates.copy()
    for method, (derivation, found) in solved.fits.items():
        formulas: dict[str, str | None] = dict.fromkeys(model.names)
        if not found.problem:
            estimates[method] = _numbers(found.maxima[0])
            for name in model.names if found.by_formula else ():
                formulas[name] = _in_spec_names(derivation.estimators[name], solved)
        estimators[method] = formulas
    report = {**estimates, "estimators": estimators, "problems": solved.problems}
    if solved.em_path:
        report["em"] = [_numbers(point) for point in solved.em_path[1:]]
    return report


def _in_spec_names(tree: Node, solved: Solved) -> str | None:
    """A formula without the names that the model made up; None if it cannot do without them."""
    lengths = {len(value) for value in solved.fitter.data.values() if isinstance(value, tuple)}
    understood = {*solved.fitter.data, *["N"] * (len(lengths) == 1)}
    made_up = {
        s.name: s.definition
        for s in solved.model.derived
        if s.definition and s.name not in understood
    }
    lists = {name: tree for name, tree in made_up.items() if isinstance(tree, Items)}
    scalars = {name: tree for name, tree in made_up.items() if name not in solved.model.lengths}
    sizes = {name: len(tree.items) for name, tree in lists.items()}
    counted = {n: number(sizes[v]) for v in sizes for n in free_names(solved.model.lengths[v])}
    tree = unshifted(substitute(tree, {**scalars, **counted}), solved.model)
    if depends(tree, lists):
        entries = [
            substituted(entry, lists) for entry in entry_by_entry(unrolled(tree, sizes), sizes)
        ]
        tree = Items(tuple(entries)) if free_indices(tree) else entries[0]
    return plain(tree) if free_names(tree) <= understood else None


def _numbers(point: Data) -> dict[str, object]:
    return {name: _number(value) for name, value in point.items()}


def _number(value: Value) -> object:
    if isinstance(value, tuple):
        return [_number(entry) for entry in value]
    return value if isinstance(value, int) else to_float(real(value))
