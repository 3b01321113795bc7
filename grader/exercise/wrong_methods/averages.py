"""Other summaries of a sample, in the place of the one that the likelihood calls for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from grader.exercise.asks.base import Rule
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Concern
from grader.exercise.wrong_methods.base import FittedModel, WrongMethod, in_calls, instead_of_mle
from grader.exercise.wrong_methods.regressions import own_parameters, regressions
from grader.inference.model.model import Method
from grader.inference.symbolic.algebra import ONE, TWO, depends, tidy
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import call, free_names, nodes, rename_index, replace_nodes, substitute
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

_AVERAGES = ("sum", "mean")


def _summaries(fitted: FittedModel) -> Iterator[tuple[str, Node, Reduction, Node]]:
    """Each parameter whose estimator rests on one summary of a sample, with the sample's size."""
    model = fitted.model
    for factor in model.likelihood:
        # The median of zeros and ones is nobody's estimate.
        is_binary = factor.distribution and factor.distribution.family.name == "bernoulli"
        for name in sorted(own_parameters(factor, model)) if not is_binary else ():
            if factor.size and depends(factor.density, [name]) and (tree := fitted.estimator(name)):
                found = {node for node in nodes(tree) if isinstance(node, Reduction)}
                if len(found) == 1:
                    yield name, tree, found.pop(), factor.size


def _rewriting(change: Callable[[Node, Reduction, Node], Node | None]) -> Rule:
    """`change` takes an estimator, its summary and the sample's size."""

    def estimator(fitted: FittedModel) -> dict[str, Node]:
        return {
            name: wrong
            for name, tree, summary, size in _summaries(fitted)
            if (wrong := change(tree, summary, size))
        }

    return instead_of_mle(estimator)


def _with_mean(tree: Node, summary: Reduction, size: Node, mean: Node) -> Node:
    """The estimator with something else for the mean that it takes."""
    new = call("*", size, mean) if summary.function == "sum" else mean
    return replace_nodes(tree, lambda node: new if node == summary else None)


def _average(text: str) -> Rule:
    """Another average of `y_i`, for a centre and for any estimator that rests on the mean."""

    def estimator(fitted: FittedModel) -> dict[str, Node]:
        found = {
            name: _with_mean(tree, summary, size, substitute(formula, {"y": summary.body}))
            for name, tree, summary, size in _summaries(fitted)
            if summary.function in _AVERAGES and isinstance(summary.body, Entry)
        }
        for line in regressions(fitted.model):
            if line.intercept and not line.slopes:
                found[line.intercept] = line.formula(text)
        return found

    formula = formula_tree(text)
    return instead_of_mle(estimator)


def _mean_of_estimates(tree: Node, summary: Reduction, size: Node) -> Node | None:
    if summary.function not in _AVERAGES:
        return None
    alone = tidy(_with_mean(tree, summary, size, rename_index(summary.body, summary.index, "i")))
    return None if isinstance(alone, Entry) else Reduction("mean", "i", alone)


def _function_of_mean(tree: Node, summary: Reduction, size: Node) -> Node | None:
    entries = {node for node in nodes(summary.body) if isinstance(node, Entry)}
    if summary.function not in _AVERAGES or len(entries) != 1 or summary.body in entries:
        return None
    mean = Reduction("mean", summary.index, entries.pop())
    inside = replace_nodes(summary.body, lambda node: mean if node == mean.body else None)
    return _with_mean(tree, summary, size, inside)


def _one_fewer(tree: Node, summary: Reduction, size: Node) -> Node | None:
    if summary.function not in _AVERAGES:
        return None
    mean = call("/", replace(summary, function="sum"), call("-", size, ONE))
    return _with_mean(tree, summary, size, mean)


def _for_largest(text: str) -> Rule:
    def change(tree: Node, summary: Reduction, size: Node) -> Node | None:
        if summary.function != "max":
            return None
        new = substitute(formula_tree(text), {"y": summary.body, "N": size})
        return replace_nodes(tree, lambda node: new if node == summary else None)

    return _rewriting(change)


def _other_parameterisation(fitted: FittedModel) -> dict[str, Node]:
    """A parameter that is a rate or a scale, taken for the other."""
    found: dict[str, Node] = {}
    for law in filter(None, (factor.distribution for factor in fitted.model.likelihood)):
        arguments = dict(zip(law.family.arguments, law.arguments, strict=False))
        for keyword, (argument, text) in law.family.alternatives.items():
            for name in fitted.scalars if text == f"1/{keyword}" else ():
                if arguments[argument] in (Name(name), inverse := call("/", ONE, Name(name))):
                    found[name] = fitted.at_estimates(inverse)
    return found


def _sample_mean(fitted: FittedModel) -> dict[str, Node]:
    samples = (line for line in regressions(fitted.model) if not line.slopes)
    return {line.intercept: line.formula("mean(y_i)") for line in samples if line.intercept}


def _moments(fitted: FittedModel) -> Mapping[str, Node]:
    """For one plain sample, where the moment equations have a formula."""
    model = fitted.model
    factor, *others = model.likelihood
    samples = free_names(Items((factor.density, *factor.conditions))) & model.lengths.keys()
    if others or factor.lag or len(samples) != 1 or len(model.names) > 2:
        return {}
    # Deriving them is slow, and a likelihood that rests on Σx and Σx² gives the same.
    estimators = [fitted.estimator(name) for name in model.names]
    is_mixed_or_censored = (factor.observed and not factor.distribution) or (
        factor.hidden and not all(estimators)
    )
    if is_mixed_or_censored or all(map(_is_in_moments, estimators)):
        return {}
    return fitted.estimates.derivation(Method.MOMENTS, fitted.given).estimators


def _is_in_moments(estimator: Node | None) -> bool:
    inside = [node for node in nodes(estimator or ONE) if isinstance(node, Reduction)]
    return estimator is not None and all(
        node.function in _AVERAGES and _is_value_or_deviation(node.body) for node in inside
    )


def _is_value_or_deviation(tree: Node) -> bool:
    match tree:
        case Call("^", (Call("-"), exponent)):
            return exponent == TWO
    return isinstance(tree, Entry)


def _mle_for_moments(call: Call, estimates: Estimates) -> Node | None:
    return replace(call, function=str(Method.MLE)) if call.function == Method.MOMENTS else None


METHODS = (
    WrongMethod(
        "moments_for_mle",
        "the method of moments for MLE",
        instead_of_mle(_moments),
        "by the method of moments. Maximum likelihood is asked for.",
    ),
    WrongMethod(
        "mle_for_moments",
        "MLE for the method of moments",
        in_calls(_mle_for_moments),
        "by maximum likelihood. The method of moments is asked for.",
    ),
    WrongMethod(
        "other_parameterisation",
        "a rate for a scale, or the reverse",
        instead_of_mle(_other_parameterisation),
        "by taking a rate for a scale, or the reverse. Check which the parameter is.",
    ),
    WrongMethod(
        "sample_mean",
        "the sample mean",
        instead_of_mle(_sample_mean),
        "from the plain mean of the sample. This model's estimate is another.",
    ),
    WrongMethod(
        "median",
        "the median",
        _average("median(y_i)"),
        "from the median of the sample. This model's estimate is another.",
    ),
    WrongMethod(
        "midrange",
        "the midrange",
        _average("(min(y_i) + max(y_i))/2"),
        "from halfway between the smallest value and the largest. The others count too.",
    ),
    WrongMethod(
        "mean_of_estimates",
        "the mean of the single estimates",
        _rewriting(_mean_of_estimates),
        "by estimating from each observation alone, and averaging. Use them all at once.",
    ),
    WrongMethod(
        "function_of_mean",
        "a function of the mean for the mean of a function",
        _rewriting(_function_of_mean),
        "by averaging the data before their logarithm or power is taken. The order matters.",
    ),
    WrongMethod(
        "one_fewer",
        "N − 1 for N",
        _rewriting(_one_fewer),
        "with N − 1 in the place of N. That is not what is asked.",
        Concern.MINOR,
    ),
    WrongMethod(
        "twice_the_mean",
        "twice the mean",
        _for_largest("2*mean(y_i)"),
        "from twice the mean. That does not maximise the likelihood.",
    ),
    WrongMethod(
        "bias_corrected",
        "the unbiased estimate",
        _for_largest("max(y_i)*(N + 1)/N"),
        "by correcting the estimate for its bias. That does not maximise the likelihood.",
    ),
)
