"""The conditions that information, Wald intervals and χ² tests rest on."""

from grader.errors import ExerciseError
from grader.inference.expectation.observation import implied_ends
from grader.inference.model.formulas import log_likelihood
from grader.inference.model.model import Method, Model
from grader.inference.symbolic.algebra import depends
from grader.inference.symbolic.calculus import has_jumps
from grader.notation.edit import free_entries, free_names, nodes
from grader.notation.print.text import plain
from grader.notation.tree import Call, Items, Name, Node, Reduction


def require_regular(model: Model, what: str) -> None:
    """Refuse a model whose log-likelihood is not smooth in free, real parameters."""

    def refusal(why: str, name: str) -> ExerciseError:
        known = f", or take '{name}' as known with 'given'" * (len(model.names) > 1)
        return ExerciseError(f"{what} is not valid here: {why}.", f"Ask for something else{known}.")

    for name in model.names:
        if name in model.whole_names:
            raise refusal(f"'{name}' is a whole number, so there is no derivative in it", name)
        if condition := _moving_support(model, name):
            raise refusal(f"the support moves with '{name}' ({plain(condition)})", name)
        if has_jumps(log_likelihood(model, Method.MLE), [name]):
            raise refusal(f"the likelihood jumps as '{name}' moves", name)
        if not depends(log_likelihood(model, Method.MLE), [name]):
            raise refusal(f"the likelihood does not depend on '{name}'", name)


def _moving_support(model: Model, name: str) -> Node | None:
    """A condition that ties the parameter to what is observed."""
    observed: set[str] = set()
    for factor in model.likelihood:
        if factor.observed is not None:
            observed |= free_names(factor.observed)
        elif entries := free_entries(factor.density):
            observed |= {entry.name for entry in entries}
        else:
            observed |= free_names(Items(factor.conditions))
    observed -= set(model.names)
    stated = [c for factor in model.likelihood for c in factor.conditions]
    stated += [c for factor in model.likelihood for c in implied_ends(model, factor)]
    for parameter in model.parameters:
        for sign, bound in ((">=", parameter.min), ("<=", parameter.max)):
            if bound and any(isinstance(node, Reduction) for node in nodes(bound)):
                stated.append(Call(sign, (Name(parameter.name), bound)))
    return next((c for c in stated if depends(c, [name]) and depends(c, observed)), None)


def has_kinks(tree: Node, model: Model) -> bool:
    return any(
        isinstance(node, Call) and node.function in ("abs", "min", "max", "if")
        for node in nodes(tree)
        if depends(node, model.names)
    )
