"""For comparing models: free parameters, observations, and whether a hypothesis is nested."""

from collections.abc import Mapping

from flint import fmpq

from grader.errors import ExerciseError
from grader.inference.estimation.fitting import Fit
from grader.inference.model.formulas import log_likelihood
from grader.inference.model.model import Data, Method, Model, NoEstimate, compiled
from grader.inference.model.region import region
from grader.inference.optimise.objective import value_at
from grader.inference.symbolic.algebra import ONE, add, depends, subtract
from grader.notation.edit import call, free_names, numeric
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import Real, members

_GAP = fmpq(1, 1000)  # by which rounded probabilities may miss their total


def free_parameters(model: Model, names: tuple[str, ...]) -> Node:
    """How many numbers these parameters leave free. A total uses one up."""
    chosen = (parameter for parameter in model.parameters if parameter.name in names)
    return add(*(subtract(p.length or ONE, ONE) if p.total else p.length or ONE for p in chosen))


def sample_size(model: Model) -> Node:
    """The number of observations. One count, or one vector of counts, stands for its trials."""
    sizes = []
    for line, factor in enumerate(model.likelihood):
        law = factor.distribution
        counts = [tree for tree in factor.whole if isinstance(tree, Entry)]
        if factor.size is not None:
            # Lines that share an index describe the same observations.
            sizes.append((0, factor.size))
        elif factor.lag and isinstance(factor.observed, Name):
            sizes.append((0, call("len", factor.observed)))
        elif law and law.family.factor and counts:
            sizes.append((line + 1, Reduction("sum", "i", counts[0])))
        elif law and law.family.name == "binomial":
            sizes.append((line + 1, law.arguments[0]))
        elif factor.observed is not None:
            sizes.append((line + 1, ONE))
        else:
            cause = f"'{plain(factor.density)}' does not say how many observations it is for."
            raise ExerciseError(cause, "Write the density of one, with x_i, or name a family.")
    return add(*(size for _, size in dict.fromkeys(sizes)))


def highest_log_likelihood(fit: Fit) -> Real:
    """With every constant. It is the same at each maximum, if there are several."""
    if fit.objective is None:
        raise NoEstimate(fit.problem or "")
    return value_at(fit.objective, fit.maxima[0], log=True)


def require_nested(model: Model, hypothesis: Mapping[str, Node]) -> None:
    """Refuse a hypothesis that is not the model with some parameters fixed, and the rest in use."""
    for name, value in hypothesis.items():
        if name not in model.names:
            cause = f"'{name}' is not a parameter that the hypothesis can fix."
            raise ExerciseError(cause, f"Use {' or '.join(model.names)}.")
        if depends(value, hypothesis):
            cause = f"The hypothesis sets '{name}' by a parameter that it also fixes."
            raise ExerciseError(cause, "Use the data, or parameters that stay free.")
    constants = {name: compiled(x)({}) for name, x in hypothesis.items() if numeric(x) is not None}
    require_inside(model, tuple(constants), constants, strictly=False)
    if len(hypothesis) < len(model.names):
        restricted = model.given(hypothesis)
        log = log_likelihood(restricted, Method.MLE)
        for name in (name for name in restricted.names if not _is_used(restricted, log, name)):
            cause = f"The test is not regular: under the hypothesis '{name}' has no effect."
            raise ExerciseError(cause, "Compare the models by 'aic' or 'bic' instead.")


def _is_used(model: Model, log: Node, name: str) -> bool:
    return depends(log, [name]) or any(
        depends(condition, [name])
        and factor.observed
        and depends(condition, free_names(factor.observed))
        for factor in model.likelihood
        for condition in factor.conditions
    )


def require_inside(model: Model, names: tuple[str, ...], values: Data, strictly: bool) -> None:
    """Refuse values of these parameters that are out of their range or, strictly, on its edge."""
    fix, lines = "Change the hypothesis, or the parameter's 'min' and 'max'.", model.likelihood
    for parameter in model.parameters:
        if parameter.name in values and parameter.total is not None:
            gap = call("-", Reduction("sum", "i", Entry(parameter.name, "i")), parameter.total)
            if not compiled(call("<", call("abs", gap), Name("gap")))({**values, "gap": _GAP}):
                cause = f"The hypothesis is not nested: '{parameter.name}' misses its total."
                raise ExerciseError(cause, fix)
    for condition in region(model, Method.MLE).conditions:
        assert isinstance(condition, Call)
        if not depends(condition, names) or not free_names(condition) <= values.keys():
            continue
        if not all(members(compiled(condition)(values))):
            if any(f.observed and depends(condition, free_names(f.observed)) for f in lines):
                cause = f"These data are impossible under the hypothesis: {plain(condition)} fails."
                raise NoEstimate(cause, "Choose a hypothesis that could have given the data.")
            cause = f"The hypothesis is outside the parameters' range: {plain(condition)} fails."
            raise NoEstimate(cause, fix)
        if strictly and any(members(compiled(call("=", *condition.arguments))(values))):
            cause = (
                f"The test is not regular: the hypothesis is on the edge of {plain(condition)},"
                " where the statistic is not χ²."
            )
            raise NoEstimate(cause, fix)
