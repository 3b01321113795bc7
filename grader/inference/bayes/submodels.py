"""Models made from a model: its independent parts, its prior alone, and it with another prior."""

from collections.abc import Collection
from dataclasses import replace

from grader.errors import ExerciseError
from grader.inference.families.factor import Factor, LineScope
from grader.inference.families.family import Distribution, Family
from grader.inference.model.model import Method, Model, cached_on_model
from grader.inference.model.region import region
from grader.inference.symbolic.algebra import ONE, depends, multiply, negate
from grader.inference.symbolic.calculus import NoDerivative, differentiate, has_jumps
from grader.inference.symbolic.intervals import never_negative
from grader.marking.shape import Symbol
from grader.notation.edit import free_names
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Items, Name, Node


@cached_on_model
def with_jacobians(model: Model) -> Model:
    """The model with a prior for a formula, as in `sigma^2 ~ …`, as a density of the parameter."""
    if not model.prior:
        raise ExerciseError("A posterior needs a prior, and the model has none.", "Add 'prior'.")
    prior = tuple(_of_parameter(factor, model) for factor in model.prior)
    return model if prior == model.prior else replace(model, prior=prior)


def _of_parameter(factor: Factor, model: Model) -> Factor:
    of = factor.observed
    if of is None or isinstance(of, Name | Entry | Items) or not depends(of, model.names):
        return factor
    if (stretch := absolute_slope(model, of)) is None:
        cause = f"A prior for {plain(of)} does not settle the prior of the parameters."
        raise ExerciseError(cause, "Make that formula the parameter.", factor.place)
    (name,) = free_names(of) & set(model.names)
    density = multiply(factor.density, stretch)
    return replace(factor, density=density, observed=Name(name), distribution=None)


@cached_on_model
def absolute_slope(model: Model, of: Node) -> Node | None:
    """The size of a formula's slope, if it surely only rises or only falls with one scalar."""
    names = free_names(of) & set(model.names)
    if len(names) != 1 or names & model.lengths.keys() or has_jumps(of, names):
        return None
    try:
        slope = differentiate(of, Name(min(names)))
    except NoDerivative:
        return None
    known = region(model, Method.MAP).facts.known
    return next((way for way in (slope, negate(slope)) if never_negative(way, known)), None)


def _parameters_in(factor: Factor, model: Model) -> frozenset[str]:
    return free_names(Items((factor.density, *factor.conditions))) & set(model.names)


@cached_on_model
def independent_groups(model: Model) -> tuple[frozenset[str], ...]:
    """The parameters in groups that no line links, and so are independent in the posterior."""
    links = [_parameters_in(factor, model) for factor in model.factors(Method.MAP)]
    for p in model.parameters:
        links.append(free_names(Items((Name(p.name), *p.formulas().values()))) & set(model.names))
    groups: list[frozenset[str]] = []
    for link in filter(None, links):
        joined = link.union(*(group for group in groups if group & link))
        groups = [*(group for group in groups if not group & link), joined]
    return tuple(sorted(groups, key=lambda group: min(map(model.names.index, group))))


@cached_on_model
def restricted(model: Model, names: frozenset[str]) -> Model:
    """The lines that bear on these parameters. Those with no parameter go with the first."""
    kept = frozenset[str]().union(*(g for g in independent_groups(model) if g & names))
    if kept == set(model.names) or not kept:
        return model

    def lines(factors: tuple[Factor, ...]) -> tuple[Factor, ...]:
        return tuple(f for f in factors if kept & (_parameters_in(f, model) or {model.names[0]}))

    return replace(
        model,
        parameters=tuple(p for p in model.parameters if p.name in kept),
        likelihood=lines(model.likelihood),
        prior=lines(model.prior),
    )


def _range(model: Model) -> Factor:
    """The parameters' range before any data, as a line: that a probability is at most 1, say."""
    conditions = region(model, Method.MAP).conditions
    own = (c for c in conditions if free_names(c) and free_names(c) <= set(model.names))
    return Factor(ONE, conditions=tuple(own), written=ONE)


def observed_names(line: Model) -> frozenset[str]:
    """The data that a model of one line gives the probability of."""
    observed = line.likelihood[0].observed
    return line.data_names(Method.MLE) if observed is None else free_names(observed)


@cached_on_model
def lines_of(model: Model) -> tuple[Model, ...]:
    return tuple(replace(model, likelihood=(factor,), prior=()) for factor in model.likelihood)


def _unbounded_by(parameter: Symbol, names: Collection[str]) -> Symbol:
    low, high = (b if b and not depends(b, names) else None for b in (parameter.min, parameter.max))
    return replace(parameter, min=low, max=high)


@cached_on_model
def prior_alone(model: Model) -> Model:
    """The model before any data. A bound such as `min: max(x)` is part of the likelihood."""
    seen = frozenset[str]().union(*map(observed_names, lines_of(model)))
    parameters = tuple(_unbounded_by(parameter, seen) for parameter in model.parameters)
    return replace(model, parameters=parameters, likelihood=(_range(model),))


@cached_on_model
def prior_as_written(model: Model) -> Model | None:
    """The prior with no other bounds, if each parameter has one family, which has an area of 1."""
    laws = [factor for factor in model.prior if factor.written and not factor.options]
    names = [f.observed.name for f in laws if isinstance(f.observed, Name | Entry)]
    if len(laws) < len(model.prior) or sorted(names) != sorted(model.names):
        return None
    if any(p.integer != any(Name(p.name) in f.whole for f in laws) for p in model.parameters):
        return None
    parameters = tuple(replace(p, min=None, max=None) for p in model.parameters)
    return replace(model, parameters=parameters, likelihood=())


@cached_on_model
def with_flat_prior(model: Model) -> Model:
    """What a student has who leaves the prior out."""
    few = (replace(factor, density=ONE) for factor in model.prior if factor.options)
    return replace(model, prior=(_range(model), *few))


@cached_on_model
def believed(model: Model, of: Node, family: Family) -> Model:
    """No data, and the prior `of ~ family(…)`, with arguments under `argument_name`."""
    (parameter,) = (p for p in model.parameters if depends(of, [p.name]))
    arguments = tuple(Name(argument_name(name)) for name in family.arguments)
    vectors = {} if parameter.length is None else {parameter.name: parameter.length}
    lengths = {**model.lengths, **{a.name: size for a in arguments for size in vectors.values()}}
    scope = LineScope([parameter.name], dict.fromkeys(lengths, 1), lambda name, *_: name)
    written, distribution = Call(family.name, arguments), Distribution(family, arguments)
    if family.factor:
        law = family.factor(of, distribution, scope)
    else:
        support = (distribution.formula(text, of) for text in (*family.support, *family.requires))
        law = Factor(distribution.formula(family.density, of), conditions=(*support,), observed=of)
    # The entries' total belongs to the parameter.
    conditions = (c for c in law.conditions if not (isinstance(c, Call) and c.function == "="))
    law = replace(law, conditions=tuple(conditions), written=written)
    alone = replace(model, parameters=(parameter,), prior=(law,), lengths=lengths)
    if isinstance(of, Name):
        free = replace(parameter, min=None, max=None)
        return replace(alone, parameters=(free,), likelihood=())
    # The parameter's range says which root of the formula it is.
    within = (c for c in _range(model).conditions if free_names(c) == {parameter.name})
    return with_jacobians(
        replace(alone, likelihood=(replace(_range(model), conditions=(*within,)),))
    )


def argument_name(name: str) -> str:
    """No entry can have it."""
    return f"posterior {name}"
