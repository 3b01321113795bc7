"""The usual mistakes in a posterior. Each turns the right posterior into a wrong one."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from flint import fmpq

from grader.exercise.asks.base import UsualMistake
from grader.exercise.asks.bayes.base import SummaryAsk, posterior_of
from grader.exercise.asks.bayes.own_posterior import inner_summary, with_arguments
from grader.exercise.asks.mistakes import TAILS_FOR_HEADS
from grader.exercise.asks.rules import anywhere
from grader.exercise.compile.quantity import Compute, ModelCall, model_function
from grader.exercise.spec.model_calls import model_call, setting
from grader.inference.bayes.named import NamedLaw
from grader.inference.bayes.posterior import Posterior
from grader.inference.bayes.submodels import with_flat_prior
from grader.inference.model.model import NoEstimate, compiled
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import ONE
from grader.notation.edit import free_names, replace_nodes, substitute
from grader.notation.tree import Call, Label, Name, Node, Reduction
from grader.notation.values import Real, Value

# What a slip makes of the right posterior, given what that is the posterior of.
_WrongPosterior: TypeAlias = Callable[[Posterior, Node], Posterior]
# The same for a family's arguments, given the prior's if it is of that family.
_Change: TypeAlias = Callable[[list[Real], list[Real]], list[Real]]

_SLIPS: list[_WrongPosterior] = []


@model_function("under_slip")
def _under_slip(call: ModelCall) -> Compute:
    (summary, of), label = inner_summary(call), call.tree.arguments[1]
    assert isinstance(label, Label)
    slip = _SLIPS[int(label.text)]
    return lambda dataset, values: summary(
        slip(posterior_of(dataset, call.model), of), dataset, values
    )


def _mistakes(
    id: str, title: str, message: str, *slips: _WrongPosterior
) -> tuple[UsualMistake, ...]:
    """With much data a prior hardly matters, so they are told apart by figures, as rivals."""

    def mistake(slip: _WrongPosterior) -> UsualMistake:
        label = Label(str(len(_SLIPS)))
        _SLIPS.append(slip)

        def under(node: Node) -> Node | None:
            if isinstance(node, Call) and node.function in SummaryAsk.by_name:
                return model_call("under_slip", node, label, given=setting(node, "given"))
            return None

        return UsualMistake(id, title, message, anywhere(under, lambda key: key.tree))

    return tuple(map(mistake, slips))


def _cannot_be_made() -> NoEstimate:
    return NoEstimate("This slip cannot be made with this posterior.")


def _named_law(right: Posterior, of: Node) -> tuple[Node, NamedLaw]:
    """The family that a student would name: that of the parameter, or else of the formula."""
    names = [name for name in right.model.names if name in free_names(of)]
    for subject in (Name(names[0]), of) if len(names) == 1 else ():
        if law := right.law(subject):
            return subject, law
    raise _cannot_be_made()


def _changing(changes: dict[str, _Change], needs_prior: bool = False) -> _WrongPosterior:
    def slip(right: Posterior, of: Node) -> Posterior:
        subject, law = _named_law(right, of)
        prior = right.prior.law(subject) if needs_prior else law
        if law.family.name not in changes or prior is None or prior.family is not law.family:
            raise _cannot_be_made()
        after, before = ([real(x) for x in each.answer[1:]] for each in (law, prior))
        return right.believing(
            subject, with_arguments(law, changes[law.family.name](after, before))
        )

    return slip


def _as_one_observation(averaged: bool) -> _WrongPosterior:
    def means(node: Node) -> Node | None:
        if isinstance(node, Reduction) and node.function == "sum":
            return replace(node, function="mean")
        return None

    def slip(right: Posterior, of: Node) -> Posterior:
        subject, law = _named_law(right, of)
        sizes = (factor.size for factor in right.model.likelihood)
        ones: dict[str, Node] = {size.name: ONE for size in sizes if isinstance(size, Name)}
        if not ones or not law.formulas:
            raise _cannot_be_made()
        trees = (substitute(replace_nodes(f, means) if averaged else f, ones) for f in law.formulas)
        values = right.model.values(right.data)
        return right.believing(
            subject, NamedLaw(law.family, tuple(compiled(t)(values) for t in trees))
        )

    return slip


def _unnormalised(right: Posterior, of: Node) -> Posterior:
    if not isinstance(of, Name) or right.masses is None:
        raise _cannot_be_made()
    total = right.marginal_likelihood()
    return right.weighing(of, [(value, chance * total) for value, chance in right.table(of)])


def _certain_of(estimate: Callable[[Posterior, Node], Value]) -> _WrongPosterior:
    def slip(right: Posterior, of: Node) -> Posterior:
        if len(right.model.names) > 1 or right.model.parameters[0].length:
            raise _cannot_be_made()
        name = Name(right.model.names[0])
        return right.weighing(name, [(real(estimate(right, name)), 1)])

    return slip


def _less_prior(after: list[Real], before: list[Real]) -> list[Real]:
    return [a - b for a, b in zip(after, before, strict=True)]


def _inverse(x: Real) -> Real:
    return fmpq(1) / x


_COUNTING = ("beta", "gamma", "dirichlet")
WRONG_POSTERIOR = (
    *_mistakes(
        "prior_ignored",
        "the prior ignored",
        "This comes from the data alone. The posterior is the likelihood times the prior.",
        lambda right, _: right.under(with_flat_prior(right.model)),
        _changing(dict.fromkeys(_COUNTING, _less_prior), needs_prior=True),
    ),
    *_mistakes(
        "prior_for_posterior",
        "the prior for the posterior",
        "This comes from the prior alone. The posterior needs the data too.",
        lambda right, _: right.prior,
    ),
    *_mistakes(
        "rate_for_scale",
        "rate and scale confused",
        "A rate has been taken for a scale, or the reverse. Each is 1 over the other.",
        _changing(dict.fromkeys(("gamma", "inverse_gamma"), lambda x, _: [x[0], _inverse(x[1])])),
        _changing({"gamma": lambda x, p: [x[0], x[1] - p[1] + _inverse(p[1])]}, needs_prior=True),
    ),
    *_mistakes(
        "one_observation",
        "one observation for the sample",
        "This counts the whole sample as one observation. Each observation adds to the evidence.",
        _as_one_observation(averaged=False),
        _as_one_observation(averaged=True),
    ),
    *_mistakes(
        "variance_for_sd",
        "variance for standard deviation",
        "A variance stands where the standard deviation belongs.",
        _changing(
            dict.fromkeys(("normal", "lognormal", "student_t"), lambda x, _: [*x[:-1], x[-1] ** 2])
        ),
    ),
    *_mistakes(
        "exponents_for_parameters",
        "the density's exponents for its parameters",
        "A parameter is off by one. The power in the density is 1 less than the parameter.",
        _changing(
            {
                **dict.fromkeys(("beta", "dirichlet"), lambda x, _: [a - 1 for a in x]),
                "gamma": lambda x, _: [x[0] - 1, x[1]],
            }
        ),
    ),
    *_mistakes(
        TAILS_FOR_HEADS.id,
        TAILS_FOR_HEADS.title,
        TAILS_FOR_HEADS.message,
        _changing({"beta": lambda x, p: [p[0] + x[1] - p[1], p[1] + x[0] - p[0]]}, True),
    ),
    *_mistakes(
        "trials_for_failures",
        "all the trials for the failures",
        "The second parameter gains the number of failures, and not the number of trials.",
        _changing({"beta": lambda x, p: [x[0], x[1] + x[0] - p[0]]}, needs_prior=True),
    ),
)
NOT_NORMALISED = _mistakes(
    "not_normalised",
    "prior times likelihood, not normalised",
    "These are the prior times the likelihood. Divide them by their total, so that they add to 1.",
    _unnormalised,
)
PLUGGED_IN = _mistakes(
    "plug_in",
    "an estimate for the whole posterior",
    "This takes one estimate as the truth. Average over all the values that the posterior allows.",
    _certain_of(Posterior.mean),
    _certain_of(Posterior.mode),
)
