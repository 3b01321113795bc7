"""The wording of a part that has an `ask` and no prompt of its own."""

import re

from grader.exercise.compile.asks.targets import SLOPES, UP_TO, is_formula, unknowns
from grader.exercise.spec.exercise import Ask, Asked, Settings
from grader.exercise.spec.quantities import is_estimate, method_of, model_calls, replace_model_calls
from grader.inference.model.model import Method, Model
from grader.inference.model.symbols import likelihood_statement, prior_statement, support_statement
from grader.inference.symbolic.formulas import multipliers
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names
from grader.notation.print.latex import latex, latex_name
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node, Table

_METHODS = {Method.MLE: "maximum-likelihood", Method.MAP: "maximum a posteriori (MAP)"}
_LIKELIHOODS = {Method.MLE: "likelihood", Method.MAP: "likelihood times the prior"}
_LOGARITHMS = {Method.MLE: "log-likelihood", Method.MAP: "log-posterior"}
_INSTRUCTIONS = {
    Asked.LIKELIHOOD: "Write down the {likelihood}, as a function of {parameters}.",
    Asked.LOG_LIKELIHOOD: "Write down the {logarithm}, as a function of {parameters}.",
    Asked.LAGRANGIAN: "Write down the {objective}.",
    Asked.DERIVATIVE: "Differentiate the {objective} with respect to {of}.",
    Asked.EQUATION: "Write down the equation that sets to zero the derivative of the {objective}"
    " with respect to {of}.",
    Asked.ESTIMATOR: "Find a formula for the {estimator}, in terms of the data.",
    Asked.ESTIMATE: "Work out the {estimate} for your data.",
    Asked.POSTERIOR: "Write down the posterior density, as a function of {parameters}.",
    Asked.POSTERIOR_MEAN: "Work out the posterior mean of {of} for your data.",
    Asked.PREDICTIVE: "Averaging over the posterior for your data, work out the predictive"
    " {chance} of {outcome}.",
    Asked.EM_STEP: "Start from {at}, and take {steps} of the EM algorithm for the {method}"
    " estimate. Work out the new value of {of}.",
}
_VALUES_AT = {
    Asked.LIKELIHOOD: "Work out the {likelihood} for your data at {at}.",
    Asked.LOG_LIKELIHOOD: "Work out the {logarithm} for your data at {at}.",
    Asked.LAGRANGIAN: "Work out the {objective} for your data at {at}.",
    Asked.DERIVATIVE: "Work out the derivative of the {objective} with respect to {of}, for your"
    " data, at {at}.",
    Asked.ESTIMATOR: "Work out what the {estimator} gives when {at}.",
}


def maths(tree: Node) -> str:
    return f"${latex(tree)}$"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def model_statement(model: Model) -> str:
    """The likelihood, and the ranges that the author has given the parameters."""
    ranges = [text for parameter in model.parameters if (text := _range(parameter))]
    sentence = likelihood_statement(model)
    return f"{sentence} Here {listed(ranges)}." if ranges else sentence


def _range(parameter: Symbol) -> str:
    name = latex(Entry(parameter.name, "i") if parameter.length else Name(parameter.name))
    # A bound that must be worked out from the data, such as max(x), may be an answer.
    low, high = (
        latex(bound) if bound and (isinstance(bound, Name) or not free_names(bound)) else ""
        for bound in (parameter.min, parameter.max)
    )
    facts = []
    if low and high:
        facts.append(rf"${low} \le {name} \le {high}$")
    elif low or high:
        facts.append(rf"${name} \ge {low}$" if low else rf"${name} \le {high}$")
    if parameter.integer:
        facts = [f"{facts[0] if facts else f'${name}$'} is a whole number"]
    if parameter.total is not None:
        facts.append(rf"$\sum_i {name} = {latex(parameter.total)}$")
    return " with ".join(facts)


def generated_prompt(ask: Ask, model: Model, opening: str, constants: list[str]) -> str:
    """A template that says what is wanted. The values of `constants` go with the prior."""
    sentences = [opening]
    if ask.method is Method.MAP:
        sentences.append(prior_statement(model))
    if known := (*((name, Name(name)) for name in constants), *ask.given):
        sentences.append(f"Take {_settings(known, model)}.")
    sentences.append(_instruction(ask, model))
    # LaTeX's own doubled braces must not be taken for a field.
    text = re.sub(r"([{}])(?=\1)", r"\1 ", " ".join(sentences).strip())
    return text.replace("⟦", "{{ ").replace("⟧", " }}")


def _instruction(ask: Ask, model: Model) -> str:
    sign = "negative " if ask.negative else ""
    of = listed([maths(tree) for tree in ask.of])
    free = [p.name for p in model.parameters if p.name not in dict(ask.given)]
    if set(unknowns(ask, model)) <= set(free):
        aim = f"{_METHODS[ask.method]} estimat{{}} of {of}"
    else:
        aim = f"multiplier {of} at the maximum of the {_lagrangian(ask, model)}"
    constrained = ask.what is Asked.LAGRANGIAN or _is_constrained(ask, model)
    objective = _lagrangian(ask, model) if constrained else _LOGARITHMS[ask.method]
    wording = _VALUES_AT if ask.at and ask.what in _VALUES_AT else _INSTRUCTIONS
    return wording[ask.what].format(
        likelihood=sign + _LIKELIHOODS[ask.method],
        logarithm=sign + _LOGARITHMS[ask.method],
        objective=(f"negative of the {objective}" if ask.negative and constrained else "")
        or sign + objective,
        parameters=listed([maths(Name(name)) for name in free]),
        of=of,
        estimator=aim.replace("estimat{}", "estimator"),
        estimate=aim.replace("estimat{}", "estimate"),
        method=_METHODS[ask.method],
        at=_settings(ask.at, model),
        steps="one step" if ask.steps == 1 else f"{ask.steps} steps",
        chance="probability" if any(f.observed in f.whole for f in model.likelihood) else "density",
        outcome=_outcome(ask.of[0], model),
    )


def _outcome(outcome: Node, model: Model) -> str:
    if isinstance(outcome, Table):
        return f"new data with {_settings(outcome.rows, model)}"
    return f"the next observation being ⟦{plain(outcome)}⟧"


def _is_constrained(ask: Ask, model: Model) -> bool:
    with_totals = multipliers(model)
    return ask.what in SLOPES and not {*with_totals, *with_totals.values()}.isdisjoint(
        unknowns(ask, model)
    )


def _lagrangian(ask: Ask, model: Model) -> str:
    totals = {p.name: p.total for p in model.parameters if p.total is not None}
    terms = "".join(
        rf" + {latex_name(multiplier)}\left(\sum_i {latex(Entry(name, 'i'))}"
        rf" - {latex(totals[name])}\right)"
        for name, multiplier in multipliers(model).items()
    )
    return rf"Lagrangian $\ell{terms}$ (where $\ell$ is the {_LOGARITHMS[ask.method]})"


def _settings(settings: Settings, model: Model) -> str:
    return listed([_setting(name, tree, model) for name, tree in settings])


def _setting(name: str, tree: Node, model: Model) -> str:
    """`theta = 0.6`. A value is shown, unless working it out is part of the exercise."""
    left = latex_name(name)
    if isinstance(tree, Call) and is_estimate(tree):
        of = "" if tree.arguments == (Name(name),) else f" of {maths(tree.arguments[0])}"
        return (
            f"${left}$ equal to {'the' if of else 'its'} {_METHODS[method_of(tree)]} estimate{of}"
        )
    if model_calls(tree):
        return f"${left} = {latex(replace_model_calls(tree, _in_capitals))}$"
    names = free_names(tree)
    if not isinstance(tree, Name) and names <= model.data_names(Method.MLE):
        return f"${left} = {latex(tree)}$"
    return f"${left} = ⟦{plain(tree)}⟧$"


def _in_capitals(estimate: Call) -> Node:
    if is_estimate(estimate):
        return call(estimate.function.upper(), *estimate.arguments)
    return estimate


def conventions(ask: Ask, model: Model) -> list[str]:
    """What a student could otherwise only guess. They go with an author's prompt too."""
    said = []
    if ask.method is Method.MAP and ask.what in (Asked.LOG_LIKELIHOOD, Asked.LAGRANGIAN, *SLOPES):
        said.append("The log-posterior is the log-likelihood plus the logarithm of the prior.")
    if ask.what is Asked.DERIVATIVE:
        said.append("Use natural logarithms, and do not rescale the derivative.")
    elif UP_TO.get(ask.what) == "constant":
        expanded = ", taken factor by factor" if is_formula(ask) else ""
        said.append(f"Use natural logarithms{expanded}.")
    if is_formula(ask) and ask.what in UP_TO and support_statement(model):
        said.append(
            "Give it for parameters at which the likelihood is not zero, with no condition."
        )
    if ask.at and ask.what in UP_TO:
        said.append(_constant_factors(model))
        if ask.method is Method.MAP:
            said.append("Use the prior exactly as it is stated, and do not divide by the evidence.")
    return said


def _constant_factors(model: Model) -> str:
    families = {f.distribution.family.name for f in model.likelihood if f.distribution}
    if counted := sorted(families & {"binomial", "multinomial"}):
        return f"The data are counts, so keep the {counted[0]} coefficient."
    if families & {"bernoulli", "choice"}:
        return "The data are one sequence, so there is no binomial or multinomial coefficient."
    return "Keep every constant."
