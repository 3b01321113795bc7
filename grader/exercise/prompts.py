"""The wording of a part that has an `ask` and no prompt of its own."""

import re

from grader.exercise.asks import SLOPES, UP_TO, is_formula, unknowns
from grader.exercise.quantities import is_estimate, model_calls, replace_model_calls
from grader.exercise.spec import Ask, Asked, Settings
from grader.inference.formulas import multipliers
from grader.inference.model import Method, Model
from grader.inference.symbols import likelihood_statement, prior_statement
from grader.notation.edit import call, free_names, nodes
from grader.notation.latex import latex, latex_name
from grader.notation.printing import plain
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
}


def maths(tree: Node) -> str:
    return f"${latex(tree)}$"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def generated_prompt(
    ask: Ask, model: Model, constants: list[str], with_likelihood: bool, stated_before: bool
) -> str:
    """A template that says what is wanted, and under which model. `constants` go with the prior."""
    likelihood = likelihood_statement(model) if with_likelihood else ""
    sentences = [] if stated_before else [likelihood]
    if ask.method is Method.MAP:
        sentences.append(prior_statement(model))
    if known := (*((name, Name(name)) for name in constants), *ask.given):
        sentences.append(f"Take {_settings(known, model)}.")
    sentences.append(_instruction(ask, model))
    # Each part stands alone, since a question bank may take some parts and not others.
    if stated_before and likelihood:
        sentences.append(f"({likelihood})")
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
    if model_calls(tree):
        return f"${left} = {latex(replace_model_calls(tree, _hatted))}$"
    names = free_names(tree)
    if not isinstance(tree, Name) and names <= model.data_names(Method.MLE):
        return f"${left} = {latex(tree)}$"
    return f"${left} = ⟦{plain(tree)}⟧$"


def _hatted(estimate: Call) -> Node:
    if is_estimate(estimate):
        return call(estimate.function.upper(), *estimate.arguments)
    return estimate


def conventions(ask: Ask, key: Node) -> list[str]:
    """What a student could otherwise only guess. They go with an author's prompt too."""
    said = []
    if ask.what in (Asked.LOG_LIKELIHOOD, Asked.LAGRANGIAN, Asked.DERIVATIVE):
        said.append("Logarithms are natural.")
    if ask.method is Method.MAP and ask.what in (Asked.LOG_LIKELIHOOD, *SLOPES):
        said.append("The log-posterior is the log-likelihood plus the logarithm of the prior.")
    if ask.at and ask.what in UP_TO:
        said.append(_constant_factors(key))
        if ask.method is Method.MAP:
            said.append("Use the prior exactly as it is stated, and do not divide by the evidence.")
    elif ask.what is Asked.DERIVATIVE:
        said.append("Give the derivative itself, not a multiple of it.")
    if is_formula(ask) and UP_TO.get(ask.what) == "constant":
        said.append("Take the logarithm factor by factor: do not leave it around a product.")
    return said


def _constant_factors(likelihood: Node) -> str:
    functions = {node.function for node in nodes(likelihood) if isinstance(node, Call)}
    if "binomial" in functions:
        return "The data are counts, so keep the binomial coefficient and every other constant."
    if "factorial" in functions:
        return "The data are counts, so keep the factorials and every other constant."
    return (
        "Keep every constant. The data are taken in the order observed, so there is no factor"
        " for the number of orderings."
    )
