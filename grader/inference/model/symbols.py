"""The symbols that a formula about a model may use, each with its range."""

from collections.abc import Iterable
from dataclasses import replace

from grader.inference.model.formulas import multipliers
from grader.inference.model.lags import with_sources
from grader.inference.model.model import Method, Model
from grader.inference.model.region import bound_on, extreme, region, tightest
from grader.inference.symbolic.algebra import ONE, depends
from grader.marking.shape import Symbol
from grader.notation.edit import free_names
from grader.notation.tree import Entry, Name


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
    data = with_sources({symbol.name: symbol for symbol in _data_symbols(model, method)}, model)
    return (*data, *parameters, *extra)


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
