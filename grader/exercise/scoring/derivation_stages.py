"""Carrying a student's own wrong step of the recipe on to a later step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from grader.errors import GraderError, Place
from grader.exercise.compile.asks.targets import SLOPES, STAGES, as_step, estimate_call, unknowns
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.plans import FormulaPlan
from grader.exercise.compile.references import reals
from grader.exercise.compile.routes import Route, answer_name
from grader.exercise.compile.workings import Quantity
from grader.exercise.spec.exercise import Ask, Asked
from grader.exercise.spec.quantities import model_call
from grader.exercise.variant.keys import FormulaKey, Key, PartKey, ValueKey
from grader.exercise.variant.own_numbers import with_own_numbers
from grader.inference.model.model import Model
from grader.inference.symbolic.algebra import ONE, ZERO, terms
from grader.inference.symbolic.calculus import differentiate
from grader.inference.symbolic.formulas import constraints, slope_of
from grader.marking.equivalence.cost import is_affordable
from grader.marking.kinds.numbers import value_of
from grader.marking.marker import is_right
from grader.marking.question import Question
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.edit import call, free_names, nodes, substitute
from grader.notation.figures import to_float
from grader.notation.identity import SameTree
from grader.notation.tree import Call, Entry, Name, Node, Number
from grader.notation.values import Real

# In nodes. A derivative can be as long as the square of what it is taken of.
SIZE_LIMIT = 200


def follows_from_formulas(
    key: Key, part: PartKey, answer: Node, wrong: Mapping[str, Node]
) -> tuple[str, ...]:
    """The earlier parts from whose wrong formulas the answer follows, if any."""
    attempts = {
        name: (earlier, wrong[name])
        for name in part.plan.sources
        if name in wrong and isinstance(earlier := key.part(name), FormulaKey)
    }
    routes = part.plan.routes if isinstance(part, FormulaKey) else ()
    ways = [(route.parts, route) for route in routes] + [
        ((name,), None) for name in part.plan.steps
    ]
    for names, route in ways:
        if not attempts.keys() >= set(names):
            continue
        used = [attempts[name] for name in names]
        # Their formulas may hold symbols that this part has no use for, such as σ.
        shapes = (*(earlier.shape for earlier, _ in used), part.question.shape)
        symbols = {symbol.name: symbol for shape in shapes for symbol in shape.symbols}
        # A step written in their own numbers holds only for their own data.
        for earlier in (earlier for earlier, tree in used if earlier.is_personal(tree)):
            own = with_own_numbers(earlier.shape, earlier.plan.own_numbers, key.workings.values)
            symbols |= {symbol.name: symbol for symbol in own.symbols}
        try:
            if all(is_substantial(*attempt) for attempt in used) and (
                _is_route(part, answer, route, used, symbols)
                if route
                else _is_next_step(part, answer, *used[0], symbols)
            ):
                return names
        except GraderError:
            # Their formula has no logarithm, derivative or value, so nothing follows from it.
            continue
    return ()


def _question(part: PartKey, reference: Node, symbols: Mapping[str, Symbol]) -> Question:
    others = map(Symbol, sorted(free_names(reference) - symbols.keys()))
    return _shared(replace(part.question.shape, symbols=(*symbols.values(), *others)), reference)


# Slips that differ in one term often lead to the same next step.
_shared = lru_cache(maxsize=256)(Question)


def _is_route(
    part: PartKey,
    answer: Node,
    route: Route,
    used: Sequence[tuple[FormulaKey, Node]],
    symbols: Mapping[str, Symbol],
) -> bool:
    theirs = {answer_name(earlier.id): tree for earlier, tree in used}
    reference = substitute(part.workings.estimates.closed(route.tree), theirs)
    return part.matches(_question(part, reference, symbols), answer)


def _is_next_step(
    part: PartKey, answer: Node, earlier: FormulaKey, theirs: Node, symbols: Mapping[str, Symbol]
) -> bool:
    start, end, estimates = earlier.plan.ask, part.plan.ask, part.workings.estimates
    if start is None or end is None:
        return False
    model = estimates.model(end.given)
    step = _carried(SameTree(theirs), earlier.plan, start, as_step(end), model)
    if end.what is Asked.ESTIMATE:
        return part.shape.kind is Kind.NUMBER and _is_root(part, answer, step, end)
    if isinstance(part, ValueKey):
        there = Quantity(model_call("formula_at", step, at=end.at), part.plan.part.place, estimates)
        return part.matches(part.question_for(there(part.workings)), answer)
    if not isinstance(part, FormulaKey) or end.what is not Asked.ESTIMATOR:
        return _is_step(part, answer, _question(part, step, symbols))
    if (root := _root(answer, end.of[0])) is None or not is_substantial(part, answer):
        return False
    # Their estimator must make their slope 0, wherever that slope is defined.
    return part.matches(_question(part, call("+", ONE, substitute(step, root)), symbols), ONE)


def _is_step(part: PartKey, answer: Node, step: Question) -> bool:
    if isinstance(part, FormulaKey) and part.shape.kind is Kind.EQUATION:
        # Any two equations without a solution are the same, so `1 = 0` must be kept out.
        unsolvable = part.matches(step, call("=", ONE, ZERO))
        if unsolvable and not is_substantial(part, answer):
            return False
    return part.matches(step, answer)


def _side(tree: Node) -> Node:
    return call("-", *tree.arguments) if isinstance(tree, Call) and tree.function == "=" else tree


def with_definitions(tree: Node, symbols: Sequence[Symbol]) -> Node:
    for symbol in reversed(symbols):
        if symbol.definition is not None:
            tree = substitute(tree, {symbol.name: symbol.definition})
    return tree


@lru_cache(maxsize=1024)
def _carried(theirs: SameTree, plan: FormulaPlan, start: Ask, end: Ask, model: Model) -> Node:
    """Their step, taken rightly as far as the later one, or as far as its equation."""

    def passes(step: Asked) -> bool:
        return STAGES[start.what] < STAGES[step] <= STAGES[end.what]

    tree = with_definitions(_side(theirs.tree), plan.shape.symbols)
    if start.negative:
        tree = call("neg", tree)
    if passes(Asked.LOG_LIKELIHOOD):
        tree = call("ln", tree)
    if passes(Asked.LAGRANGIAN):
        for multiplier, gap in constraints(model).items():
            tree = call("+", tree, call("*", Name(multiplier), gap))
    if passes(Asked.DERIVATIVE):
        tree = call("/", _slope(model, tree, _unknown(end, model)), _stretch(end, model))
    elif end.what in SLOPES:
        tree = call("/", call("*", tree, _stretch(start, model)), _stretch(end, model))
    return call("neg", tree) if end.negative else tree


def _slope(model: Model, tree: Node, unknown: Name | Entry) -> Node:
    """Term by term, since a class's formulas have most of their terms in common."""
    varying = (term for term in terms(tree) if unknown.name in free_names(term))
    slopes = [_slope_of_term(model, term, unknown) for term in varying]
    return call("+", *slopes) if len(slopes) > 1 else slopes[0] if slopes else ZERO


_slope_of_term = lru_cache(maxsize=1024)(slope_of)


def _unknown(ask: Ask, model: Model) -> Name | Entry:
    names = unknowns(ask, model)
    return next(n for n in nodes(ask.of[0]) if isinstance(n, Name | Entry) and n.name in names)


def _stretch(ask: Ask, model: Model) -> Node:
    """What turns a derivative in σ² into one in σ."""
    return differentiate(ask.of[0], _unknown(ask, model))


def _is_root(part: PartKey, answer: Node, slope: Node, ask: Ask) -> bool:
    """Whether their slope passes through 0 within tolerance of their number."""
    (unknown,) = free_names(ask.of[0])
    height = _in_one_unknown(SameTree(slope), ask, part.plan.part.place, part.workings.estimates)
    x = value_of(answer)
    gap = part.tolerance.allowed(x)

    def slope_at(near: Real) -> float:
        return to_float(next(reals(height(part.workings, {unknown: near}))))

    before, after = slope_at(x - gap), slope_at(x + gap)
    # A pole changes the sign too, but does not lie between its neighbours.
    return (
        x not in (0, 1)
        and before * after < 0
        and min(before, after) <= slope_at(x) <= max(before, after)
    )


@lru_cache(maxsize=1024)
def _in_one_unknown(slope: SameTree, ask: Ask, place: Place, estimates: Estimates) -> Quantity:
    """The slope, with every parameter but the one asked for at its estimate."""
    parameters = free_names(slope.tree).intersection(estimates.model(ask.given).names)
    others = {name: estimate_call(ask, Name(name)) for name in parameters - free_names(ask.of[0])}
    return Quantity(substitute(slope.tree, others), place, estimates)


def _root(estimator: Node, of: Node) -> dict[str, Node] | None:
    """The parameter, given a formula for it or for a power of it."""
    match of:
        case Name(name):
            return {name: estimator}
        case Call("^", (Name(name), exponent)):
            return {name: call("^", estimator, call("/", ONE, exponent))}
    return None


def is_substantial(part: FormulaKey, tree: Node) -> bool:
    """Whether a wrong formula is a real attempt, so that the next step from it takes real work."""
    return _is_substantial(part.plan, part.workings.estimates.exercise.model, SameTree(tree))


# Each later part asks again, and so does each student who made the same slip.
@lru_cache(maxsize=1024)
def _is_substantial(plan: FormulaPlan, model: Model | None, formula: SameTree) -> bool:
    tree = _side(formula.tree)
    if isinstance(tree, Name | Entry) or sum(1 for _ in nodes(tree)) > SIZE_LIMIT:
        return False
    if not is_affordable(tree, plan.question):
        return False
    ask, shape = plan.ask, plan.question.shape
    parameters = set(model.names if model else ())
    data = tuple(symbol.name for symbol in shape.symbols if symbol.name not in parameters)
    if model is None or ask is None or ask.what is Asked.ESTIMATOR:
        return _varies(tree, data, shape)
    about = unknowns(ask, model)
    uses = [node for node in nodes(tree) if isinstance(node, Name | Entry) and node.name in about]
    own_numbers = len(uses) > 1 and any(isinstance(node, Number) for node in nodes(tree))
    if not uses or not (own_numbers or _varies(tree, data, shape)):
        return False
    # A step that is linear in the parameter leaves nothing to differentiate.
    bent = tree if ask.what in SLOPES else _slope(model, tree, uses[0])
    return _varies(bent, tuple(parameters & free_names(tree)), shape)


def _varies(tree: Node, names: tuple[str, ...], shape: Shape) -> bool:
    """Whether the value changes with these symbols, which D − D does not."""
    if free_names(tree).isdisjoint(names):
        return False
    loose = replace(shape, kind=Kind.EXPRESSION, wrt=names, up_to="constant", expanded_log=False)
    return not is_right(_shared(loose, tree), ZERO)
