"""A part's own working: its formula, the student's numbers put in, and the result."""

from dataclasses import dataclass
from functools import cache, partial

from grader.document.passage import Passage, joined
from grader.errors import GraderError
from grader.exercise.asks.prompts import with_hats
from grader.exercise.compile.caching import remembered
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.symbols import inlined
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.solution.arithmetic import Calculation
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import (
    is_estimate,
    is_model_call,
    method_of,
    model_call,
    model_calls,
    replace_model_calls,
    setting,
)
from grader.exercise.variant.keys import Key
from grader.inference.estimation.solution import substituted
from grader.inference.model.formulas import constraints
from grader.inference.symbolic.algebra import depends
from grader.marking.values import is_real
from grader.notation.edit import free_names, node_count, numeric, replace_nodes, substitute
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Table
from grader.notation.values import Value, members

_MOST_ENTRIES = 12
_AT_A_POINT = ("likelihood", "log_likelihood", "formula_at")


@dataclass(frozen=True, slots=True)
class _EntryWorking:
    left: str
    arithmetic: Calculation
    tree: Node
    is_estimate: bool  # so that the recipe has given its sums
    at: Settings = ()  # the values of the parameters in it


def part_working(key: Key, part: PartKey) -> Passage | None:
    """The author's solution, or the ask's own, or else the key's formula worked out."""
    compiled, own = part.compiled, part.compiled.spec.solution
    if own is None:
        return (compiled.ask and compiled.ask.working(part.dataset)) or _worked_out(key, part)
    written = key.fill(own)
    # "Put in the estimate" is followed by the line that does so.
    numbers = _worked_out(key, part, briefly=True) if _lacks_estimates(compiled) else None
    return joined([written, numbers]) if numbers else written


@remembered
def _lacks_estimates(compiled: CompiledPart) -> bool:
    """Whether the key is calculated from estimates, and the author's solution shows none."""
    solution, quantity = compiled.spec.solution, compiled.quantity
    if solution is None or quantity is None:
        return False
    shown = (field.tree for field in solution.fields if not _is_plot(field.tree))
    calls = model_calls(quantity.tree)
    return bool(calls) and all(map(is_estimate, calls)) and not any(map(model_calls, shown))


def _is_plot(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "plot"


def _worked_out(key: Key, part: PartKey, briefly: bool = False) -> Passage | None:
    compiled = part.compiled
    if compiled.quantity is None or part.value is None or not part.kind.is_numeric:
        return None
    if briefly and not part.kind.is_scalar:
        return None
    passages: list[Passage] = []
    said: dict[Settings, set[Node]] = {}
    try:
        for entry in _entries(compiled, key.prepared.shown):
            value_of = cache(partial(_value, part, entry.at))
            value, arithmetic = value_of(entry.tree), entry.arithmetic
            if isinstance(value, dict) or not all(map(is_real, members(value))):
                return None
            if entry.is_estimate and (briefly or not _is_by_formula(entry.tree, part)):
                continue
            if briefly:
                return arithmetic.numbers(value_of, value)
            known = said.setdefault(entry.at, set())
            if not entry.is_estimate:
                passages += arithmetic.statistics(value_of, known, by_terms=True)
            if entry.tree not in known:
                passages.append(arithmetic.line(entry.left, value_of, value))
    except GraderError:
        # A piece may have no value where the whole has, as in the branch of an `if` not taken.
        return None
    return joined(passages) if passages else None


def _value(part: PartKey, at: Settings, tree: Node) -> Value:
    return _quantity(part.compiled, at, tree)(part.dataset)


def _is_by_formula(estimate: Node, part: PartKey) -> bool:
    assert isinstance(estimate, Call)
    estimates, given = part.compiled.estimates, setting(estimate, "given")
    derivation = estimates.derivation(method_of(estimate), given)
    return part.dataset.fit(estimates.model(given), derivation).by_formula


@remembered
def _quantity(compiled: CompiledPart, at: Settings, tree: Node) -> Quantity:
    whole = model_call("formula_at", tree, at=at) if at else tree
    return Quantity(whole, compiled.spec.place, compiled.estimates)


@remembered
def _entries(compiled: CompiledPart, shown: frozenset[str]) -> list[_EntryWorking]:
    """A line for the key, or for each of its entries."""
    assert compiled.quantity
    estimates, key = compiled.estimates, compiled.quantity.tree
    model = estimates.exercise.model
    kept = shown - free_names(key) if isinstance(key, Name) else shown
    key = inlined(key, estimates.exercise, kept | set(model.names if model else ()))
    is_at_points = bool(compiled.ask and compiled.ask.at)
    rows = [(compiled.label, key)]
    if isinstance(key, Items):
        rows = [(compiled.label * is_at_points, tree) for tree in key.items]
    elif isinstance(key, Table):
        rows = [(latex(Label(label)), tree) for label, tree in key.rows]
    entries = [_entry(left, tree, estimates) for left, tree in rows[: _MOST_ENTRIES + 1]]
    return [] if len(entries) > _MOST_ENTRIES or None in entries else list(filter(None, entries))


def _entry(left: str, tree: Node, estimates: Estimates) -> _EntryWorking | None:
    if isinstance(tree, Call) and is_estimate(tree) and (formula := _estimator(tree, estimates)):
        left = with_hats(tree.arguments[0], estimates.model().names, method_of(tree))
        return _EntryWorking(left, Calculation(_in_estimates(formula, tree, estimates)), tree, True)
    at: dict[str, Node] = {}

    def opened(call: Call) -> Node:
        if is_estimate(call):
            return _in_estimates(call.arguments[0], call, estimates)
        if call.function in _AT_A_POINT and len(model_calls(tree)) == 1:
            # The formula keeps its parameters, which take their values with the other numbers.
            at.update(setting(call, "at"))
            others = tuple(keyword for keyword in call.keywords if keyword[0] != "at")
            return estimates.at_point(Call(call.function, call.arguments, others))
        return call

    formula = replace_model_calls(tree, opened)
    if isinstance(formula, Name | Entry | Label) or is_model_call(formula):
        return None
    if numeric(formula) is not None:
        return None
    return _EntryWorking(left, Calculation(formula), formula, False, tuple(at.items()))


def _estimator(estimate: Call, estimates: Estimates) -> Node | None:
    """The formula for a parameter; or for a function of one, such as σ², where that is simpler."""
    given, of = setting(estimate, "given"), estimate.arguments[0]
    derivation, model = estimates.derivation(method_of(estimate), given), estimates.model(given)
    names = [name for name in free_names(of) if name in derivation.sequential]
    if len(names) != 1:
        return None
    own = derivation.sequential[names[0]]
    own = derivation.estimators[names[0]] if depends(own, constraints(model)) else own
    formula = substituted(of, {names[0]: own})
    return formula if isinstance(of, Name) or node_count(formula) < node_count(own) else None


def _in_estimates(tree: Node, like: Call, estimates: Estimates) -> Node:
    """The formula with each parameter as its estimate, by the same method as this one."""
    given = setting(like, "given")
    names = estimates.model(given).names

    def estimated(node: Node) -> Node | None:
        is_parameter = isinstance(node, Name | Entry) and node.name in names
        return model_call(like.function, node, given=given) if is_parameter else None

    return replace_nodes(substitute(tree, dict(given)), estimated)
