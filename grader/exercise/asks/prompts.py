"""Phrases for generated prompts: the model, its parameters, and values that are set."""

import re
from collections.abc import Collection

from grader.document.passage import listed, maths
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import (
    is_estimate,
    method_of,
    model_calls,
    replace_model_calls,
)
from grader.inference.model.formulas import multipliers
from grader.inference.model.model import Method, Model
from grader.inference.model.region import is_excluded
from grader.inference.model.statement import likelihood_statement
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_names
from grader.notation.print.latex import latex, latex_hat, latex_name, latex_with
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node

METHOD_WORDS = {
    Method.MLE: "maximum-likelihood",
    Method.MAP: "maximum a posteriori (MAP)",
    Method.MOMENTS: "method-of-moments",
}
LOGARITHM_WORDS = {Method.MLE: "log-likelihood", Method.MAP: "log-posterior"}
NATURAL_LOGARITHMS = "Use natural logarithms."
LOG_POSTERIOR = r"The log-posterior $\ell$ is the log-likelihood plus the logarithm of the prior."
BIAS = "The bias is the estimator's expectation minus the true value."
# No part can contradict these, so once is enough for an exercise.
STANDING_CONVENTIONS = (NATURAL_LOGARITHMS, LOG_POSTERIOR, BIAS)


def with_hats(tree: Node, names: Collection[str], method: Method = Method.MLE) -> str:
    """In LaTeX, with these parameters as estimators. Any method but the usual one is named."""
    tag = {Method.MAP: "MAP", Method.MOMENTS: "MM"}.get(method, "")
    return latex_with(tree, lambda node: hat_for(node, names, tag))


def hat_for(node: Node, names: Collection[str], tag: str = "") -> str | None:
    return latex_hat(node, tag) if isinstance(node, Name | Entry) and node.name in names else None


def model_statement(model: Model) -> str:
    """The likelihood, and the ranges that the author has given the parameters."""
    ranges = [text for parameter in model.parameters if (text := _range(parameter, model))]
    sentence = likelihood_statement(model)
    return f"{sentence} Here {listed(ranges)}." if ranges else sentence


def _range(parameter: Symbol, model: Model) -> str:
    name = latex(Entry(parameter.name, "i") if parameter.length else Name(parameter.name))
    # A bound that must be calculated from the data, such as max(x), may be an answer.
    low, high = (
        latex(bound) if bound and (isinstance(bound, Name) or not free_names(bound)) else ""
        for bound in (parameter.min, parameter.max)
    )
    above, below = (
        "<" if bound and is_excluded(model, parameter.name, bound) else r"\le"
        for bound in (parameter.min, parameter.max)
    )
    facts = []
    if low and high:
        facts.append(f"${low} {above} {name} {below} {high}$")
    elif low:
        facts.append(f"${name} > {low}$" if above == "<" else rf"${name} \ge {low}$")
    elif high:
        facts.append(f"${name} {below} {high}$")
    if parameter.integer:
        facts = [f"{facts[0] if facts else f'${name}$'} is a whole number"]
    if parameter.total is not None:
        facts.append(rf"$\sum_i {name} = {latex(parameter.total)}$")
    return " with ".join(facts)


def prompt_template(opening: str, known: Settings, instruction: str, model: Model) -> str:
    """The source of a template. In its sentences, ⟦formula⟧ shows a value."""
    take = f"Take {settings_text(known, model)}." if known else ""
    text = " ".join(filter(None, (opening, take, instruction)))
    # LaTeX's own doubled braces must not be taken for a field.
    return re.sub(r"([{}])(?=\1)", r"\1 ", text).replace("⟦", "{{ ").replace("⟧", " }}")


def lagrangian_text(method: Method, model: Model) -> str:
    totals = {p.name: p.total for p in model.parameters if p.total is not None}
    terms = "".join(
        rf" + {latex_name(multiplier)}\left(\sum_i {latex(Entry(name, 'i'))}"
        rf" - {latex(totals[name])}\right)"
        for name, multiplier in multipliers(model).items()
    )
    return rf"Lagrangian $\ell{terms}$ (where $\ell$ is the {LOGARITHM_WORDS[method]})"


def iteration_text(start: Settings, count: int, algorithm: str, model: Model) -> str:
    steps = "one step" if count == 1 else f"{count} steps"
    return f"Start from {settings_text(start, model)}, and take {steps} of {algorithm}."


def settings_text(settings: Settings, model: Model) -> str:
    return listed([_setting(name, tree, model) for name, tree in settings])


def _setting(name: str, tree: Node, model: Model) -> str:
    """`theta = 0.6`. A value is shown, unless finding it is part of the exercise."""
    left = latex_name(name)
    if isinstance(tree, Call) and is_estimate(tree):
        method = METHOD_WORDS[method_of(tree)]
        of = "" if tree.arguments == (Name(name),) else f" of {maths(tree.arguments[0])}"
        return f"${left}$ equal to {'the' if of else 'its'} {method} estimate{of}"
    if model_calls(tree):
        return f"${left} = {latex(with_capitals(tree))}$"
    names = free_names(tree)
    if not isinstance(tree, Name) and names <= model.data_names(Method.MLE):
        return f"${left} = {latex(tree)}$"
    return f"${left} = ⟦{plain(tree)}⟧$"


def with_capitals(tree: Node) -> Node:
    """As a prompt shows it, with MLE(b) for mle(b)."""
    return replace_model_calls(tree, _in_capitals)


def _in_capitals(estimate: Call) -> Node:
    if is_estimate(estimate):
        return call(estimate.function.upper(), *estimate.arguments)
    return estimate
