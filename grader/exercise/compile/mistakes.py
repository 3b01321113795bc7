"""The usual wrong answers, derived from a part's key. A new one is a slip and an entry here.

A message names the slip and holds no value, since it is shown before solutions are released.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.errors import ExerciseError
from grader.exercise.compile import mistake_rules as slips
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.symbols import inlined
from grader.exercise.spec.exercise import Ask, Mistake
from grader.inference.model.model import Method
from grader.notation.tree import Node


@dataclass(frozen=True, slots=True)
class _Usual:
    id: str
    title: str
    message: str
    rule: slips.Rule
    # A slip that can be made anywhere is no reason to redraw: a key of 0 has no sign to lose.
    guarded: bool = True
    up_to: str | None = None


_SIGN = ("lost_sign", "a lost sign", "A sign has gone astray. Check each minus sign.")
_USUAL = (
    _Usual(
        "mle_for_map",
        "MLE for MAP",
        "This leaves out the prior, as maximum likelihood does. MAP needs it.",
        slips.other_method(Method.MAP, Method.MLE),
    ),
    _Usual(
        "map_for_mle",
        "MAP for MLE",
        "This uses the prior, as MAP does. Maximum likelihood uses only the data.",
        slips.other_method(Method.MLE, Method.MAP),
        guarded=False,
    ),
    _Usual(
        "mode_for_mean",
        "the posterior's mode for its mean",
        "This is the mode of the posterior, the MAP estimate, and not its mean.",
        slips.mode_for_mean,
    ),
    _Usual(
        "tails_for_heads",
        "the two outcomes swapped",
        "The two outcomes are mixed up, like tails for heads. Check which one is counted.",
        slips.other_outcome,
    ),
    _Usual(
        "n_minus_1",
        "N − 1 for N",
        "This divides by N − 1, as the unbiased sample variance does. That is not what is asked.",
        slips.anywhere(slips.one_fewer),
    ),
    _Usual(
        "n_for_n_minus_1",
        "N for N − 1",
        "This divides by N, as maximum likelihood does. That is not what is asked.",
        slips.anywhere(slips.one_more),
    ),
    _Usual(
        "variance_for_sd",
        "variance for standard deviation",
        "This is a variance, and a standard deviation is asked for.",
        slips.variance_for_sd,
    ),
    _Usual(
        "sd_for_variance",
        "standard deviation for variance",
        "This is a standard deviation, and a variance is asked for.",
        slips.sd_for_variance,
    ),
    _Usual(
        "likelihood_for_log",
        "likelihood for log-likelihood",
        "The logarithm has not been taken: this is the likelihood itself.",
        slips.no_logarithm,
        up_to="factor",
    ),
    _Usual(
        "log_for_likelihood",
        "log-likelihood for likelihood",
        "This is a log-likelihood, and the likelihood itself is asked for.",
        slips.logarithm,
        up_to="constant",
    ),
    _Usual(
        "base_10",
        "base-10 logarithm",
        "This uses logarithms to base 10. Check which base is asked for.",
        slips.base_ten,
        guarded=False,
    ),
    _Usual(
        "no_coefficient",
        "binomial coefficient left out",
        "This is the probability of one particular sequence. A count can come about in many.",
        slips.no_coefficient,
        guarded=False,
    ),
    _Usual(
        "joint_for_conditional",
        "joint for conditional",
        "This is a joint probability, and a conditional one is asked for.",
        slips.renamed("conditional", "joint"),
    ),
    _Usual(
        "condition_reversed",
        "the condition reversed",
        "The condition is reversed: this is the probability the other way round.",
        slips.renamed("conditional", "conditional", reverse=True),
    ),
    _Usual(
        "conditional_for_joint",
        "conditional for joint",
        "This is a conditional probability, and a joint one is asked for.",
        slips.renamed("joint", "conditional"),
    ),
    _Usual(
        "smoothing_without_kv",
        "smoothing without kV",
        "The smoothing is in the count but not in the total, so the estimates would not add to 1.",
        slips.anywhere(slips.without_kv),
    ),
    _Usual(
        "upside_down",
        "a fraction upside down",
        "A fraction is upside down. Check the step in which you solve for the parameter.",
        slips.upside_down,
        guarded=False,
    ),
    _Usual(*_SIGN, slips.lost_sign, guarded=False),
    _Usual(*_SIGN, slips.term_sign(-1), guarded=False),
    _Usual(*_SIGN, slips.term_sign(0), guarded=False),
)


def usual_mistakes(tree: Node, ask: Ask | None, estimates: Estimates) -> Iterator[Mistake]:
    """Those that apply to this key, the more telling first."""
    formula = estimates.closed(tree)
    if ask is None:
        formula = inlined(formula, estimates.exercise, (), counting=True)
    key = slips.RightAnswer(tree, formula, ask, estimates)
    for usual in _USUAL:
        try:
            wrong = usual.rule(key)
            if wrong is not None:
                estimates.closed(wrong)
        except ExerciseError:
            # The wrong method may not be derivable, and that must not break the right one.
            continue
        if wrong is not None and wrong != tree:
            yield Mistake(
                usual.id,
                usual.title,
                usual.message,
                wrong,
                guarded=usual.guarded,
                up_to=usual.up_to,
            )
