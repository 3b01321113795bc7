"""The symbols that a formula part allows, and the model in words for a prompt."""

from collections.abc import Iterable
from dataclasses import replace

from grader.inference.model.families import FAMILIES
from grader.inference.model.model import Factor, Method, Model
from grader.inference.model.region import bound_on, extreme, region, tightest
from grader.inference.symbolic.algebra import ONE, depends
from grader.inference.symbolic.formulas import multipliers
from grader.marking.shape import Symbol
from grader.notation.edit import free_names, nodes
from grader.notation.print.latex import latex, latex_name
from grader.notation.tree import Call, Entry, Items, Label, Name, Node


def default_symbols(model: Model, method: Method, lifted: bool = False) -> tuple[Symbol, ...]:
    """The model's data, then its parameters. `lifted` frees the totals and adds multipliers."""
    where = region(model, method)
    parameters = []
    for parameter in model.parameters:
        low, high = where.bounds(parameter.name)
        total = None if lifted else parameter.total
        parameters.append(
            replace(parameter, min=low or parameter.min, max=high or parameter.max, total=total)
        )
    names = multipliers(model).values() if lifted else ()
    extra = [Symbol(name, meaning="the Lagrange multiplier") for name in names]
    return (*_data_symbols(model, method), *parameters, *extra)


def _data_symbols(model: Model, method: Method) -> Iterable[Symbol]:
    factors = model.factors(method)
    known = model.known_names(method)
    sizes = {n for name in known & model.lengths.keys() for n in free_names(model.lengths[name])}
    observed = {name for f in factors if f.observed for name in free_names(f.observed)}
    whole = {tree.name for f in factors for tree in f.whole if isinstance(tree, Name | Entry)}
    meanings = {symbol.name: symbol.meaning for symbol in model.derived}
    conditions = [c for c in region(model, method).conditions if not depends(c, model.names)]
    earlier: set[str] = set()
    # A bound may name only earlier symbols, and what is observed is bounded by the rest.
    for name in sorted(known | sizes, key=lambda n: (n not in sizes, n in observed, n)):
        earlier.add(name)
        own = [c for c in conditions if name in free_names(c) <= earlier]
        bounds = [bound for c in own if (bound := bound_on(name, c, name in model.lengths))]
        lows = [tree for lower, tree in bounds if lower] + [ONE] * (name in sizes)
        highs = [tree for lower, tree in bounds if not lower]
        yield Symbol(
            name,
            min=extreme("max", tightest(lows, {}, lower=True)),
            max=extreme("min", tightest(highs, {}, lower=False)),
            integer=name in whole or name in sizes,
            length=model.lengths.get(name),
            meaning=meanings.get(name, ""),
        )


def statement(model: Model, method: Method) -> str:
    """The model as Markdown with LaTeX; for MAP, with its prior."""
    prior = [prior_statement(model)] if method is Method.MAP else []
    return " ".join([likelihood_statement(model), *prior])


def likelihood_statement(model: Model) -> str:
    factors = model.likelihood
    if len(factors) > 1 or factors[0].index:
        return (
            f"The observations are independent, with {', and with '.join(map(_clause, factors))}."
        )
    return (
        f"The model is {_law(factors[0])}."
        if factors[0].written
        else f"The data have {_clause(factors[0])}."
    )


def prior_statement(model: Model) -> str:
    laws = [_law(factor) or f"proportional to {_formula(factor)}" for factor in model.prior]
    each = [f" for each ${factor.index}$" * bool(factor.index) for factor in model.prior]
    several = ", independently" * (len(laws) > 1)
    return f"The prior is {' and '.join(map(str.__add__, laws, each))}{several}."


def support_statement(model: Model) -> str:
    """The conditions that tie the parameters to the observations."""
    conditions = (
        condition
        for factor in model.likelihood
        for condition in factor.conditions
        if factor.observed
        and factor.observed in nodes(condition)
        and depends(condition, model.names)
    )
    return " and ".join(f"${latex(condition)}$" for condition in dict.fromkeys(conditions))


def _clause(factor: Factor) -> str:
    return _law(factor) or f"probability or density {_formula(factor)}"


def _formula(factor: Factor) -> str:
    where = " and ".join(f"${latex(condition)}$" for condition in factor.conditions)
    return f"${latex(factor.density)}$" + (where and f" where {where}")


def _law(factor: Factor) -> str:
    """Empty if the factor is a formula."""
    if factor.observed is None or not isinstance(factor.written, Call):
        return ""
    law = f"${latex(factor.observed)} \\sim {_written(factor.written)}$"
    keywords = dict(factor.written.keywords)
    match keywords.get("censored"):
        case Label("right"):
            return f"{law} (the true value is known only to exceed this one)"
        case Label():
            return f"{law} (the true value is known only to be at most this one)"
        case None if factor.written.function == "geometric":
            return f"{law} (the number of trials, counted from 1)"
        case None if factor.written.function == "lognormal":
            return f"{law} (the parameters are those of its natural logarithm)"
        case None:
            return law
        case flag:
            return f"{law}, where ${latex(flag)} = 1$ means that the true value is larger"


def _written(call: Call) -> str:
    if call.function == "mixture" and isinstance(components := call.arguments[1], Items):
        weights = call.arguments[0]
        shares = weights.items if isinstance(weights, Items) else None
        laws = [_written(part) for part in components.items if isinstance(part, Call)]
        names = shares or [
            Entry(str(min(free_names(weights), default="w")), k + 1) for k in range(len(laws))
        ]
        return " + ".join(f"{_bracketed(w)}\\,{law}" for w, law in zip(names, laws, strict=True))
    keywords = {key: value for key, value in call.keywords if key != "censored"}
    family = FAMILIES[call.function]
    named = dict(zip(family.arguments, call.arguments, strict=False)) | keywords
    return distribution_latex(family.name, {name: latex(tree) for name, tree in named.items()})


def _bracketed(tree: Node) -> str:
    is_sum = isinstance(tree, Call) and tree.function in ("+", "-")
    return f"\\left({latex(tree)}\\right)" if is_sum else latex(tree)


def distribution_latex(family: str, arguments: dict[str, str]) -> str:
    """Arguments are named where their order or meaning differs between books."""
    shown = [
        text
        if len(name) == 1 or name in _EVIDENT or text == latex_name(name)
        else f"\\text{{{name}}} = {text}"
        for name, text in arguments.items()
    ]
    return f"\\operatorname{{{family.capitalize()}}}({', '.join(shown)})"


_EVIDENT = ("low", "high", "labels", "alpha", "mu", "sigma")
