"""Hints that are about one model. They say what to do, and never what comes of it."""

from collections.abc import Iterator, Sequence

from grader.document.passage import listed, maths
from grader.inference.estimation.derivation import Derivation
from grader.inference.families.factor import Factor
from grader.inference.model.formulas import log_likelihood, multipliers
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import depends, factors, is_negated, terms
from grader.notation.edit import free_names, node_count, nodes
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

_PROPER_NOUNS = "bernoulli cauchy dirichlet laplace markov pareto poisson rayleigh weibull"
_LONGEST_SHOWN = 14  # nodes
_MOST_SHOWN = 4


def _family(factor: Factor) -> str:
    """Its name and a space, or nothing for a formula."""
    law = factor.distribution
    is_named = factor.observed and isinstance(factor.written, Call) and not factor.hidden
    name = law.family.name if law else ""
    if not name and is_named and isinstance(factor.written, Call):
        name = factor.written.function if factor.written.function.isidentifier() else ""
    name = "categorical" if name == "choice" else name.replace("_", " ")
    return f"{name.capitalize() if name in _PROPER_NOUNS.split() else name} ".lstrip()


def _each(trees: Sequence[Node], last: str = "and") -> str:
    short = [tree for tree in dict.fromkeys(trees) if node_count(tree) <= _LONGEST_SHOWN]
    return listed([maths(tree) for tree in short[:_MOST_SHOWN]], last)


def _unknowns(model: Model, last: str = "and") -> str:
    return _each([Name(name) for name in model.names], last)


def _bounded_by_data(model: Model) -> bool:
    conditions = (x for factor in model.likelihood for x in factor.conditions)
    data = free_names(Items(tuple(x.observed for x in model.likelihood if x.observed)))
    return any(depends(x, model.names) and depends(x, data) for x in conditions)


def _data(model: Model) -> str:
    lines = (
        f"the {_family(x)}model for {maths(x.observed)}" for x in model.likelihood if x.observed
    )
    return listed(list(dict.fromkeys(lines))) or "the model"


def starting_point(model: Model, method: Method) -> str:
    """Where any question about this model begins."""
    if method is not Method.MAP or not model.prior:
        return f"Start from {_data(model)}, as a function of {_unknowns(model)}."
    priors = listed(list(dict.fromkeys(f"the {_family(x)}prior" for x in model.prior)))
    return (
        f"Multiply {priors} by the likelihood from {_data(model)}, and collect what depends on"
        f" {_unknowns(model, 'or')}."
    )


def for_likelihood(model: Model, method: Method) -> Iterator[str]:
    for factor in model.likelihood:
        seen = maths(factor.observed) if factor.observed else "one observation"
        if factor.is_censored:
            yield (
                f"A censored {seen} is only a bound. It contributes the probability of lying beyond"
                " that bound, and not a density."
            )
        elif factor.lag:
            yield "Each value depends on the past: take its probability given those before it."
        elif factor.index or factor.observed:
            noun = "probability" if factor.whole else "density"
            noun = noun if factor.distribution else "probability or density"
            yield (
                f"Write down the {_family(factor)}{noun} of {seen}, and read it as a function of"
                f" {_unknowns(model)}."
            )
        else:
            yield f"Ask how probable these data are for a given {_unknowns(model)}."
    if any(factor.index for factor in model.likelihood):
        yield (
            "Multiply over all of the observations. A factor that is the same for each of them"
            " comes in once for each."
        )
    if _bounded_by_data(model):
        yield f"Which values of {_unknowns(model)} could have given these data at all?"
    if method is Method.MAP:
        yield "The prior is one more factor. It comes in once, however many observations there are."


def for_logarithm(model: Model, method: Method) -> Iterator[str]:
    yield from for_likelihood(model, method)
    densities = Items(tuple(factor.density for factor in model.factors(method)))
    used = {x.function for x in nodes(densities) if isinstance(x, Call) and depends(x, model.names)}
    rules = [r"$\ln(uv) = \ln u + \ln v$"]
    rules += [r"$\ln(u/v) = \ln u - \ln v$"] * ("/" in used)
    rules += [r"$\ln(u^v) = v \ln u$"] * ("^" in used)
    rules += [r"$\ln e^u = u$"] * ("exp" in used)
    yield f"Take the logarithm factor by factor, with {listed(rules)}."


def for_slope(model: Model, method: Method, of: Node, unknowns: Sequence[str]) -> Iterator[str]:
    others = [Name(name) for name in model.names if name not in unknowns]
    held = listed(["the data", *map(maths, others)])
    yield f"Differentiate term by term in {maths(of)}, with {held} held fixed."
    if isinstance(of, Entry) and isinstance(of.index, str):
        yield f"Of each sum over the entries, only one term holds {maths(of)}."
    elif not isinstance(of, Name | Entry):
        yield f"Treat {maths(of)} as one symbol: rewrite each term in it before you differentiate."
    inner = [
        node.arguments[0]
        for node in nodes(log_likelihood(model, method))
        if isinstance(node, Call) and node.function in ("ln", "exp", "^", "abs")
        if depends(node.arguments[0], unknowns) and not isinstance(node.arguments[0], Name | Entry)
    ]
    if brackets := _each(inner):
        yield f"The chain rule brings in the derivative of {brackets}. Mind its sign."
    else:
        yield rf"The derivative of $\ln u$ is $u'/u$, and a term without {maths(of)} gives 0."


def for_maximum(
    model: Model, derivation: Derivation, of: Sequence[Node], unknowns: Sequence[str]
) -> Iterator[str]:
    about = _each([Name(name) for name in unknowns])
    peak = "log-posterior" if derivation.method is Method.MAP else "log-likelihood"
    if not all(isinstance(x, Name | Entry) for x in of):
        yield f"Estimate {about} first. The estimate of {_each(of)} is that function of it."
    totals = multipliers(model)
    if any(parameter.integer for parameter in model.parameters if parameter.name in unknowns):
        yield (
            f"{about} is whole, so there is no derivative. Compare neighbouring values, and find"
            " where the next one stops being better."
        )
    elif _bounded_by_data(model):
        yield f"Find the values of {about} that could have given all of these data."
        yield f"Does the {peak} rise or fall over those values? Look at the edge of the range."
    elif totals.keys() & set(unknowns) or set(totals.values()) & set(unknowns):
        yield "Set the Lagrangian's derivative in one entry to 0, and solve for that entry."
        yield "Then add up the entries: their known total fixes the multiplier."
    elif not derivation.estimators:
        yield f"Set the derivative of the {peak} in {about} to 0."
        yield "Look for no formula: solve that numerically, for instance by Newton's method."
    else:
        yield f"Differentiate the {peak} in {about}, and set that to 0."
        yield from _solving(model, derivation, unknowns, about)


def _solving(
    model: Model, derivation: Derivation, unknowns: Sequence[str], about: str
) -> Iterator[str]:
    log = log_likelihood(model, derivation.method)
    below = [
        node.arguments[0]
        for node in nodes(log)
        if isinstance(node, Call) and node.function == "ln" and depends(node, unknowns)
    ]
    powers = (pair for term in terms(log) for pair in factors(term)[1])
    if any(depends(base, unknowns) and is_negated(exponent) for base, exponent in powers):
        yield f"Multiply through by a power of {about} to clear the fractions."
    elif denominators := _each(below):
        yield f"Multiply through by {denominators} to clear the fractions, then collect {about}."
    else:
        yield f"Split up the sum, and collect the terms in {about} on one side."
    needed = free_names(Items(tuple(derivation.sequential.get(x, Items(())) for x in unknowns)))
    if others := _each([Name(x) for x in model.names if x in needed and x not in unknowns]):
        yield f"Where {others} appears, use its own estimate."


def for_numbers(derivation: Derivation, unknowns: Sequence[str]) -> str:
    formulas = Items(tuple(derivation.sequential.get(name, Items(())) for name in unknowns))
    if sums := _each([node for node in nodes(formulas) if isinstance(node, Reduction)]):
        return f"From your data you need {sums}. Round only at the end."
    return "Put in your own numbers, and round only at the end."
