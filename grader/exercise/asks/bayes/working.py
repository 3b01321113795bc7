"""Worked solutions about a posterior: the section that finds it, and each part's own steps."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import isclose

import numpy as np
from flint import fmpq

from grader.document.display import show
from grader.document.passage import (
    DataTable,
    Maths,
    Passage,
    Plot,
    Series,
    joined,
    literal,
    maths,
    slot,
)
from grader.document.results import Section
from grader.exercise.asks.passages import numerals
from grader.inference.bayes.named import NamedLaw
from grader.inference.bayes.posterior import Posterior
from grader.inference.bayes.prediction import Integrand, chance_of
from grader.inference.expectation.quadrature import float_of
from grader.inference.model.formulas import joint_density, likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model, compiled
from grader.inference.model.statement import density_letter, statement, support_statement
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import ONE, TWO, depends, split, tidy
from grader.inference.symbolic.rearranging import in_book_order
from grader.marking.reading.families import FAMILY_NAMES
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    map_children,
    node_count,
    number,
    numeric,
    substitute,
)
from grader.notation.figures import rational, read_number, round_figures, show_exact, to_float
from grader.notation.print.latex import latex, latex_name
from grader.notation.print.text import unicode_text
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import Real, Value, members

_LONGEST_FORMULA = 60  # in nodes
_LONGEST_TABLE = 30
_GIVEN = r"\mid \text{data}"
_NUMERICALLY = "found by numerical integration"
# Software differs, so the solution names the call that gives each quantile.
_QUANTILES = {
    "beta": "qbeta",
    "gamma": "qgamma",
    "inverse_gamma": "qinvgamma",
    "lognormal": "qlnorm",
    "normal": "qnorm",
}


def _numeral(value: Value | float) -> Node:
    text = show_exact(value if isinstance(value, float) else real(value))
    size = read_number(text.lstrip("-"))
    return call("neg", size) if text.startswith("-") else size


def _equalities(left: str, steps: Sequence[Node], value: Value) -> Passage:
    """`left = step = … = value`, without a step that repeats the one before."""
    kept = [step for step in dict.fromkeys(steps) if step != _numeral(members(value)[0])]
    if len(kept) == 1 and numeric(kept[0]) == value:
        kept = []
    exact = all(numeric(_numeral(x)) == x for x in members(value))
    middle = "".join(f" = {slot(k)}" for k in range(len(kept)))
    result = f"({slot(len(kept))})" if isinstance(value, tuple) else slot(len(kept))
    last = "=" if exact else r"\approx"
    return Passage(f"$${left}{middle} {last} {result}$$", (*map(Maths, kept), numerals(value)))


def _with_numbers(tree: Node, values: Mapping[str, Value]) -> Node:
    """Each symbol and each sum that has a value replaced by it."""
    if isinstance(tree, Name | Entry | Reduction) and free_names(tree) <= values.keys():
        if not free_indices(tree) and not isinstance(x := compiled(tree)(values), tuple | dict):
            return _numeral(x)
        return tree
    return map_children(tree, lambda child: _with_numbers(child, values))


def named_law(law: NamedLaw, before: str, after: str) -> Passage:
    """The family with its numbers, as LaTeX between two pieces of source."""
    numbers = tuple(show_exact(real(x)) for x in law.answer[1:])
    family = FAMILY_NAMES[law.family.name]
    names = [rf"\text{{{name}}} = " * (len(name) > 1) for name in family.parameters]
    slots = [name + slot(k) for k, name in enumerate(names or [""] * len(numbers))]
    return Passage(rf"{before}\operatorname{{{family.title}}}({', '.join(slots)}){after}", numbers)


def _law_sentence(of: Node, law: NamedLaw, lead: str = "") -> Passage:
    return named_law(law, rf"{lead}${latex(of)} {_GIVEN} \sim ", "$.")


def _arguments(model: Model) -> str:
    return ", ".join(map(latex_name, model.names))


def posterior_section(posterior: Posterior, is_partial: bool = False) -> Section:
    """`is_partial`: the exercise has other parameters too."""
    model = posterior.model
    title = "Find the posterior"
    if is_partial:
        title += f" of {', '.join(unicode_text(Name(name)) for name in model.names)}"
    try:
        steps = [*(_by_family(posterior) if posterior.masses is None else _by_table(posterior))]
    except NoEstimate as error:
        steps = [literal(error.cause)]
    said = statement(model, Method.MAP)
    # The sheet may never name the lists that hold such a prior, so its numbers stand for it.
    has_table = any(isinstance(value, DataTable) for step in steps for value in step.values)
    if has_table and all(factor.options for factor in model.prior):
        said = f"{statement(model, Method.MLE)} The prior is in the table below."
    lead = Passage(f"{said} Multiply the likelihood by the prior.")
    return Section(title, joined([lead, *steps]))


@cached_on_model
def _product(model: Model) -> tuple[Passage, ...]:
    left = rf"{density_letter(model)}({_arguments(model)} {_GIVEN}) \propto"
    few = any(factor.options for factor in model.prior)
    priors = (split(joint_density(f), lambda x: depends(x, model.names))[0] for f in model.prior)
    joint = likelihood(model, Method.MLE)
    if not few and (kernels := [kernel for kernel in priors if kernel != ONE]):
        joint = call("*", joint, *kernels)
    right = rf" \; {density_letter(model)}({_arguments(model)})" * few
    support = support_statement(model)
    return (
        Passage(f"$${left} {slot(0)}{right}$$", (Maths(joint),)),
        *[Passage(f"This holds where {support}. Elsewhere it is zero.")] * bool(support),
    )


def _by_table(posterior: Posterior) -> Iterator[Passage]:
    model = posterior.model
    yield from _product(model)
    if len(model.names) > 1 or model.parameters[0].length:
        yield Passage("Work this out for every set of values, and divide each by their total.")
        return
    name = Name(model.names[0])
    rows = posterior.table(name)
    if len(rows) > _LONGEST_TABLE or posterior.prior.masses is None:
        yield Passage("Work this out for every value, and divide each by their total.")
        return
    total = posterior.marginal_likelihood()
    cells = (
        (show(x), show(prior), *map(show_exact, (p * total / (prior or 1), p * total, p)))
        for (x, p), (_, prior) in zip(rows, posterior.prior.table(name), strict=True)
    )
    header = (unicode_text(name), "prior", "likelihood", "product", "posterior")
    yield literal(DataTable(header, tuple(cells)))
    text = f"The products add up to {slot(0)}. Each posterior is its product over that total."
    yield Passage(text, (numerals(total),))


def _named_marginals(posterior: Posterior) -> Iterator[tuple[Node, NamedLaw]]:
    """Each parameter, or its square, that has a named distribution."""
    for name in posterior.model.names:
        squares: list[Node] = [call("^", Name(name), number(k)) for k in (2, -2)]
        for of in (Name(name), *squares * (name not in posterior.model.lengths)):
            if law := posterior.law(of):
                yield of, law
                break


def _by_family(posterior: Posterior) -> Iterator[Passage]:
    model = posterior.model
    yield from _product(model)
    laws = list(_named_marginals(posterior))
    if not laws:
        yield Passage(f"This is of no family that has a name, so its area is {_NUMERICALLY}.")
    elif len(model.names) > 1:
        yield Passage("Complete the square, and integrate out the other parameters.")
        yield from (_law_sentence(of, law) for of, law in laws)
    else:
        yield from _recognised(posterior, *laws[0])
    with suppress(NoEstimate), np.errstate(all="ignore"):
        yield from map(literal, _plot(posterior))


def _recognised(posterior: Posterior, of: Node, law: NamedLaw) -> Iterator[Passage]:
    family = law.family
    x = Entry(of.name, "i") if isinstance(of, Name) and family.on_simplex else of
    symbols = {name: _symbol(name) for name in family.arguments}
    kernel = split(formula_tree(family.density), lambda node: depends(node, ["x"]))[0]
    if family.on_simplex:
        kernel = formula_tree("prod(x_i^(alpha_i - 1))")
    per = f" For a density of {maths(of)}, divide by its derivative." * (not isinstance(of, Name))
    yield Passage(
        f"Drop each factor that is free of {maths(Name(posterior.model.names[0]))}.{per}"
        f" What is left has the form ${slot(0)}$, with",
        (Maths(substitute(kernel, {**symbols, "x": x})),),
    )
    values = posterior.objective.values
    for k, (name, value) in enumerate(zip(family.arguments, law.arguments, strict=True)):
        own = map(in_book_order, law.formulas[k : k + 1])
        formulas = [tree for tree in own if node_count(tree) < _LONGEST_FORMULA]
        steps = [step for tree in formulas for step in (tree, _with_numbers(tree, values))]
        yield _equalities(latex(symbols[name]) + "_i" * family.on_simplex, steps, value)
    yield _law_sentence(of, law, "So ")


def _symbol(argument: str) -> Name:
    """A family's argument, kept apart from a prior's number of the same name."""
    return Name({"a": "alpha", "b": "beta"}.get(argument, argument))


def _plot(posterior: Posterior) -> Iterator[Plot]:
    objective = posterior.objective
    if len(objective.names) > 1 or objective.whole or objective.options:
        return
    name = Name(objective.names[0])
    mean, variance = (to_float(real(f(name))) for f in (posterior.mean, posterior.variance))
    (low,), (high,) = objective.float_bounds
    ends = max(low, mean - 5 * variance**0.5), min(high, mean + 5 * variance**0.5)
    grid = np.linspace(ends[0], ends[1], 81)
    series = []
    for label, each in (("prior", posterior.prior), ("posterior", posterior)):
        logs = each.objective.float_values(grid[:, None])
        if (kept := logs < np.inf).any() and (peak := logs[kept].max()) > -np.inf:
            x, y = grid[kept].tolist(), np.exp(logs[kept] - peak).tolist()
            series.append(Series("line", tuple(x), tuple(y), label=label))
    text = unicode_text(name)
    description = f"The posterior of {text} has a mean of {show_exact(mean, 3)}."
    series.append(Series("rule", (mean,), label="mean"))
    yield Plot(tuple(series), text, "relative height", description)


def law_working(posterior: Posterior, of: Node) -> Passage | None:
    law = posterior.law(of)
    return _law_sentence(of, law, "From the form of likelihood times prior, ") if law else None


def _by_formula(left: str, law: NamedLaw, text: str, value: Value) -> Passage:
    formula = formula_tree(text)
    if isinstance(formula, Call) and formula.function == "if":
        formula = formula.arguments[1]
    names = dict(zip(law.family.arguments, law.arguments, strict=True))
    general = substitute(formula, {name: _symbol(name) for name in names})
    return _equalities(left, (general, _with_numbers(formula, names)), value)


def _summed(text: str, terms: Sequence[Node], left: str, value: Value) -> Passage:
    steps = [call("+", *terms)] if 1 < len(terms) <= 8 else []
    return joined([Passage(text), _equalities(left, steps, value)])


def _weighted(posterior: Posterior, of: Node, values: Mapping[str, Value]) -> list[Node]:
    terms: list[Node] = []
    for point, chance in posterior.masses or ():
        value = compiled(of)({**posterior.model.values(posterior.data), **values, **point})
        if not isinstance(value, tuple) and value != 0:
            value = int(value) if isinstance(value, bool) else value
            terms.append(call("*", _numeral(chance), _numeral(value)))
    return terms


def _integral(posterior: Posterior, inside: str) -> str:
    names = posterior.model.names
    over = "".join(
        rf"\,d{latex_name(name)}" for name in names if name not in posterior.model.whole_names
    )
    signs = r"\sum " * bool(posterior.model.whole_names) + r"\int " * bool(over)
    return signs + rf"{inside}\,p({_arguments(posterior.model)} {_GIVEN}){over}"


def _bracketed(of: Node) -> str:
    is_sum = isinstance(of, Call) and of.function in ("+", "-", "neg", "<", "<=", ">", ">=", "=")
    return rf"\left({latex(of)}\right)" if is_sum else latex(of)


def mean_working(posterior: Posterior, of: Node) -> Passage:
    part, value = posterior.linked_to(of), posterior.mean(of)
    left = rf"E[{latex(of)} {_GIVEN}]"
    if part.masses is not None:
        lead = "Weigh each value by its posterior probability."
        return _summed(lead, _weighted(part, of, {}), left, value)
    if law := posterior.law(of):
        return joined([_law_sentence(of, law), _by_formula(left, law, law.family.mean, value)])
    return joined(_integrated(part, Integrand(of), {}, left, _bracketed(of), value))


def _integrated(
    posterior: Posterior, integrand: Integrand, extra: Data, left: str, inside: str, value: Value
) -> Iterator[Passage]:
    """The integral, as a ratio of two densities' constants where it is one."""
    whole = f"{left} = {_integral(posterior, inside)}"
    laws = posterior.tilted(integrand, extra)
    if laws is None:
        yield _equalities(whole, (), value)
        return
    yield named_law(
        laws[1],
        f"The product of ${inside}$ and the posterior is a multiple of the density of $",
        "$. That has an area of 1, so the integral is the multiple.",
    )
    yield _equalities(
        whole, _multiple(posterior, _with_new_data(integrand.of, extra), *laws, value), value
    )


def _multiple(
    posterior: Posterior, of: Node | None, before: NamedLaw, after: NamedLaw, value: Value
) -> list[Node]:
    """The formula's constant times one density's over the other's, if that is all there is."""
    if of is None or before.family.on_simplex or free_names(of) - {*posterior.model.names}:
        return []
    constant = split(formula_tree(before.family.density), lambda node: depends(node, ["x"]))[1]
    top, bottom = (
        _with_numbers(constant, dict(zip(law.family.arguments, law.arguments, strict=True)))
        for law in (before, after)
    )
    own = split(of, lambda node: depends(node, posterior.model.names))[1]
    step = call("*", *[own] * (own != ONE), top, call("^", bottom, number(-1)))
    return [step] if isclose(float_of(step, {}), to_float(real(value)), rel_tol=1e-4) else []


def variance_working(posterior: Posterior, of: Node) -> Passage:
    part, value = posterior.linked_to(of), posterior.variance(of)
    left = rf"\operatorname{{Var}}[{latex(of)} {_GIVEN}]"
    if part.masses is None and (law := posterior.law(of)):
        return joined([_law_sentence(of, law), _by_formula(left, law, law.family.variance, value)])
    lead = "It is the posterior mean of the square, less the square of the posterior mean."
    if isinstance(mean := posterior.mean(of), tuple):
        return joined([Passage(lead), _equalities(left, (), value)])
    square = _numeral(real(value) + real(mean) ** 2)
    step = call("-", square, call("^", _numeral(mean), TWO))
    return joined([Passage(lead), _equalities(left, [step], value)])


def interval_working(posterior: Posterior, of: Node, tails: Sequence[Real]) -> Passage:
    lead = Passage(
        f"The ends are the posterior's {slot(0)} and {slot(1)} quantiles.", (*map(numerals, tails),)
    )
    is_table = posterior.linked_to(of).masses is not None
    law = None if is_table else posterior.law(of)
    lines = [lead, _law_sentence(of, law, "Here ")] if law else [lead]
    for share in tails:
        steps: list[Node] = []
        if law and (function := _QUANTILES.get(law.family.name)):
            steps = [call(function, *map(_numeral, (share, *law.arguments)))]
        elif law:
            names = dict(zip(law.family.arguments, law.arguments, strict=True))
            steps = [_with_numbers(formula_tree(law.family.quantile), {**names, "x": share})]
        lines.append(_equalities(f"q_{{{numerals(share)}}}", steps, posterior.quantile(of, share)))
    if not law:
        how = "by adding up the probabilities in order" if is_table else "numerically"
        lines.insert(1, Passage(f"They are found {how}."))
    return joined(lines)


def predictive_working(posterior: Posterior, outcome: Value) -> Passage:
    chance, extra = chance_of(posterior.model, posterior.data, outcome)
    part, value = posterior.linked_to(chance.of), posterior.predictive(outcome)
    left = rf"p(\text{{new}} {_GIVEN})"
    if part.masses is not None:
        terms = _weighted(part, call("*", ONE, *map(_holds, chance.conditions), chance.of), extra)
        lead = "Multiply each posterior probability by the chance of the new data there, and add."
        return _summed(lead, terms, left, value)
    own = _with_new_data(chance.of, extra)
    inside = rf"p(\text{{new}} \mid {_arguments(part.model)})"
    lines = [Passage("Average the chance of the new data over the posterior.")]
    if own is not None and not chance.conditions:
        lines.append(Passage(f"$${inside} = {slot(0)}$$", (Maths(own),)))
    return joined([*lines, *_integrated(part, chance, extra, left, inside, value)])


def _holds(condition: Node) -> Node:
    indices = free_indices(condition)
    return Reduction("prod", indices[0], condition) if indices else condition


def _with_new_data(chance: Node, extra: Mapping[str, Value]) -> Node | None:
    """The chance with the new numbers put in, if there is one of each."""
    used = {name: members(extra[name]) for name in free_names(chance) & extra.keys()}
    if any(len(each) != 1 or isinstance(each[0], str) for each in used.values()):
        return None
    numbers = {name: _numeral(each[0]) for name, each in used.items()}

    def filled(tree: Node) -> Node:
        if isinstance(tree, Name | Entry) and tree.name in numbers:
            return numbers[tree.name]
        if isinstance(tree, Reduction) and not free_indices(body := filled(tree.body)):
            return body
        return map_children(tree, filled)

    return tidy(filled(chance))


def marginal_working(posterior: Posterior) -> Passage:
    value, model = posterior.marginal_likelihood(), posterior.model
    left, names = r"p(\text{data})", _arguments(model)
    if not model.names or posterior.masses is not None:
        lead = "It is the total of the products of prior and likelihood."
        return joined([Passage(lead), _equalities(left, (), value)])
    joint = rf"p(\text{{data}} \mid {names})\,p({names})"
    found = next(_named_marginals(posterior), None) if len(model.names) == 1 else None
    if found is None or found[0] != Name(model.names[0]) or found[1].family.on_simplex:
        over = "".join(rf"\,d{latex_name(name)}" for name in model.names)
        lead = "Average the likelihood, with all its constants, over the prior."
        return joined([Passage(lead), _equalities(rf"{left} = \int {joint}{over}", (), value)])
    name, law = found
    low, middle, high = (rational(posterior.quantile(name, fmpq(k, 10))) for k in (2, 5, 8))
    x = next((r for k in range(1, 12) if low < (r := round_figures(middle, k)) < high), middle)
    at = {**posterior.objective.values, model.names[0]: x}
    chance = real(compiled(likelihood(model, Method.MLE))(at))
    after = real(law.value(law.family.density, x))
    step = call("/", call("*", _numeral(chance), _numeral(value * after / chance)), _numeral(after))
    lead = (
        f"Bayes' rule gives it at any one value of {maths(name)}, from the likelihood and the two"
        f" densities there. At ${names} = {slot(0)}$:"
    )
    ratio = rf"{left} = \frac{{{joint}}}{{p({names} {_GIVEN})}}"
    return joined([Passage(lead, (numerals(x),)), _equalities(ratio, [step], value)])
