"""How a number that the key gets from one function is worked out by hand."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from grader.errors import GraderError
from grader.exercise.asks.bayes.base import posterior_of
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Dataset
from grader.exercise.compile.routes import Route, answer_name
from grader.exercise.diagnosis.base import Slip
from grader.exercise.diagnosis.rules import SlipContext
from grader.exercise.diagnosis.slips import slips_in
from grader.exercise.spec.model_calls import MODEL_FUNCTIONS, is_model_call, setting
from grader.inference.symbolic.algebra import ONE, ZERO
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import call, substitute
from grader.notation.tree import Call, Items, Name, Node

_MOST_ROUTES = 3
_MEASURES = {
    "entropy": "-sum(p_i*log2(p_i))",
    "cross_entropy": "-sum(p_i*log2(q_i))",
    "kl_divergence": "sum(p_i*log2(p_i/q_i))",
}
_SMOOTHED = ("ngram_probability", "word_probability")
_SUMMARIES = {"posterior_mean": "mean", "posterior_variance": "variance"}


@dataclass(frozen=True, slots=True)
class HandFormula:
    """A formula in quantities that are named in words. It need not equal the key for all data."""

    tree: Node
    quantities: Mapping[str, Node] = field(default_factory=dict)

    @property
    def whole(self) -> Node:
        return substitute(self.tree, self.quantities)

    def slips(self, context: SlipContext) -> Iterator[Slip]:
        for slip in slips_in(self.tree, context):
            tree = substitute(slip.tree, self.quantities) if self.quantities else slip.tree
            yield replace(slip, tree=tree, piece=None)


def from_earlier(routes: Iterable[Route], keys: Mapping[str, Node]) -> list[HandFormula]:
    """The key in terms of earlier parts, whose own keys are given."""
    found = []
    for route in (x for x in routes if not x.root_for and set(x.parts) <= keys.keys()):
        words = {part: f"the answer to '{part}'" for part in route.parts}
        tree = substitute(route.tree, {answer_name(x): Name(y) for x, y in words.items()})
        found.append(HandFormula(tree, {name: keys[part] for part, name in words.items()}))
    return found[:_MOST_ROUTES]


def by_hand(tree: Node, estimates: Estimates) -> list[HandFormula]:
    if isinstance(tree, Call):
        with suppress(GraderError):
            return list(_formulas(tree, estimates))
    return []


def _formulas(tree: Call, estimates: Estimates) -> Iterator[HandFormula]:
    if tree.function in _MEASURES and all(isinstance(x, Name) for x in tree.arguments):
        lists = dict(zip("pq", tree.arguments, strict=False))
        yield HandFormula(substitute(formula_tree(_MEASURES[tree.function]), lists))
    elif tree.function in _SMOOTHED and dict(tree.keywords).keys() <= {"k", "vocabulary"}:
        yield _as_counts(tree)
    elif tree.function in (*_SUMMARIES, "posterior_distribution") and tree.arguments:
        dataset = Dataset(estimates, estimates.exercise.samples[0])
        posterior = posterior_of(dataset, estimates.model(setting(tree, "given")))
        if (law := posterior.law(tree.arguments[0])) and law.formulas:
            if tree.function not in _SUMMARIES:
                yield HandFormula(Items(law.formulas))
            elif text := getattr(law.family, _SUMMARIES[tree.function]):
                arguments = dict(zip(law.family.arguments, law.formulas, strict=True))
                yield HandFormula(substitute(formula_tree(text), arguments))
    elif is_model_call(tree) and (others := MODEL_FUNCTIONS[tree.function].equivalents):
        for other in others(tree, estimates):
            yield from map(HandFormula, dict.fromkeys([other, estimates.closed(other)]))


def _as_counts(tree: Call) -> HandFormula:
    """(c + k)/(T + kV), with c, T and V recovered from the function's value at other options."""

    def with_options(**options: Node) -> Node:
        return replace(tree, keywords=tuple({**dict(tree.keywords), **options}.items()))

    plain, unspread = with_options(k=ZERO), with_options(k=ONE, spread=ZERO)
    total = call("/", ONE, call("-", unspread, plain))
    count = call("*", plain, total)
    size = call("-", call("/", call("+", count, ONE), with_options(k=ONE)), total)
    quantities = {"the count": count, "the total": total, "the vocabulary's size": size}
    c, t, v = map(Name, quantities)
    if (k := dict(tree.keywords).get("k")) is None:
        return HandFormula(call("/", c, t), quantities)
    spread = v if k == ONE else call("*", k, v)
    return HandFormula(call("/", call("+", c, k), call("+", t, spread)), quantities)
