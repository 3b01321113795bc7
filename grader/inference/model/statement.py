"""A model in words and LaTeX, for a prompt or a worked solution."""

from dataclasses import replace

from grader.inference.families.factor import Factor
from grader.inference.families.table import FAMILIES
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import depends, is_sum
from grader.notation.edit import free_names, nodes
from grader.notation.print.latex import latex, latex_matrix, latex_name
from grader.notation.tree import Call, Entry, Items, Label, Node, Table

_EVIDENT = ("low", "high", "labels", "alpha", "mu", "sigma")


def statement(model: Model, method: Method) -> str:
    """The model as Markdown with LaTeX; for MAP, with its prior."""
    prior = [prior_statement(model)] if method is Method.MAP else []
    return " ".join([likelihood_statement(model), *prior])


def likelihood_statement(model: Model) -> str:
    factors = model.likelihood
    if lag := max(factor.lag for factor in factors):
        given = "value is" if lag == 1 else f"{lag} values are"
        clauses = ", and ".join(map(_clause, factors))
        return (
            f"The first {given} taken as given, and each later one depends on the past: {clauses}."
        )
    if len(factors) > 1:
        return (
            f"The observations are independent, with {', and with '.join(map(_clause, factors))}."
        )
    if (index := factors[0].index) and _law(factors[0]):
        return f"The model is {_clause(factors[0])}, independently for each ${index}$."
    if index:
        return f"The observations are independent, with {_clause(factors[0])}."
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


def density_letter(model: Model) -> str:
    """p, as in p(θ | data), unless that is a parameter."""
    return "f" if "p" in model.names else "p"


def _clause(factor: Factor) -> str:
    match factor.line:
        case Items((observed, written)):
            return _law(replace(factor, observed=observed, written=written))
        case Table(rows):
            states = ", ".join(f"${latex(Label(state))}$" for state, _ in rows)
            each = (f"${latex(row)}$ after ${latex(Label(state))}$" for state, row in rows)
            return f"the states {states} have the probabilities {', '.join(each)}"
        case Call():
            return f"probability or density ${latex(factor.line)}$"
    return _law(factor) or f"probability or density {_formula(factor)}"


def _formula(factor: Factor) -> str:
    where = " and ".join(f"${latex(condition)}$" for condition in factor.conditions)
    return f"${latex(factor.density)}$" + (where and f" where {where}")


def _law(factor: Factor) -> str:
    """Empty if the factor is a formula."""
    if factor.observed is None or not isinstance(factor.written, Call):
        return ""
    if factor.options and factor.distribution:
        return _few_values(factor.observed, *factor.distribution.arguments)
    law = f"${latex(factor.observed)} \\sim {_written(factor.written)}$"
    keywords = dict(factor.written.keywords)
    match keywords.get("censored"):
        case Label("right"):
            return f"{law} (the true value is known only to exceed this one)"
        case Label():
            return f"{law} (the true value is known only to be at most this one)"
        case None if factor.distribution and factor.distribution.family.note:
            return f"{law} ({factor.distribution.family.note})"
        case None:
            return law
        case flag:
            return f"{law}, where ${latex(flag)} = 1$ means that the true value is larger"


def _few_values(parameter: Node, values: Node, chances: Node | None = None) -> str:
    def entries(tree: Node) -> str:
        return r",\ ".join(map(latex, tree.items)) if isinstance(tree, Items) else latex(tree)

    among = f"that ${latex(parameter)}$ is one of ${entries(values)}$"
    if chances is None:
        return f"{among}, each equally likely"
    return f"{among}, with the probabilities ${entries(chances)}$"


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
    shown = {name: latex_matrix(tree) or latex(tree) for name, tree in named.items()}
    return distribution_latex(family.name, shown)


def _bracketed(tree: Node) -> str:
    return f"\\left({latex(tree)}\\right)" if is_sum(tree) else latex(tree)


def distribution_latex(family: str, arguments: dict[str, str]) -> str:
    """Arguments are named where their order or meaning differs between books."""
    shown = [
        text
        if len(name) == 1 or name in _EVIDENT or text == latex_name(name)
        else f"\\text{{{name}}} = {text}"
        for name, text in arguments.items()
    ]
    return f"\\operatorname{{{family.title().replace('_', '')}}}({', '.join(shown)})"
