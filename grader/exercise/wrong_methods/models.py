"""Other models: the right method, applied to a likelihood or a prior that was misread."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from grader.exercise.asks.base import RightAnswer, Rule
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, ModelCall, Quantity, model_function
from grader.exercise.spec.model_calls import (
    is_estimate,
    method_of,
    model_call,
    model_calls,
    setting,
)
from grader.exercise.wrong_methods.base import WrongMethod
from grader.inference.families.factor import Factor, LineScope
from grader.inference.families.table import FAMILIES
from grader.inference.model.lines import from_family
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import ONE, add, depends, power, subtract
from grader.notation.tree import Call, Label, Node

# What one line of the model is taken for: itself, another, or none at all.
_Misreading: TypeAlias = Callable[[Factor, Model], Factor | None]

_UNDER = "under another model"


def _another_model(name: str, misread: _Misreading, method: Method = Method.MLE) -> Rule:
    """The rule that derives the key afresh, with the likelihood misread or, for MAP, the prior."""

    def changed(model: Model) -> Model | None:
        old = model.prior if method is Method.MAP else model.likelihood
        new = tuple(filter(None, (misread(factor, model) for factor in old)))
        if not new or new == old:
            return None
        return replace(model, prior=new) if method is Method.MAP else replace(model, likelihood=new)

    def rule(key: RightAnswer) -> Node | None:
        methods = {key.ask.method} if key.ask else set(map(method_of, model_calls(key.tree)))
        if not methods or (method is Method.MAP and method not in methods):
            return None
        if (other := key.estimates.under(name, changed)) is None:
            return None
        # Where the right model has no formula and no quick search, its neighbour has none either.
        if not all(_is_quick(call, key.estimates) for call in model_calls(key.formula)):
            return None
        if key.ask and key.ask.is_formula:
            return key.ask.key(other)
        tree = key.ask.key(other) if key.ask else key.tree
        if not (calls := model_calls(closed := other.closed(tree))):
            return closed
        if all(_is_quick(call, other) for call in calls):
            return model_call(_UNDER, Label(name), tree)
        return None

    return rule


def _is_quick(call: Call, estimates: Estimates) -> bool:
    """A search for the maximum costs too much to make for a mistake's sake."""
    if not is_estimate(call):
        return True
    derivation = estimates.derivation(method_of(call), setting(call, "given"))
    return bool(derivation.start) and not derivation.has_other_peaks


@model_function(_UNDER)
def _under(call: ModelCall) -> Compute:
    name, tree = call.tree.arguments
    assert isinstance(name, Label)
    other = call.estimates.others[name.text]
    assert other is not None
    quantity = Quantity(tree, call.place, other)
    return lambda dataset, _: quantity(dataset.under(other))


def _scope(model: Model) -> LineScope:
    # The line has been read once, so its vectors have their names already.
    return LineScope(model.names, dict.fromkeys(model.lengths, 0), lambda name, *_: name)


def rewritten(factor: Factor, written: Call, model: Model) -> Factor:
    assert factor.observed is not None
    new = from_family(factor.observed, written, _scope(model))
    return replace(new, index=factor.index, size=factor.size, place=factor.place)


def _censoring(factor: Factor) -> Node | None:
    return (
        dict(factor.written.keywords).get("censored") if isinstance(factor.written, Call) else None
    )


def _as_observed(factor: Factor, model: Model) -> Factor:
    if not isinstance(written := factor.written, Call) or _censoring(factor) is None:
        return factor
    keywords = tuple(pair for pair in written.keywords if pair[0] != "censored")
    return rewritten(factor, replace(written, keywords=keywords), model)


def _without_survivors(factor: Factor, model: Model) -> Factor | None:
    if (flag := _censoring(factor)) is None or isinstance(flag, Label):
        return None if flag else factor
    failed = subtract(ONE, _scope(model).per_entry(flag, factor.index or "i"))
    return replace(factor, density=power(_as_observed(factor, model).density, failed))


def _other_keyword(factor: Factor, model: Model) -> Factor:
    """A known rate taken for a scale, or a standard deviation for a variance, or the reverse."""
    if not isinstance(written := factor.written, Call) or written.function not in FAMILIES:
        return factor
    family = FAMILIES[written.function]
    named = dict(zip(family.arguments, written.arguments, strict=False)) | dict(written.keywords)
    for keyword, (argument, _) in family.alternatives.items():
        old, new = (keyword, argument) if keyword in named else (argument, keyword)
        # Where it is a parameter, the estimate changes in a way that needs no new model.
        if old in named and named[old] != ONE and not depends(named[old], model.names):
            keywords = tuple((new if key == old else key, tree) for key, tree in named.items())
            return rewritten(factor, Call(written.function, (), keywords), model)
    return factor


def _noise_misread(factor: Factor, model: Model) -> Factor:
    # Without a prior to weigh it against, the size of the noise seldom moves an estimate.
    return _other_keyword(factor, model) if model.prior else factor


def _counted_from_zero(factor: Factor, model: Model) -> Factor:
    law, seen = factor.distribution, factor.observed
    if not (law and seen and law.family.name == "geometric"):
        return factor
    return replace(factor, density=law.formula(law.family.density, add(seen, ONE)))


def _method(
    name: str, title: str, misread: _Misreading, how: str, method: Method = Method.MLE
) -> WrongMethod:
    return WrongMethod(name, title, _another_model(name, misread, method), how)


METHODS = (
    _method(
        "survivors_ignored",
        "censored values left out",
        _without_survivors,
        "by leaving out the censored values. They tell you something too.",
    ),
    _method(
        "survivors_as_failures",
        "censored values taken as observed",
        _as_observed,
        "by taking the censored values as observed. They are only bounds.",
    ),
    _method(
        "counted_from_zero",
        "failures for trials",
        _counted_from_zero,
        "if the data count the failures alone. They count the success too.",
    ),
    _method(
        "noise_misread",
        "the other parameterisation of the likelihood",
        _noise_misread,
        "by confusing a standard deviation and a variance, or a rate and a scale, in the model.",
    ),
    _method(
        "prior_misread",
        "the other parameterisation of the prior",
        _other_keyword,
        "by confusing a standard deviation and a variance, or a rate and a scale, in the prior.",
        Method.MAP,
    ),
)
