"""Follow-through from the posterior distribution that a student gave in an earlier part."""

from grader.document.display import show
from grader.exercise.asks.bayes.base import Summary, SummaryAsk, posterior_of
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Compute, Dataset, ModelCall, model_function
from grader.exercise.data.formulas import Values
from grader.exercise.spec.model_calls import model_call, setting
from grader.inference.bayes.named import NamedLaw
from grader.inference.bayes.posterior import Posterior
from grader.inference.families.table import FAMILIES
from grader.inference.model.model import NoEstimate
from grader.inference.optimise.objective import real
from grader.notation.edit import free_names
from grader.notation.figures import to_float
from grader.notation.tree import Call, Name, Node
from grader.notation.values import Real, Value, members

_ROUNDING = 0.02  # of the total of a student's table


def carried_into(earlier: Call, answer: Node, later: Call, estimates: Estimates) -> Node | None:
    """A later call on the model, as it comes out if `answer` is the posterior distribution."""
    given = setting(earlier, "given")
    if given != setting(later, "given") or later.function not in (*SummaryAsk.by_name, "map"):
        return None
    model, (of,) = estimates.model(given), earlier.arguments
    if later.function == "map":
        fits = isinstance(of, Name) and later.arguments == (of,)
    else:
        ask = SummaryAsk.by_name[later.function].from_call(later, estimates)
        fits = bool(ask.of) and ask.parameters(model) <= free_names(of)
    return model_call("under_posterior", later, of, answer, given=given) if fits else None


def inner_summary(call: ModelCall) -> tuple[Summary, Node]:
    """The summary that the call's first argument takes, and what it needs the posterior of."""
    assert isinstance(call.of, Call)
    inner = ModelCall(call.of, call.place, call.estimates)
    if call.of.function == "map":
        return lambda posterior, *_: posterior.mode(inner.of), inner.of
    ask = SummaryAsk.by_name[call.of.function].from_call(call.of, call.estimates)
    return ask.summary(inner), ask.subject(inner.model)


@model_function("under_posterior")
def _under_posterior(call: ModelCall) -> Compute:
    (summary, _), (_, of, answer) = inner_summary(call), call.tree.arguments
    stated = call.compiled(answer)

    def compute(dataset: Dataset, values: Values) -> Value:
        own = _stated_posterior(posterior_of(dataset, call.model), of, stated(dataset, values))
        return summary(own, dataset, values)

    return compute


def _stated_posterior(right: Posterior, of: Node, answer: Value) -> Posterior:
    impossible = NoEstimate("That is no distribution of this parameter.")
    if isinstance(answer, dict):
        chances = [(value, real(answer[show(value)])) for value, _ in right.table(of)]
        shares = [to_float(chance) for _, chance in chances]
        if not isinstance(of, Name) or min(shares) < 0 or abs(sum(shares) - 1) > _ROUNDING:
            raise impossible
        return right.weighing(of, chances)
    name, *numbers = members(answer)
    family = FAMILIES.get(str(name))
    law = right.law(of)
    if law and law.family.on_simplex:
        if name not in ("beta", "dirichlet") or len(numbers) != len(law.answer) - 1:
            raise impossible
        family = law.family
    elif family is None or family.on_simplex or not family.mean:
        raise impossible
    return right.believing(of, with_arguments(NamedLaw(family, ()), [*map(real, numbers)]))


def with_arguments(like: NamedLaw, numbers: list[Real]) -> NamedLaw:
    return NamedLaw(like.family, (tuple(numbers),) if like.family.on_simplex else tuple(numbers))
